; RUN: not %opt -passes=nvptx-remap-libm -S %s 2>&1 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare fp128 @sinl(fp128)
declare i32 @cos(i32)
declare i32 @y1(i32)

; CHECK-DAG: sinl needs fp128 arithmetic, which the device lacks
; CHECK-DAG: llvm.exp.f128 needs fp128 arithmetic
; CHECK-DAG: frem needs fp128 arithmetic
define fp128 @wide(fp128 %x) {
  %a = call fp128 @sinl(fp128 %x)
  %b = call fp128 @llvm.exp.f128(fp128 %a)
  %c = frem fp128 %b, %x
  ret fp128 %c
}

; C reserves cos, but y1 may be the user's.
; CHECK-DAG: cos is called as 'i32 (i32)', but its type is 'double (double)'
; RUN: not %opt -passes=nvptx-remap-libm -S %s 2>&1 | not grep 'y1 is'
define i32 @mistyped(i32 %x) {
  %a = call i32 @cos(i32 %x)
  %b = call i32 @y1(i32 %a)
  ret i32 %b
}

; CHECK-DAG: fadd expects the rounding mode round.upward
define float @upward(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  ret float %r
}
