// Tables that the host may write, read by lane.

// bench: kind=access type=i32 range=0..1000000000 threads=4194304

#define BITS_4(n) n, n + 1, n + 1, n + 2
#define BITS_16(n) BITS_4(n), BITS_4(n + 1), BITS_4(n + 1), BITS_4(n + 2)
#define BITS_64(n) BITS_16(n), BITS_16(n + 1), BITS_16(n + 1), BITS_16(n + 2)
__constant__ int weights[256] = {BITS_64(0), BITS_64(1), BITS_64(1), BITS_64(2)};

// Adds up a weight for each byte of a word.
// bench: weigh_bytes
extern "C" __global__ void weigh_bytes(const unsigned *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int k = 0; k < 4; k++) sum += weights[in[i] >> 8 * k & 255];
    out[i] = sum;
}

// The same on data in which all lanes happen to read one element, where the constant cache does best.
// bench: weigh_equal_bytes range=0..1
extern "C" __global__ void weigh_equal_bytes(const unsigned *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 1;
    for (int k = 0; k < 4; k++) sum += weights[in[i] >> 8 * k & 255];
    out[i] = sum;
}
