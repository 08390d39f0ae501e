// RUN: %clang -O2 -S %s -o %t.ptx -Rpass=nvptx-adapt-opencl 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s --input-file=%t.ptx --implicit-check-not='.ptr .shared' --implicit-check-not='.ptr .const'
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: %clang -O2 -g -fverify-intermediate-code -S %s -o %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: %clang -O0 -g -fverify-intermediate-code -S %s -o %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin

// A second run changes nothing.
// RUN: clang --target=nvptx64-nvidia-cuda -march=sm_90 -O2 -Xclang -disable-llvm-passes -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes=nvptx-adapt-opencl -S < %t.ll > %t.once
// RUN: %opt -passes=nvptx-adapt-opencl,nvptx-adapt-opencl -S < %t.ll | diff - %t.once

// CHECK: .extern .shared .align 128 .b8 __nvptx_local_memory[];

// CHECK-LABEL: .entry tiles(
// CHECK-NEXT: .param .u32 tiles_param_0,
// CHECK-NEXT: .param .u64
// CHECK: .reqntid 8, 4, 1
// CHECK-NOT: call
// CHECK: ld.global.nc
// CHECK: st.shared
// CHECK: ld.shared
// CHECK: ret;
// REMARK-DAG: for parameter 1, the host passes an offset into dynamic shared memory
// REMARK-DAG: for parameter 2, the host passes a pointer to global memory
__attribute__((reqd_work_group_size(8, 4, 1)))
kernel void tiles(local float *tile, constant float *table, global float *out) {
    int i = get_local_id(0);
    tile[i] = table[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[i ^ 1];
}

// A pointer that a loop advances is still known to be global.
// CHECK-LABEL: .entry walks(
// CHECK-NOT: {{ld\.(const|[bfuv])}}
// CHECK: ld.global.nc
// CHECK-NOT: {{ld\.(const|[bfuv])}}
// CHECK: ret;
kernel void walks(constant int *list, global int *out) {
    while (*list > 0)
        list += *list;
    *out = *list;
}

// CHECK-LABEL: .entry variables(
// CHECK: ld.const
// CHECK: ret;
constant int PRIMES[] = {2, 3, 5, 7, 11};
kernel void variables(int at, global int *out) { *out = PRIMES[at]; }

// Inlining the body makes no copy of a struct.
// CHECK-LABEL: .entry by_value(
// CHECK-NOT: {{call|local}}
// CHECK: ld.global.nc
// CHECK: ret;
typedef struct { float weights[16]; } Filter;
kernel void by_value(Filter filter, int at, global const float *restrict in, global float *restrict out) {
    out[get_local_id(0)] = filter.weights[at] * in[get_local_id(0)];
}

// A constant sampler leaves one fetch, two equal reads merge, and the structs stay out of the stack.
// CHECK-LABEL: .entry copies(
// CHECK-NEXT: .param .align 8 .b8 copies_param_0[32],
// CHECK-NEXT: .param .align 8 .b8 copies_param_1[32]
// CHECK-NOT: {{call|local}}
// CHECK: tex.2d.v4.f32.f32
// CHECK-NOT: {{call|local|tex\.}}
// CHECK: sust.b.2d.v4.b32.zero
// REMARK-DAG: the host passes a struct that describes the image
constant sampler_t NEAREST = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
static float4 pixel(read_only image2d_t image, sampler_t sampler, float2 at) { return read_imagef(image, sampler, at); }
kernel void copies(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, pixel(in, NEAREST, (float2)(at.x, at.y)) + read_imagef(in, NEAREST, (float2)(at.x, at.y)));
}
