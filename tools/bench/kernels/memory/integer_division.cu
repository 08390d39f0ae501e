// Kernels that divide integers by their arguments.

// bench: kind=access

template <typename Index> __device__ void flip(const float *in, float *out, Index width, Index height, Index channels) {
    Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x;
    Index x = i % width, y = i / width % height, c = i / width / height % channels, image = i / width / height / channels;
    out[i] = in[((image * channels + channels - 1 - c) * height + height - 1 - y) * width + x];
}

// Turns a batch of images upside down and reverses their channels, with indices of 32 and of 64 bits.
// bench: flip_images type=f32 threads=4194304 n=64
extern "C" __global__ void flip_images(const float *in, float *out, int n) { flip<int>(in, out, 2 * n, n, n / 4); }

// bench: flip_large_images type=f32 threads=4194304 n=64
extern "C" __global__ void flip_large_images(const float *in, float *out, int n) { flip<long>(in, out, 2 * n, n, n / 4); }

template <typename Word> __device__ Word power(Word base, unsigned exponent, unsigned modulus) {
    Word result = 1;
    for (base %= modulus; exponent; exponent >>= 1) {
        if (exponent & 1) result = result * base % modulus;
        base = base * base % modulus;
    }
    return result;
}

// Powers modulo `n`, with products of 32 and of 64 bits.
// bench: modular_power type=i32 range=0..1000000000 threads=1048576 n=65521
extern "C" __global__ void modular_power(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = power<unsigned>(in[i], n - 2, n);
}

// bench: long_modular_power type=i32 range=0..1000000000 threads=1048576 n=1000000007
extern "C" __global__ void long_modular_power(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = power<unsigned long>(in[i], n - 2, n);
}
