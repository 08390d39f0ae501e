// Kernels whose time depends on how they reach memory.

// bench: kind=tuning type=f32 range=0..1

struct alignas(16) Record {
    float fields[32];
};

// Gathers records of 128 bytes.
// bench: gather_records inputs=8388608 outputs=8388608
extern "C" __global__ void gather_records(const Record *in, Record *out, int n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i * 97 % n];
}

__device__ void exchange(float4 &one, float4 &other) {
    float4 held = one;
    one = other;
    other = held;
}

// Swaps vectors in shared memory through a temporary.
// bench: swap_vectors inputs=2097152 n=255
extern "C" __global__ void swap_vectors(const float4 *in, float *out, int n) {
    __shared__ float4 tile[4][256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    for (int k = 0; k < 4; k++) tile[k][t] = in[i + k * 65536];
    for (int k = 0; k < n; k++) exchange(tile[k & 3][t], tile[(k + 1 + (k >> 2 & 1)) & 3][t]);
    out[i] = tile[0][t].x + 2 * tile[1][t].y + 3 * tile[2][t].z + 4 * tile[3][t].w;
}

// Takes four elements at a time if the input's address allows.
// bench: scale_if_aligned threads=1048576 inputs=16777216 outputs=16777216
extern "C" __global__ void scale_if_aligned(const float *__restrict__ in, float *__restrict__ out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (reinterpret_cast<size_t>(in) % sizeof(float4) == 0) {
        for (int k = 0; k < 4; k++) {
            float4 x = reinterpret_cast<const float4 *>(in)[i + k * n];
            reinterpret_cast<float4 *>(out)[i + k * n] = make_float4(2 * x.x, 2 * x.y, 2 * x.z, 2 * x.w);
        }
    } else {
        for (int k = 0; k < 16; k++) out[i + k * n] = 2 * in[i + k * n];
    }
}

// A Laplacian of order four, away from the edges of a grid that is 4,096 cells wide.
// bench: wide_laplacian threads=8388608
extern "C" __global__ void wide_laplacian(const float *in, float *out, int n) {
    const int WIDTH = 4096;
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % WIDTH, y = i / WIDTH;
    if (x < 2 || x >= WIDTH - 2 || y < 2 || y >= n / WIDTH - 2) return;
    auto at = [&](int right, int down) { return in[(y + down) * WIDTH + x + right]; };
    out[i] = 8 - 5 * at(0, 0) + 4.f / 3 * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) -
             1.f / 12 * (at(-2, 0) + at(2, 0) + at(0, -2) + at(0, 2));
}

#define SQUARES_4(k) (k) * (k), (k + 1) * (k + 1), (k + 2) * (k + 2), (k + 3) * (k + 3)
#define SQUARES_16(k) SQUARES_4(k), SQUARES_4(k + 4), SQUARES_4(k + 8), SQUARES_4(k + 12)
__device__ const float squares[64] = {SQUARES_16(0), SQUARES_16(16), SQUARES_16(32), SQUARES_16(48)};

// Decodes five codes of six bits through a table.
// bench: decode_by_table type=i32 out=f32 range=0..1000000000 threads=4194304
extern "C" __global__ void decode_by_table(const unsigned *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 5; k++) sum += squares[in[i] >> 6 * k & 63];
    out[i] = sum;
}
