; RUN: not %opt -passes='nvptx-verify-sm<sm=90>' -disable-output %s 2>&1 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: error: {{.*}}the address of a label is not supported on any target
; CHECK-DAG: error: {{.*}}the address of a label is not supported on any target
@table = global [1 x ptr] [ptr blockaddress(@f, %next)]

; CHECK-DAG: error: {{.*}}an access to the code of g is not supported on any target
define i32 @g() {
  %word = load i32, ptr getelementptr (i8, ptr @g, i64 4)
  ret i32 %word
}

define void @f(ptr %p) {
  br label %next
next:
  store i64 ptrtoint (ptr blockaddress(@f, %next) to i64), ptr %p
  ret void
}
