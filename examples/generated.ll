; The kernel of hello.c as a code generator might write it: no triple, libdevice's names, and an annotation to mark the
; kernel. See docs/recipes.md.

@format = private constant [31 x i8] c"thread %d: wave(%.1f) = %+.6f\0A\00"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @printf(ptr, ...)
declare double @__nv_exp(double)
declare double @__nv_sin(double)

define void @hello(ptr addrspace(1) %wave) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %next = add i32 %thread, 1
  %steps = sitofp i32 %next to double
  %t = fmul double %steps, 0.5
  %square = fmul double %t, %t
  %exponent = fmul double %square, -0.25
  %decay = call double @__nv_exp(double %exponent)
  %angle = fmul double %t, 3.0
  %sine = call double @__nv_sin(double %angle)
  %sample = fmul double %decay, %sine
  %slot = getelementptr double, ptr addrspace(1) %wave, i32 %thread
  store double %sample, ptr addrspace(1) %slot
  call i32 (ptr, ...) @printf(ptr @format, i32 %thread, double %t, double %sample)
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @hello, !"kernel", i32 1}
