// With -fgpu-rdc a unit builds in silence, takes none of the constant bank, and makes no call beside wgmma.
// RUN: %cuda -O2 -fgpu-rdc -Werror -S %s -o - 2>&1 | FileCheck --implicit-check-not=.const --implicit-check-not=warning %s
// RUN: %cuda -O2 -fgpu-rdc --no-cuda-gpu-arch=sm_90 --cuda-gpu-arch=sm_90a -DTENSOR -c -Xcuda-ptxas -v %s -o %t.cubin 2>&1 \
// RUN:   | FileCheck --check-prefix=TENSOR --implicit-check-not=serialized %s

#ifndef TENSOR
__device__ double elsewhere(double);
extern "C" __device__ int read(int *queue);

// CHECK: .extern .func {{.*}} read
extern "C" __global__ void k(double *p, int *queue) {
    double x = elsewhere(p[threadIdx.x]) + read(queue);
    p[threadIdx.x] = cos(x) + exp(x) + log(x) + pow(x, *p) + erf(x) + atan(x);
}
#else
// TENSOR: Used {{[0-9]+}} registers
extern "C" __global__ void __launch_bounds__(128) k(float *out, const unsigned long *tiles, int n) {
    float sums[4] = {};
    for (int i = 0; i < n; i++) {
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
        for (int j = 0; j < 2; j++)
            asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;"
                         : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) : "l"(tiles[i] + j));
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
    }
    for (int j = 0; j < 4; j++) out[4 * threadIdx.x + j] = sinf(sums[j]) + logf(sums[j]);
}
#endif
