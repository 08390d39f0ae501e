; A kernel that calls libm and printf, as a front end might write it. Each example in this folder takes it as input.
target triple = "nvptx64-nvidia-cuda"

@format = private constant [14 x i8] c"wave = %+.6f\0A\00"

define ptx_kernel void @wave(ptr %out, double %t) {
  %height = call double @sin(double %t)
  store double %height, ptr %out
  call i32 (ptr, ...) @printf(ptr @format, double %height)
  ret void
}

declare double @sin(double)
declare i32 @printf(ptr, ...)
