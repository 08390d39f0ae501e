; RUN: split-file %s %t
; RUN: not %opt -mtriple=nvptx64 -passes=nvptx-lower-printf -disable-output %t/values.ll 2>&1 | FileCheck --check-prefix=VALUES %s
; RUN: not %opt -mtriple=nvptx64 -passes=nvptx-lower-printf -disable-output %t/circle.ll 2>&1 | FileCheck --check-prefix=CIRCLE %s
; RUN: not %opt -mtriple=nvptx64 -passes=nvptx-lower-printf -disable-output %t/clash.ll 2>&1 | FileCheck --check-prefix=CLASH %s

;--- values.ll
@long = constant [4 x i8] c"%Lf\00"
@table = global [1 x ptr] [ptr @printf]
declare i32 @printf(ptr, ...)

; VALUES: warning: argument 1 after the format of printf is a struct
; VALUES: error: the address of printf is taken
; VALUES: error: '%Lf' {{.*}} argument 1 is a long double
; VALUES: help: cast it to double
; VALUES: error: argument 1 of a run-time format is a <2 x float>
; VALUES: error: printf is called as 'void (i32)'
; VALUES: error: printf is called as 'i32 ()'
define void @f(fp128 %x, ptr %format, <2 x float> %pair) {
  call i32 (ptr, ...) @printf(ptr @long, fp128 %x)
  call i32 (ptr, ...) @printf(ptr %format, <2 x float> %pair)
  call i32 (ptr, ...) @printf(ptr %format, ptr byval({ i32, i32 }) %format)
  call void @printf(i32 1)
  call i32 @printf()
  ret void
}

;--- circle.ll
declare i32 @puts(ptr)

; CIRCLE: error: puts needs the device's vprintf, but this module has another vprintf
define i32 @vprintf(ptr %format, ptr %list) {
  call i32 @puts(ptr %format)
  ret i32 0
}

;--- clash.ll
@vprintf = global i32 0
declare i32 @puts(ptr)

; CLASH: error: puts needs the device's vprintf, but this module has another vprintf
define void @f(ptr %text) {
  call i32 @puts(ptr %text)
  ret void
}
