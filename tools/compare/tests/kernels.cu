#include <cstdio>

static __global__ void __launch_bounds__(128) fill(float *x) { x[threadIdx.x] = threadIdx.x; }

namespace {
template <class F> __global__ void apply(float *x, F f) { x[threadIdx.x] = f(x[threadIdx.x]); }
}

int main() {
    float *x, last = 0;
    cudaMalloc(&x, 128 * sizeof(float));
    fill<<<1, 128>>>(x);
    for (int trip = 0; trip < 10; trip++) apply<<<1, 128>>>(x, [] __device__(float value) { return value + 1; });
    cudaMemcpy(&last, x + 127, sizeof last, cudaMemcpyDeviceToHost);
    puts(last == 137 ? "PASS" : "FAIL");
}
