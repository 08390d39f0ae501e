; Functions that the module defines, and lists of unknown layout whose format needs no repair.
; RUN: opt -S %s -o %t.ll
; RUN: %opt -passes=nvptx-lower-printf -S %s 2>&1 | diff - %t.ll

target triple = "nvptx64-nvidia-cuda"

%struct.Halves = type { i32, i32 }

@format = private constant [4 x i8] c"%lu\00"

declare i32 @vprintf(ptr, ptr)

define i32 @printf(ptr %format, ...) {
  ret i32 0
}

define i32 @puts(ptr %text) {
  ret i32 0
}

define void @f(ptr %list) {
  %bytes = alloca [8 x i8], align 8
  %halves = alloca %struct.Halves, align 8
  call i32 (ptr, ...) @printf(ptr @format, i64 1)
  call i32 @puts(ptr @format)
  call i32 @vprintf(ptr @format, ptr %list)
  store i64 1, ptr %bytes
  call i32 @vprintf(ptr @format, ptr %bytes)
  store i64 1, ptr %halves
  call i32 @vprintf(ptr @format, ptr %halves)
  ret void
}
