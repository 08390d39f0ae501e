; RUN: %opt -passes=nvptx-lower-printf -S < %s | FileCheck %s
; RUN: %opt -passes='nvptx-lower-printf<external-printf>' -S %s | FileCheck --check-prefix=KEPT %s
; KEPT-NOT: vprintf

target triple = "nvptx64-nvidia-cuda"

@format = private constant [7 x i8] c"%d %f\0A\00"
@three = private constant [10 x i8] c"%s %c %p\0A\00"
@plain = private constant [4 x i8] c"hi\0A\00"

declare i32 @printf(ptr, ...)

; CHECK-LABEL: @in_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT: %printf_arguments = alloca [24 x i8], align 8
; CHECK-NOT: alloca
; CHECK: loop:
; CHECK: store i32 %i, ptr %printf_arguments
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr i8, ptr %printf_arguments, i64 8
; CHECK-NEXT: store double %x, ptr [[SECOND]]
; CHECK-NEXT: call i32 @vprintf({{.*}} @format, ptr %printf_arguments)
; CHECK: done:
; CHECK: addrspacecast ptr addrspace(3) %text to ptr
; CHECK: call i32 @vprintf({{.*}} @three, ptr %printf_arguments)
define void @in_loop(double %x, i32 %n, ptr addrspace(3) %text) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call i32 (ptr, ...) @printf(ptr @format, i32 %i, double %x)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @three, ptr addrspace(3) %text, i32 %n, ptr null)
  ret void
}

; CHECK-LABEL: @no_arguments(
; CHECK-NEXT: call i32 @vprintf({{.*}} @plain, ptr null)
define void @no_arguments() {
  call i32 (ptr, ...) @printf(ptr @plain)
  ret void
}

; CHECK-LABEL: @run_time_format(
; CHECK: fpext float %x to double
; CHECK-NOT: br
; CHECK: call i32 @__nvptx_passes_print_any_format(ptr %format, ptr %printf_arguments)
define void @run_time_format(ptr %format, float %x) {
  call i32 (ptr, ...) @printf(ptr %format, float %x)
  ret void
}

; CHECK-LABEL: @choice_that_needs_no_repair(
; CHECK-NOT: br
; CHECK: call i32 @vprintf({{.*}} %format, ptr %printf_arguments)
define void @choice_that_needs_no_repair(i1 %which, double %x) {
  %format = select i1 %which, ptr @format, ptr @plain
  call i32 (ptr, ...) @printf(ptr %format, i32 1, double %x)
  ret void
}

; CHECK-LABEL: @slot_after_a_choice(
; CHECK: %late = alloca i32
; CHECK: br i1
@size = private constant [4 x i8] c"%zu\00"
define void @slot_after_a_choice(i1 %which, i64 %n) {
  %format = select i1 %which, ptr @size, ptr @plain
  call i32 (ptr, ...) @printf(ptr %format, i64 %n)
  %late = alloca i32
  store volatile i32 0, ptr %late
  ret void
}
