// Machine learning: products of n by n matrices of 8-bit integers, in plain loops. Nothing tells the compiler how
// rows are aligned.
// bench: kind=integer type=i8 out=i32 range=-128..128 threads=1048576 inputs=2097152 n=1024

// A linear layer: the weights are stored a row per output, so both factors run along rows.
// bench: int8_linear
extern "C" __global__ void int8_linear(const signed char *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int row = i / n, column = i % n;
    const signed char *a = in, *b = in + n * n;
    int sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[column * n + k];
    out[i] = sum;
}

// The textbook product: the second factor runs down a column.
// bench: int8_matmul
extern "C" __global__ void int8_matmul(const signed char *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int row = i / n, column = i % n;
    const signed char *a = in, *b = in + n * n;
    int sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    out[i] = sum;
}

// The textbook product in tiles of shared memory.
// bench: int8_tiled_matmul
extern "C" __global__ void int8_tiled_matmul(const signed char *in, int *out, int n) {
    __shared__ signed char a[16][16], b[16][16];
    int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
    int row = blockIdx.x / (n / 16) * 16 + ty, column = blockIdx.x % (n / 16) * 16 + tx;
    int sum = 0;
    for (int tile = 0; tile < n; tile += 16) {
        a[ty][tx] = in[row * n + tile + tx];
        b[ty][tx] = in[(n + tile + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += a[ty][k] * b[k][tx];
        __syncthreads();
    }
    out[row * n + column] = sum;
}
