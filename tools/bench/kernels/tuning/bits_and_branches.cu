// Integer idioms, and branches that part a warp.

// bench: kind=tuning type=i32 range=0..2000000000 inputs=262400 n=256

// Blends and compares pixels of four bytes.
// bench: packed_pixels
extern "C" __global__ void packed_pixels(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned blended = 0, brighter = 0;
    for (int k = 0; k < n; k++) {
        blended = __vavgu4(blended, __vsub4(in[i + k], in[k]));
        brighter = __vadd4(brighter, __vsetgtu4(blended, in[k]));
    }
    out[i] = blended ^ brighter;
}

// Hamming distances, by clearing one bit at a time.
// bench: hamming_distances
extern "C" __global__ void hamming_distances(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned total = 0;
    for (int k = 0; k < n; k++) {
        int distance = 0;
        for (unsigned differing = in[i] ^ in[k]; differing; differing &= differing - 1) distance++;
        total += distance * distance;
    }
    out[i] = total;
}

// Steps of the binary algorithm for the greatest common divisor.
// bench: binary_gcd_steps
extern "C" __global__ void binary_gcd_steps(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned total = 0;
    for (int pair = 0; pair < n / 32; pair++) {
        unsigned a = in[i + pair], b = in[i + pair + 1] | 1;
        for (int step = 0; step < n / 4; step++) {
            if (a % 2 == 0) {
                a /= 2;
            } else if (a >= b) {
                a = (a - b) / 2;
            } else {
                unsigned smaller = a;
                a = (b - a) / 2;
                b = smaller;
            }
        }
        total += b;
    }
    out[i] = total;
}
