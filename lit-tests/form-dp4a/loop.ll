; RUN: %opt -passes='nvptx-form-dp4a<sm=61>' -S < %s > %t
; RUN: FileCheck %s < %t
; RUN: opt -S < %t > %t.reread
; RUN: %opt -passes='nvptx-form-dp4a<sm=61>' -S < %t | diff %t.reread -

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @dot(
; CHECK: load <4 x i32>, ptr {{.*}}, align 16
; CHECK-COUNT-4: call i32 {{.*dp4a\.s(32)?\.s}}
; CHECK: loop:
; CHECK: load i8
define i32 @dot(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %pa = getelementptr i8, ptr %a, i64 %k
  %pb = getelementptr i8, ptr %b, i64 %k
  %x = load i8, ptr %pa
  %y = load i8, ptr %pb
  %wide.x = sext i8 %x to i32
  %wide.y = sext i8 %y to i32
  %product = mul i32 %wide.x, %wide.y
  %total = add i32 %sum, %product
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; It ends at a zero byte, so reading ahead could fault.
; CHECK-LABEL: @until_zero(
; CHECK-NOT: {{load i32|call}}
; CHECK: ret i32
define i32 @until_zero(ptr %a) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %x = load i8, ptr %p
  %wide = sext i8 %x to i32
  %square = mul i32 %wide, %wide
  %total = add i32 %sum, %square
  %next = getelementptr i8, ptr %p, i64 1
  %more = icmp ne i8 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}
