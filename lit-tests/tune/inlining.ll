; Calls that pass a pointer are inlined into kernels.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: @plain
define internal void @plain(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}

; REMARK: plain is inlined
; CHECK-LABEL: @inlines(
; CHECK-NEXT: store volatile i32 1, ptr %p
; CHECK-NEXT: ret
define ptx_kernel void @inlines(ptr %p) {
  call void @plain(ptr %p)
  ret void
}

; REMARK-NOT: remark
; CHECK-LABEL: @keeps(
; CHECK-NEXT: call void @forbidden(
; CHECK-NEXT: call void @seldom(
; CHECK-NEXT: call void @replaceable(
; CHECK-NEXT: call void @opted_out(
; CHECK-NEXT: call void @recursive(
; CHECK-NEXT: call void @unique(
; CHECK-NEXT: call void @allowed(
define ptx_kernel void @keeps(ptr %p) {
  call void @forbidden(ptr %p)
  call void @seldom(ptr %p)
  call void @replaceable(ptr %p)
  call void @opted_out(ptr %p)
  call void @recursive(ptr %p)
  call void @unique(ptr %p)
  call void @allowed(ptr %p) noinline
  ret void
}

; CHECK-LABEL: @small(
; CHECK-NEXT: call void @allowed(
define ptx_kernel void @small(ptr %p) optsize {
  call void @allowed(ptr %p)
  ret void
}

define void @allowed(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @forbidden(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}

define void @seldom(ptr %p) cold {
  store i32 1, ptr %p
  ret void
}

define weak void @replaceable(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @opted_out(ptr %p) "nvptx-no-optimize" {
  store i32 1, ptr %p
  ret void
}

define void @recursive(ptr %p) {
  call void @recursive(ptr %p)
  ret void
}

define void @unique(ptr %p) {
  call void @barrier() noduplicate
  ret void
}

declare void @barrier()
