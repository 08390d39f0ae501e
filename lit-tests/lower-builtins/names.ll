; RUN: %opt -passes='nvptx-lower-builtins<sm=90>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %opt -passes='nvptx-lower-builtins<sm=90>' -S < %t.ll | tail -n +2 > %t.again.ll
; RUN: tail -n +2 %t.ll | diff - %t.again.ll

target triple = "nvptx64-nvidia-cuda"

declare i32 @atomicMax(ptr, i32)
declare i32 @_Z15atomicMax_blockPjj(ptr, i32)
declare i64 @_Z16atomicCAS_systemPmmm(ptr addrspace(1), i64, i64)

; A C name takes the signed overload. Atomics are relaxed, at the scope that their name gives.
; CHECK-LABEL: @atomics(
; CHECK-NEXT: atomicrmw max ptr %p, i32 1 syncscope("device") monotonic
; CHECK-NEXT: atomicrmw umax ptr %p, i32 2 syncscope("block") monotonic
; CHECK-NEXT: cmpxchg ptr addrspace(1) %q, i64 3, i64 4 monotonic monotonic
define void @atomics(ptr %p, ptr addrspace(1) %q) {
  call i32 @atomicMax(ptr %p, i32 1)
  call i32 @_Z15atomicMax_blockPjj(ptr %p, i32 2)
  call i64 @_Z16atomicCAS_systemPmmm(ptr addrspace(1) %q, i64 3, i64 4)
  ret void
}

declare i32 @__clz(...)
declare i32 @personality(...)

; CHECK-LABEL: @unprototyped_and_invoked(
; CHECK-NEXT: call i32 @llvm.ctlz.i32(i32 %x, i1 false)
; CHECK-NEXT: br label %done
define i32 @unprototyped_and_invoked(i32 %x) personality ptr @personality {
  %r = invoke i32 (...) @__clz(i32 %x) to label %done unwind label %thrown
done:
  ret i32 %r
thrown:
  landingpad { ptr, i32 } cleanup
  ret i32 0
}

declare void @__syncthreads()

; CHECK: Function Attrs: convergent
; CHECK-NEXT: @waits(
; CHECK-NEXT: @llvm.nvvm.{{barrier.cta.sync.aligned.all\(i32 0\)|barrier0\(\)}}
define void @waits() {
  call void @__syncthreads()
  ret void
}

; CHECK: Function Attrs: convergent
; CHECK-NEXT: @calls_waits(
define void @calls_waits() {
  call void @waits()
  ret void
}

define i32 @__popc(i32 %x) {
  ret i32 7
}

declare i32 @min(i32, i32)
declare i16 @hsin(i16)
declare void @barrier(ptr)
declare void @_Z9atomicAddP7ComplexS_(ptr, i64)
declare i32 @_ZN4mine6__brevEj(i32)

; CHECK-LABEL: @the_users_own(
; CHECK-NEXT: call i32 @__popc(
; CHECK-NEXT: call i32 @min(
; CHECK-NEXT: call i16 @hsin(
; CHECK-NEXT: call void @barrier(
; CHECK-NEXT: call void @_Z9atomicAddP7ComplexS_(
; CHECK-NEXT: call i32 @_ZN4mine6__brevEj(
define void @the_users_own(ptr %p) {
  call i32 @__popc(i32 1)
  call i32 @min(i32 1, i32 2)
  call i16 @hsin(i16 1)
  call void @barrier(ptr %p)
  call void @_Z9atomicAddP7ComplexS_(ptr %p, i64 0)
  call i32 @_ZN4mine6__brevEj(i32 1)
  ret void
}
