; A module for another target comes out byte for byte the same.
; RUN: opt %s -o %t.plain
; RUN: %opt -passes='nvptx-passes<sm=90;ptx=80>' %s -o %t.all
; RUN: cmp %t.plain %t.all
; RUN: %opt -passes=nvptx-lower-printf,nvptx-remap-libm,nvptx-link-libdevice %s -o %t.each
; RUN: cmp %t.plain %t.each
; RUN: opt -O3 %s -o %t.plain
; RUN: %opt -O3 %s -o %t.hooked
; RUN: cmp %t.plain %t.hooked

target triple = "x86_64-unknown-linux-gnu"

@format = constant [3 x i8] c"%f\00"

declare i32 @printf(ptr, ...)
declare double @sin(double)
declare double @__nv_pow(double, double)

define void @f(double %x) {
  %s = call double @sin(double %x)
  %p = call double @__nv_pow(double %s, double 2.0)
  call i32 (ptr, ...) @printf(ptr @format, double %p)
  ret void
}
