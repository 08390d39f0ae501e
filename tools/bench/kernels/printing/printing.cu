// Kernels that print.
#include <cstdio>

// bench: kind=printf type=f32

// bench: printf_four_calls threads=1024 inputs=2048
extern "C" __global__ void printf_four_calls(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    printf("thread %d\n", i);
    printf("  of %d\n", n);
    printf("  x = %f\n", in[2 * i]);
    printf("  y = %f\n", in[2 * i + 1]);
}

// bench: printf_one_call threads=1024
extern "C" __global__ void printf_one_call(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    printf("thread %d of %d: x = %f\n", i, n, in[i]);
}

// A hot loop with a check that never fails, and the same loop without it.
template <bool checked> __device__ void relax(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i];
    for (int step = 0; step < n; step++) x = x * x * 0.25f + in[i ^ 1] * 0.5f;
    if (checked && x < 0) printf("thread %d: %f is negative after %d steps\n", i, x, n);
    out[i] = x;
}

// bench: printf_cold_path n=4096
extern "C" __global__ void printf_cold_path(const float *in, float *out, int n) { relax<true>(in, out, n); }

// bench: printf_absent n=4096
extern "C" __global__ void printf_absent(const float *in, float *out, int n) { relax<false>(in, out, n); }

// bench: printf_cold_in_loop n=4096
extern "C" __global__ void printf_cold_in_loop(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i];
    for (int step = 0; step < n; step++) {
        x = x * x * 0.25f + in[i ^ 1] * 0.5f;
        if (x < 0) printf("thread %d: %f is negative at step %d\n", i, x, step);
    }
    out[i] = x;
}
