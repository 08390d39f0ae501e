; Kernels and their launch bounds as front ends on LLVM 18 to 20 write them.
; RUN: not %opt -passes='nvptx-verify-sm<sm=80;ptx=78>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: %opt -passes='nvptx-passes<sm=90;ptx=78>' %s | llc -mcpu=sm_90 -mattr=+ptx78 | FileCheck %s --check-prefix=PTX

target triple = "nvptx64-nvidia-cuda"

; CHECK: error: the cluster attribute nvvm.maxclusterrank needs sm_90
; CHECK-NEXT: in kernel bounded
; PTX: .entry bounded(
; PTX: .maxntid 64
; PTX: .maxclusterrank 2
define void @bounded() {
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @bounded, !"kernel", i32 1}
!1 = !{ptr @bounded, !"maxntidx", i32 64, !"maxclusterrank", i32 2}
