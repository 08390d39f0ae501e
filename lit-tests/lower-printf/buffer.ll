; RUN: %opt -passes=nvptx-lower-printf -S %s | FileCheck %s
; RUN: %opt -passes='nvptx-lower-printf<external-printf>' -S %s | FileCheck --check-prefix=KEPT %s
; KEPT-NOT: vprintf

target triple = "nvptx64-nvidia-cuda"

@format = private constant [7 x i8] c"%d %f\0A\00"

declare i32 @printf(ptr, ...)

; CHECK-LABEL: @in_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT: [[BUFFER:%.*]] = alloca {{.*}}, align 8
; CHECK: loop:
; CHECK-NOT: alloca
; CHECK: call i32 @vprintf(ptr @format, ptr [[BUFFER]])
define void @in_loop(double %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call i32 (ptr, ...) @printf(ptr @format, i32 %i, double %x)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
