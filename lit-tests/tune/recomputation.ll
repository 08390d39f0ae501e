; Cheap values are computed again after a loop.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; REMARK: 16 values are computed again after a loop, not kept through it
; CHECK-LABEL: @steps(
; CHECK-NOT: add
; CHECK: exit:
; CHECK-NEXT: [[ROOT:%.*]] = call i32 asm "mov.b32 $0, $1;", "=r,r"(i32 %i)
; CHECK-COUNT-16: add i32 [[ROOT]],
define void @steps(ptr %p, i32 %i) {
entry:
  br label %before
before:
  %v1 = add i32 %i, 1
  %v2 = add i32 %i, 2
  %v3 = add i32 %i, 3
  %v4 = add i32 %i, 4
  %v5 = add i32 %i, 5
  %v6 = add i32 %i, 6
  %v7 = add i32 %i, 7
  %v8 = add i32 %i, 8
  %v9 = add i32 %i, 9
  %v10 = add i32 %i, 10
  %v11 = add i32 %i, 11
  %v12 = add i32 %i, 12
  %v13 = add i32 %i, 13
  %v14 = add i32 %i, 14
  %v15 = add i32 %i, 15
  %v16 = add i32 %i, 16
  br label %loop
loop:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  store volatile i32 0, ptr %p
  store volatile i32 %v1, ptr %p
  store volatile i32 %v2, ptr %p
  store volatile i32 %v3, ptr %p
  store volatile i32 %v4, ptr %p
  store volatile i32 %v5, ptr %p
  store volatile i32 %v6, ptr %p
  store volatile i32 %v7, ptr %p
  store volatile i32 %v8, ptr %p
  store volatile i32 %v9, ptr %p
  store volatile i32 %v10, ptr %p
  store volatile i32 %v11, ptr %p
  store volatile i32 %v12, ptr %p
  store volatile i32 %v13, ptr %p
  store volatile i32 %v14, ptr %p
  store volatile i32 %v15, ptr %p
  store volatile i32 %v16, ptr %p
  ret void
}

; Every block dominates one that is never reached.
; REMARK-NOT: remark
; CHECK-LABEL: @used_in_dead_code(
; CHECK-NOT: asm
; CHECK: ret
define void @used_in_dead_code(ptr %p, i1 %which) {
entry:
  br i1 %which, label %aside, label %loop
aside:
  %i = load i32, ptr %p
  %v1 = add i32 %i, 1
  %v2 = add i32 %i, 2
  %v3 = add i32 %i, 3
  %v4 = add i32 %i, 4
  %v5 = add i32 %i, 5
  %v6 = add i32 %i, 6
  %v7 = add i32 %i, 7
  %v8 = add i32 %i, 8
  %v9 = add i32 %i, 9
  %v10 = add i32 %i, 10
  %v11 = add i32 %i, 11
  %v12 = add i32 %i, 12
  %v13 = add i32 %i, 13
  %v14 = add i32 %i, 14
  %v15 = add i32 %i, 15
  %v16 = add i32 %i, 16
  ret void
loop:
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
dead:
  store volatile i32 %v1, ptr %p
  store volatile i32 %v2, ptr %p
  store volatile i32 %v3, ptr %p
  store volatile i32 %v4, ptr %p
  store volatile i32 %v5, ptr %p
  store volatile i32 %v6, ptr %p
  store volatile i32 %v7, ptr %p
  store volatile i32 %v8, ptr %p
  store volatile i32 %v9, ptr %p
  store volatile i32 %v10, ptr %p
  store volatile i32 %v11, ptr %p
  store volatile i32 %v12, ptr %p
  store volatile i32 %v13, ptr %p
  store volatile i32 %v14, ptr %p
  store volatile i32 %v15, ptr %p
  store volatile i32 %v16, ptr %p
  ret void
}
