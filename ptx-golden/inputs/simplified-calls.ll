declare double @__nv_pow(double, double)
declare double @tan(double)

define ptx_kernel void @simplified(ptr %square, ptr %slope, double %x) {
  %pow = call double @__nv_pow(double %x, double 2.0)
  store double %pow, ptr %square
  %tan = call double @tan(double 0.5)
  store double %tan, ptr %slope
  ret void
}
