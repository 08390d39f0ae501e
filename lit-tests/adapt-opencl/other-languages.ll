; Only OpenCL's kernels get other parameters, and metadata of the wrong form is not trusted.
; RUN: %opt -passes=nvptx-adapt-opencl -S %s | FileCheck %s --implicit-check-not=reqntid

target triple = "nvptx64-nvidia-cuda"

; CHECK: define ptx_kernel void @plain(ptr addrspace(3) %tile, ptr addrspace(4) %table)
; CHECK-NEXT: load i32, ptr addrspace(4) %table
define ptx_kernel void @plain(ptr addrspace(3) %tile, ptr addrspace(4) %table) {
  %value = load i32, ptr addrspace(4) %table
  store i32 %value, ptr addrspace(3) %tile
  ret void
}

; CHECK: define ptx_kernel void @odd(ptr addrspace(3) %tile)
define ptx_kernel void @odd(ptr addrspace(3) %tile) !kernel_arg_base_type !0 !reqd_work_group_size !0 {
  ret void
}

!0 = !{null, i32 4, !"int*"}
