// The kernel of hello.cu, with its math in another unit.

#include <cstdio>

__device__ double sample(double t);

extern "C" __global__ void hello(double *wave) {
    size_t thread = threadIdx.x;
    double t = 0.5 * (thread + 1);
    wave[thread] = sample(t);
    printf("thread %zu: wave(%.*f) = %+.6f\n", thread, 1, t, wave[thread]);
}

int main() {
    double *wave;
    if (cudaMalloc(&wave, 4 * sizeof *wave) == cudaSuccess) {
        hello<<<1, 4>>>(wave);
        cudaDeviceSynchronize();
    }
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess)
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    return status != cudaSuccess;
}
