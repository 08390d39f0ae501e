; RUN: not %opt -passes='nvptx-verify-sm<sm=90>' -disable-output %s 2>&1 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-COUNT-2: error: {{.*}}the address of a label is not supported on any target
@table = global [1 x ptr] [ptr blockaddress(@f, %next)]

define void @f(ptr %p) {
  br label %next
next:
  store i64 ptrtoint (ptr blockaddress(@f, %next) to i64), ptr %p
  ret void
}
