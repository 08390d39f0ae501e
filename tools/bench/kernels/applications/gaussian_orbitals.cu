// Chemistry: an orbital's value at a point, from n normalised Gaussian primitives.
// bench: gaussian_orbitals type=f32 kind=math inputs=1048576 n=256

extern "C" __global__ void gaussian_orbitals(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[4 * i], y = in[4 * i + 1], z = in[4 * i + 2], value = 0;
    for (int j = 0; j < n; j++) {
        float dx = x - in[4 * j], dy = y - in[4 * j + 1], dz = z - in[4 * j + 2], alpha = 0.2f + 5 * in[4 * j + 3];
        value += powf(2 * alpha / 3.14159265f, 0.75f) * expf(-alpha * (dx * dx + dy * dy + dz * dz));
    }
    out[i] = value;
}
