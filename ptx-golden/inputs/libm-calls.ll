declare double @erf(double)
declare float @asinhf(float)

define ptx_kernel void @libm(ptr %doubles, ptr %floats, double %x, float %y) {
  %erf = call double @erf(double %x)
  store double %erf, ptr %doubles
  %asinh = call float @asinhf(float %y)
  store float %asinh, ptr %floats
  ret void
}
