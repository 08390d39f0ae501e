// Each thread walks a row of its own, so the lanes of a warp touch 32 different lines.

// bench: kind=access type=f32 threads=16384

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

// The vector is the matrix's first row. An odd length gives the rows every alignment.
// bench: matrix_times_vector n=2047 inputs=33554432
extern "C" __global__ void matrix_times_vector(const float *in, float *out, int n) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += in[THREAD * n + j] * in[j];
    out[THREAD] = sum;
}

// bench: row_sums_in_memory type=f64 n=1024 inputs=16777216
extern "C" __global__ void row_sums_in_memory(const double *in, double *out, int n) {
    int i = THREAD;
    for (int j = 0; j < n; j++) out[i] += in[i * n + j];
}

// bench: row_running_sums n=1024 inputs=16777216 outputs=16777216
extern "C" __global__ void row_running_sums(const float *in, float *out, int n) {
    float sum = 0;
    for (int j = 0; j < n; j++) out[THREAD * n + j] = sum += in[THREAD * n + j];
}

// bench: hash_strings type=i8 out=i32 range=0..127 threads=65536 n=1001 inputs=67108864
extern "C" __global__ void hash_strings(const unsigned char *in, unsigned *out, int n) {
    const unsigned char *text = in + THREAD * n;
    unsigned hash = 0;
    for (int j = 0; j < n; j++) hash = hash * 31 + text[j];
    out[THREAD] = hash;
}

// Rows too short to gain, on a full grid.
// bench: short_row_sums threads=4194304 n=5 inputs=20971520
extern "C" __global__ void short_row_sums(const float *in, float *out, int n) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += in[THREAD * n + j];
    out[THREAD] = sum;
}
