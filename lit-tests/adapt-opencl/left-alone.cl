// OpenCL's own driver passes these parameters as they are.
// RUN: clang --target=nvptx64-nvidia-nvcl -O2 -emit-llvm -S %s -o - | %opt -passes=nvptx-adapt-opencl -S | FileCheck %s
// RUN: %clang -O2 -emit-llvm -S %s -o - -mllvm -nvptx-passes=no-adapt-opencl | FileCheck %s
// CHECK: define {{.*}} @k(ptr addrspace(3) {{.*}}, ptr addrspace(4)

// RUN: %clang -O0 -emit-llvm -S %s -o - | FileCheck %s --check-prefix=OWN
// OWN: call {{.*}} @_Z15get_image_width14ocl_image2d_ro(
__attribute__((overloadable)) int get_image_width(read_only image2d_t image) { return 7; }

kernel void k(local int *tile, constant int *table, read_only image2d_t image) { *tile = *table + get_image_width(image); }
