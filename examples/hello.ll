; The kernel of hello.c as a front end of your own might write it. See docs/recipes.md.
target triple = "nvptx64-nvidia-cuda"

@format = private constant [31 x i8] c"thread %d: wave(%.1f) = %+.6f\0A\00"

declare i32 @printf(ptr, ...)
declare double @pow(double, double)

define ptx_kernel void @hello(ptr %wave) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %step = sitofp i32 %thread to double
  %t = call double @llvm.fma.f64(double %step, double 0.5, double 0.5)
  %square = call double @pow(double %t, double 2.0)
  %exponent = fdiv double %square, -4.0
  %decay = call double @llvm.exp.f64(double %exponent)
  %angle = fmul double %t, 3.0
  %sine = call double @llvm.sin.f64(double %angle)
  %sample = fmul double %decay, %sine
  %slot = getelementptr double, ptr %wave, i32 %thread
  store double %sample, ptr %slot
  call i32 (ptr, ...) @printf(ptr @format, i32 %thread, double %t, double %sample)
  ret void
}
