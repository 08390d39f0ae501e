// Machine learning: the product of two n by n matrices, in tiles of shared memory.
// bench: tiled_matmul type=f32 kind=no-idiom threads=1048576 inputs=2097152 range=-1..1 n=1024

extern "C" __global__ void tiled_matmul(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ float a[16][16], b[16][16];
    int tx = i % 16, ty = threadIdx.x / 16;
    int row = blockIdx.x / (n / 16) * 16 + ty, column = blockIdx.x % (n / 16) * 16 + tx;
    float sum = 0;
    for (int tile = 0; tile < n; tile += 16) {
        a[ty][tx] = in[row * n + tile + tx];
        b[ty][tx] = in[(n + tile + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += a[ty][k] * b[k][tx];
        __syncthreads();
    }
    out[row * n + column] = sum;
}
