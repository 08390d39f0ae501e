// Loops that are fast only when they are unrolled.

// bench: kind=tuning type=f32 range=-1..1

// Each thread sums the squares of every 262,144th element.
// bench: grid_stride_sum inputs=16777216 n=16777216
extern "C" __global__ void grid_stride_sum(const float *in, float *out, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = first; i < n; i += gridDim.x * blockDim.x) sum += in[i] * in[i];
    out[first] = sum;
}

// A matrix times a vector, with a thread for each column.
// bench: column_products threads=16384 inputs=8389120 n=512 range=0..1
extern "C" __global__ void column_products(const float *in, float *out, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, columns = gridDim.x * blockDim.x;
    const float *matrix = in + n;
    float sum = 0;
    for (int row = 0; row < n; row++) sum += in[row] * matrix[row * columns + column];
    out[column] = sum;
}

// The product of a matrix of bits with a word: a constant number of trips.
// bench: bit_matrix_product type=i32 range=0..2000000000 threads=4194304
extern "C" __global__ void bit_matrix_product(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned word = in[i], product = 0;
    for (int row = 0; row < 32; row++) {
        unsigned both = word & in[row];
        both ^= both >> 16;
        both ^= both >> 8;
        both ^= both >> 4;
        product |= (0x6996 >> (both & 15) & 1) << row;
    }
    out[i] = product;
}

// Polynomials of up to six terms: a bounded number of trips.
// bench: short_polynomials threads=4194304 range=0..1
extern "C" __global__ void short_polynomials(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i], sum = 0;
    for (int piece = 0; piece < 64; piece += 1 + (n & 1)) {
        float value = 1;
        for (int k = 0; k < min(piece, 6); k++) value = value * x + in[6 * piece + k];
        sum += value;
    }
    out[i] = sum;
}

// Pooling over a window whose kind is chosen by a parameter: a uniform test in a loop.
// bench: chosen_pooling threads=1048576 inputs=1048704 n=96 range=0..1
extern "C" __global__ void chosen_pooling(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bool takes_largest = n & 1, is_rectified = n & 32;
    float pooled = 0;
    for (int k = 0; k < n; k++) {
        float x = in[i + k];
        if (is_rectified) x = fmaxf(x - in[k], 0);
        pooled = takes_largest ? fmaxf(pooled, x) : pooled + x;
    }
    out[i] = pooled;
}
