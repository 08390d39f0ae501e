; REQUIRES: since-llvm22
; RUN: not %opt -passes='nvptx-verify-sm<sm=60;ptx=78>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,PASCAL --implicit-check-not=error:
; RUN: not %opt -passes='nvptx-verify-sm<sm=90;ptx=84>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(4) %constant, i1 %which) {
  %slot = alloca i32
  fence seq_cst
  %relaxed = atomicrmw fadd ptr %p, double 1.0 monotonic
  fence acquire
  %own = atomicrmw add ptr %slot, i32 1 seq_cst
; CHECK: error: atomicrmw add on i32 with seq_cst ordering is not supported: the back end drops the ordering
  %ordered = atomicrmw add ptr %p, i32 1 seq_cst
; PASCAL: error: atomic cmpxchg on i32 with acquire ordering needs sm_70
  %lock = cmpxchg ptr %p, i32 0, i32 1 monotonic acquire
; PASCAL: error: atomic store of i32 with release ordering needs sm_70
  store atomic i32 0, ptr %p release, align 4
; PASCAL: error: a seq_cst fence in scope "cluster" needs sm_90
  fence syncscope("cluster") seq_cst
; PASCAL: error: atomicrmw xchg on i128 in global memory needs sm_90 and PTX 8.4
  %wide = atomicrmw xchg ptr %p, i128 1 monotonic
; CHECK: error: a seq_cst fence in scope "agent" is not supported on any target
  fence syncscope("agent") seq_cst
; CHECK: error: atomicrmw add on i32 with alignment 1 is not supported
  %unaligned = atomicrmw add ptr %p, i32 1 monotonic, align 1
; CHECK: error: atomicrmw add on i32 in constant memory is not supported
  %read_only = atomicrmw add ptr addrspace(4) %constant, i32 1 monotonic
; CHECK: error: atomicrmw or on i32 at an address that may be on the stack
  %either = select i1 %which, ptr %slot, ptr %p
  %mixed = atomicrmw or ptr %either, i32 1 monotonic
  call void @unwary(ptr %slot)
  call void @wary(ptr %slot)
  call void @never_on_the_stack(ptr %p)
  ret void
}

; CHECK: error: atomicrmw add on i32 at an address that may be on the stack
; CHECK-NEXT: in unwary, called from kernel k
define void @unwary(ptr %p) noinline optnone {
  %spill = alloca ptr
  store ptr %p, ptr %spill
  %again = load ptr, ptr %spill
  %old = atomicrmw add ptr %again, i32 1 monotonic
  ret void
}

define void @wary(ptr %p) {
  %is_local = call i1 @llvm.nvvm.isspacep.local(ptr %p)
  br i1 %is_local, label %end, label %shared
shared:
  %old = atomicrmw add ptr %p, i32 1 monotonic
  br label %end
end:
  ret void
}

define void @never_on_the_stack(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}
