define ptx_kernel void @scale(ptr %values, float %factor) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %address = getelementptr float, ptr %values, i32 %thread
  %value = load float, ptr %address
  %scaled = fmul float %value, %factor
  store float %scaled, ptr %address
  ret void
}
