// Kernels whose lanes meet at one address, and histograms whose lanes do not.

// bench: kind=access threads=4194304

template <typename T> __device__ void add_up_block(const T *in, T *out) {
    __shared__ T total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, in[blockIdx.x * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}

// Each block adds its elements to one shared word.
// bench: atomic_block_sum type=f64,f32 outputs=16384
extern "C" __global__ void atomic_block_sum_f64(const double *in, double *out, int n) { add_up_block(in, out); }
extern "C" __global__ void atomic_block_sum_f32(const float *in, float *out, int n) { add_up_block(in, out); }

// A sum of squares that needs 64 bits.
// bench: atomic_sum_of_squares type=i32 range=0..1000000 outputs=2
extern "C" __global__ void atomic_sum_of_squares(const unsigned *in, unsigned long long *out, int n) {
    unsigned long long x = in[blockIdx.x * blockDim.x + threadIdx.x];
    atomicAdd(out, x * x);
}

// The largest element of each row of `n`.
// bench: atomic_row_maximum type=i32 range=0..1000000 n=4096 outputs=1024
extern "C" __global__ void atomic_row_maximum(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicMax(&out[i / n], in[i]);
}

// Each block's histogram of weights, with scattered bins.
// bench: atomic_histogram type=f32
extern "C" __global__ void atomic_histogram(const float *in, float *out, int n) {
    __shared__ float bins[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[int(in[i] * 255)], in[i]);
    __syncthreads();
    out[i] = bins[threadIdx.x];
}
