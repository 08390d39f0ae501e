// Imaging: a voxel's magnitude from n samples of k-space, by a direct Fourier sum.
// bench: mri_reconstruction type=f32 kind=math inputs=1048576 range=-2..2 n=512

extern "C" __global__ void mri_reconstruction(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[4 * i], y = in[4 * i + 1], z = in[4 * i + 2], real = 0, imaginary = 0;
    for (int k = 0; k < n; k++) {
        float phase = 2 * 3.14159265f * (in[4 * k] * x + in[4 * k + 1] * y + in[4 * k + 2] * z);
        real += in[4 * k + 3] * cosf(phase);
        imaginary += in[4 * k + 3] * sinf(phase);
    }
    out[i] = sqrtf(real * real + imaginary * imaginary);
}
