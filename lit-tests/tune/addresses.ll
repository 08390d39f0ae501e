; Neighbours behind zero-extended indices share one address.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; REMARK: an address is a constant offset from a neighbour's
; CHECK-LABEL: @neighbours(
; CHECK: [[NEXT:%.*]] = getelementptr i8, ptr %first, i64 12
; CHECK-NEXT: store float %x, ptr [[NEXT]]
define void @neighbours(ptr %p, i32 %i) {
  %wide = zext i32 %i to i64
  %first = getelementptr float, ptr %p, i64 %wide
  %x = load float, ptr %first
  %j = add nuw i32 %i, 3
  %wide.j = zext i32 %j to i64
  %second = getelementptr float, ptr %p, i64 %wide.j
  store float %x, ptr %second
  ret void
}

; REMARK-NOT: remark
; CHECK-LABEL: @may_wrap(
; CHECK: store float %x, ptr %second
define void @may_wrap(ptr %p, i32 %i) {
  %wide = zext i32 %i to i64
  %first = getelementptr float, ptr %p, i64 %wide
  %x = load float, ptr %first
  %j = add nsw i32 %i, 3
  %wide.j = zext i32 %j to i64
  %second = getelementptr float, ptr %p, i64 %wide.j
  store float %x, ptr %second
  ret void
}

; CHECK-LABEL: @shifted(
; CHECK: store float %x, ptr %second
define void @shifted(ptr %p, i32 %i) {
  %twice = shl nuw i32 %i, 1
  %wide = zext i32 %twice to i64
  %first = getelementptr float, ptr %p, i64 %wide
  %x = load float, ptr %first
  %j = shl nuw i32 %i, 2
  %wide.j = zext i32 %j to i64
  %second = getelementptr float, ptr %p, i64 %wide.j
  store float %x, ptr %second
  ret void
}
