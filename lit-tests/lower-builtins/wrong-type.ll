; RUN: not %opt -passes='nvptx-lower-builtins<sm=90>' -disable-output %s 2>&1 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare i32 @__popc(i64)
declare float @__hadd(float, float)

; CHECK: error: {{.*}}__popc is called as 'i32 (i64)', which is not its type
; CHECK: help: include nvptx_builtins.h, or declare it as 'int __popc(unsigned)'
; CHECK: error: {{.*}}__hadd is called as 'float (float, float)', which is not its type
; CHECK: help: {{.*}} or as another of its overloads
define void @f() {
  call i32 @__popc(i64 1)
  call float @__hadd(float 1.0, float 2.0)
  ret void
}
