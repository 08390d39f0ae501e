// Loops that wait for one load in each trip, and kernels that load a few bytes in each thread.

// bench: kind=access type=f32

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)

// bench: column_sums threads=8192 n=4096 inputs=33554432
extern "C" __global__ void column_sums(const float *in, float *out, int n) {
    float sum = 0;
    for (int row = 0; row < n; row++) sum += in[row * THREADS + THREAD];
    out[THREAD] = sum;
}

// Nothing says that the two arrays are apart, so each load waits for the store before it.
// bench: column_running_sums threads=8192 n=2048 inputs=16777216 outputs=16777216
extern "C" __global__ void column_running_sums(const float *in, float *out, int n) {
    float sum = 0;
    for (int row = 0; row < n; row++) out[row * THREADS + THREAD] = sum += in[row * THREADS + THREAD];
}

// bench: scale_on_small_grid threads=32768 n=33554432 inputs=33554432 outputs=33554432
// bench: scale_on_full_grid threads=33554432
extern "C" __global__ void scale_on_small_grid(const float *in, float *out, int n) {
    for (int i = THREAD; i < n; i += THREADS) out[i] = 3 * in[i];
}

extern "C" __global__ void scale_on_full_grid(const float *in, float *out, int n) {
    for (int i = THREAD; i < n; i += THREADS) out[i] = 3 * in[i];
}

// bench: clamp_to_zero range=-1..1 threads=33554432
extern "C" __global__ void clamp_to_zero(const float *in, float *out, int n) {
    int i = THREAD;
    if (i < n) out[i] = fmaxf(in[i], 0);
}

// An atomic in the loop keeps the loads in their trips.
// bench: count_outliers out=i32 threads=32768 n=33554432 inputs=33554432 outputs=1
extern "C" __global__ void count_outliers(const float *in, int *out, int n) {
    for (int i = THREAD; i < n; i += THREADS)
        if (in[i] > 0.9999f) atomicAdd(out, 1);
}

// Smooths each row of an image, one row after another.
// bench: smooth_rows threads=16384 n=1024 inputs=16777216 outputs=16777216
extern "C" __global__ void smooth_rows(const float *__restrict__ in, float *__restrict__ out, int n) {
    __shared__ float line[256];
    int t = threadIdx.x;
    for (int row = 0; row < n; row++) {
        line[t] = in[row * THREADS + THREAD];
        __syncthreads();
        out[row * THREADS + THREAD] = line[(t + 255) % 256] + line[t] + line[(t + 1) % 256];
        __syncthreads();
    }
}
