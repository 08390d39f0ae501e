; REQUIRES: since-llvm22
; RUN: %opt -passes='nvptx-legalize<sm=80;ptx=78>,nvptx-verify-sm<sm=80;ptx=78>' -S < %s > %t
; RUN: llc -mcpu=sm_80 -mattr=+ptx78 %t -o - | FileCheck --check-prefixes=CHECK,NEW %s
; RUN: %opt -passes='nvptx-legalize<sm=80;ptx=78>' -S < %t | diff %t -
; RUN: %opt -passes='nvptx-legalize<sm=60;ptx=60>,nvptx-verify-sm<sm=60;ptx=60>' %s \
; RUN:   | llc -mcpu=sm_60 -mattr=+ptx60 | FileCheck --check-prefixes=CHECK,OLD %s

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global i32 undef

; CHECK-LABEL: .entry sequential(
; NEW: fence.sc.sys
; OLD: membar.sys
; CHECK: atom.sys.global.add.u32
; NEW: fence.acq_rel.sys
; OLD: membar.sys
define ptx_kernel void @sequential(ptr %p) {
  atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}

; CHECK-LABEL: .entry releasing(
; NEW: fence.acq_rel.cta
; OLD: membar.cta
; CHECK: atom.cta.global.max.u64
; CHECK-NOT: {{fence|membar}}
define ptx_kernel void @releasing(ptr %p) {
  atomicrmw umax ptr %p, i64 1 syncscope("block") release
  ret void
}

; CHECK-LABEL: .entry relaxed(
; CHECK-NOT: {{fence|membar|isspacep}}
; CHECK: atom.global.add.u32
; CHECK-NEXT: atom.shared.add.u32
; CHECK-NEXT: ret
define ptx_kernel void @relaxed(ptr %p) {
  atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  atomicrmw add ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 1 monotonic
  fence syncscope("singlethread") seq_cst
  ret void
}

; CHECK-LABEL: .entry handing_over(
; NEW-NOT: fence
; NEW: ld.acquire.sys
; NEW-NOT: fence
; NEW: st.release.gpu
; NEW-NEXT: atom.acquire.gpu.global.cas
; OLD: ld.volatile
; OLD-NEXT: membar.sys
; OLD-NEXT: membar.gl
; OLD-NEXT: st.volatile
; OLD-NEXT: atom.gpu.global.cas
; OLD-NEXT: membar.gl
define ptx_kernel void @handing_over(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  store atomic i32 %v, ptr %p syncscope("cluster") release, align 4
  cmpxchg ptr %p, i32 0, i32 1 syncscope("agent") monotonic acquire
  ret void
}

; CHECK-LABEL: .func anywhere(
; CHECK: isspacep.local
; CHECK-NOT: isspacep
define void @anywhere(ptr %p) {
  atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  ret void
}
