// The kernel of hello.c as a whole CUDA program, which checks the device against the host. See docs/recipes.md.

#include <cmath>
#include <cstdio>

__host__ __device__ double sample(double t) { return exp(-pow(t, 2.0) / 4) * sin(3 * t); }

extern "C" __global__ void hello(double *wave) {
    size_t thread = threadIdx.x;
    double t = 0.5 * (thread + 1);
    wave[thread] = sample(t);
    // Without the plugin, the device misreads both `z` and `.*`.
    printf("thread %zu: wave(%.*f) = %+.6f\n", thread, 1, t, wave[thread]);
}

int main() {
    const int threads = 4;
    double *wave;
    cudaError_t status = cudaMallocManaged(&wave, threads * sizeof *wave);
    if (status == cudaSuccess) {
        hello<<<1, threads>>>(wave);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess)
        status = cudaDeviceSynchronize();
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        return 1;
    }
    for (int thread = 0; thread < threads; thread++)
        if (!(fabs(wave[thread] - sample(0.5 * (thread + 1))) < 1e-15)) {
            fprintf(stderr, "thread %d disagrees with the host\n", thread);
            return 1;
        }
}
