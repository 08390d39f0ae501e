; RUN: %opt -passes='nvptx-legalize<sm=70>' -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @known(
; CHECK-NOT: {{cmpxchg|atomic|fence|isspacep}}
; CHECK: ret void
define ptx_kernel void @known(ptr byval(i32) %copy) {
  %slot = alloca i32
  cmpxchg ptr %slot, i32 0, i32 1 seq_cst seq_cst
  atomicrmw add ptr %copy, i32 1 seq_cst
  ret void
}

; CHECK-LABEL: @either(
; CHECK: call i1 @llvm.nvvm.isspacep.local(ptr %p)
; CHECK: atomicrmw add ptr %p
define ptx_kernel void @either(ptr %global, i1 %which) {
  %slot = alloca i32
  %p = select i1 %which, ptr %slot, ptr %global
  atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  ret void
}

; No stack address escapes in this module, so a kernel cannot load one.
; CHECK-LABEL: @loaded(
; CHECK-NEXT: load
; CHECK-NEXT: atomicrmw
define ptx_kernel void @loaded(ptr %table) {
  %p = load ptr, ptr %table
  atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  ret void
}
