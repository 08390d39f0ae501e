// Bank conflicts and barriers, as a first version of each kernel has them. Blocks have 256 threads.

// bench: kind=access type=f32 range=0..1 threads=4194304

// Transposes a square matrix in tiles of 32 by 32.
// bench: transpose_tiles threads=1048576 inputs=4194304 outputs=4194304 n=2048
extern "C" __global__ void transpose_tiles(const float *in, float *out, int n) {
    __shared__ float tile[32][32];
    int x = threadIdx.x % 32, y = threadIdx.x / 32, left = blockIdx.x % (n / 32) * 32, top = blockIdx.x / (n / 32) * 32;
    for (int k = 0; k < 32; k += 8) tile[y + k][x] = in[(top + y + k) * n + left + x];
    __syncthreads();
    for (int k = 0; k < 32; k += 8) out[(left + y + k) * n + top + x] = tile[x][y + k];
}

// Sums each block's elements.
// bench: block_sums outputs=16384
extern "C" __global__ void block_sums(const float *in, float *out, int n) {
    __shared__ float partial[256];
    int t = threadIdx.x;
    partial[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s) partial[t] += partial[t + s];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}

// Divides each block's elements by their greatest. The block's size is a constant, so the steps are unrolled.
// bench: scale_by_block_maximum
extern "C" __global__ void scale_by_block_maximum(const float *in, float *out, int n) {
    __shared__ float partial[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    float x = partial[t] = in[i];
    __syncthreads();
    for (int s = 128; s > 0; s >>= 1) {
        if (t < s) partial[t] = fmaxf(partial[t], partial[t + s]);
        __syncthreads();
    }
    out[i] = x / partial[0];
}
