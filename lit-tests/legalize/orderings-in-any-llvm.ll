; Back ends before LLVM 22 drop more: fences, the ordering of loads and stores, and the scope of an exchange.
; RUN: %opt -passes='nvptx-legalize<sm=80;ptx=78>,nvptx-verify-sm<sm=80;ptx=78>' -S < %s > %t
; RUN: llc -mcpu=sm_80 -mattr=+ptx78 %t -o - | tee %t.ptx | FileCheck --check-prefixes=CHECK,NEW %s
; RUN: ptxas -arch=sm_80 %t.ptx -o %t.cubin
; RUN: %opt -passes='nvptx-legalize<sm=80;ptx=78>' -S < %t | diff %t -
; RUN: %opt -passes='nvptx-legalize<sm=60;ptx=60>,nvptx-verify-sm<sm=60;ptx=60>' %s \
; RUN:   | llc -mcpu=sm_60 -mattr=+ptx60 | FileCheck --check-prefixes=CHECK,OLD %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry fences(
; NEW: fence.sc.sys
; NEW: fence.acq_rel.cta
; OLD: membar.sys
; OLD: membar.cta
define ptx_kernel void @fences() {
  fence seq_cst
  fence syncscope("block") acq_rel
  ret void
}

; CHECK-LABEL: .entry handing_over(
; NEW: {{ld.acquire.sys|fence.acq_rel.sys}}
; NEW: {{st.release.gpu|fence.acq_rel.gpu}}
; OLD: membar.sys
; OLD: membar.gl
; OLD: st.volatile
define ptx_kernel void @handing_over(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  store atomic i32 %v, ptr %p syncscope("device") release, align 4
  ret void
}

; CHECK-LABEL: .entry exchange(
; CHECK: atom.{{.*}}sys.global.cas.b64
define ptx_kernel void @exchange(ptr %p) {
  cmpxchg ptr %p, ptr null, ptr %p monotonic monotonic
  ret void
}
