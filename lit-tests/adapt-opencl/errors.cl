// RUN: not %clang -cl-std=CL2.0 -Xclang -cl-ext=+all -O2 -S %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: not %clang -DSHORT -Xclang -fcuda-short-ptr -mllvm -nvptx-short-ptr -O2 -S %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SHORT

#ifdef SHORT
// SHORT: error: a 'constant' parameter points to global memory, which a short pointer cannot reach
kernel void lookup(constant int *table, global int *out) { *out = *table; }
#else
// CHECK: error: OpenCL's write_imagef(ocl_image2d_rw, int vector[2], float vector[4]) is not supported
// CHECK-NEXT: in kernel update
// CHECK-NEXT: help: use OpenCL C 1.2's images
// CHECK: error: OpenCL's read_imagef(ocl_image2d_rw, int vector[2]) is not supported
kernel void update(read_write image2d_t image) { write_imagef(image, (int2)0, 2 * read_imagef(image, (int2)0)); }

// CHECK: error: OpenCL's read_imagef(ocl_image2d_depth_ro, int vector[2]) is not supported
kernel void depth(read_only image2d_depth_t image, global float *out) { *out = read_imagef(image, (int2)0); }

// CHECK: error: OpenCL's read_imagef(ocl_image2d_ro, ocl_sampler, float vector[2], float) is not supported
kernel void level(read_only image2d_t image, sampler_t sampler, global float4 *out) {
    *out = read_imagef(image, sampler, (float2)0, 1.0f);
}
#endif
