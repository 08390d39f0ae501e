// Kernels whose time depends on what they keep in registers.

// bench: kind=tuning type=f32 range=0..1

// An odd-even transposition sort, which is too long for LLVM to inline twice.
template <int N> __device__ void sort(float *keys) {
#pragma unroll
    for (int round = 0; round < N; round++) {
#pragma unroll
        for (int k = round & 1; k + 1 < N; k += 2) {
            float low = fminf(keys[k], keys[k + 1]);
            keys[k + 1] = fmaxf(keys[k], keys[k + 1]);
            keys[k] = low;
        }
    }
}

// The median of a window, and the median distance from it.
// bench: median_deviation threads=1048576 inputs=1048640
extern "C" __global__ void median_deviation(const float *in, float *out, int n) {
    const int N = 31;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float window[N];
    for (int k = 0; k < N; k++) window[k] = in[i + k];
    sort<N>(window);
    float median = window[N / 2];
    for (int k = 0; k < N; k++) window[k] = fabsf(window[k] - median);
    sort<N>(window);
    out[i] = median + window[N / 2];
}

// Each thread holds 16 points, whose bounds it tests before and after a search for their nearest centres.
// bench: nearest_centres threads=65536 inputs=1048576 outputs=1048576 n=1048000
extern "C" __global__ void nearest_centres(const float *in, float *out, int n) {
    const int POINTS = 16, STRIDE = 65536;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    float point[POINTS], nearest[POINTS];
#pragma unroll
    for (int k = 0; k < POINTS; k++) {
        point[k] = first + k * STRIDE < n ? in[first + k * STRIDE] : 0;
        nearest[k] = 1;
    }
    for (int centre = 0; centre < n / 2048; centre++) {
#pragma unroll
        for (int k = 0; k < POINTS; k++) nearest[k] = fminf(nearest[k], fabsf(point[k] - in[centre]));
    }
#pragma unroll
    for (int k = 0; k < POINTS; k++)
        if (first + k * STRIDE < n) out[first + k * STRIDE] = 1 + nearest[k];
}

// Sums a matrix product's row in an array, of which one element is chosen at run time.
// bench: chosen_total threads=65536 inputs=131072 n=64
extern "C" __global__ void chosen_total(const float *in, float *out, int n) {
    const int COLUMNS = 16, DEPTH = 16;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float totals[COLUMNS] = {};
    for (int tile = 0; tile < n; tile++) {
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
#pragma unroll
            for (int column = 0; column < COLUMNS; column++)
                totals[column] += in[i + tile * DEPTH + k] * in[(tile * DEPTH + k) * COLUMNS + column];
        }
    }
    out[i] = totals[i % COLUMNS];
}
