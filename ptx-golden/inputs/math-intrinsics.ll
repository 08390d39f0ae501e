define ptx_kernel void @intrinsics(ptr %doubles, ptr %floats, double %x, double %y, float %z) {
  %angle = call double @llvm.atan2.f64(double %x, double %y)
  store double %angle, ptr %doubles
  %root = call float @llvm.sqrt.f32(float %z)
  store float %root, ptr %floats
  ret void
}
