// Machine learning: step n of the Adam optimiser.
// bench: adam_step type=f32 kind=memory threads=4194304 inputs=16777216 outputs=12582912 n=100

extern "C" __global__ void adam_step(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int size = gridDim.x * blockDim.x;
    float gradient = in[size + i] - 0.5f;
    float mean = 0.9f * in[2 * size + i] + 0.1f * gradient;
    float variance = 0.999f * in[3 * size + i] + 0.001f * gradient * gradient;
    float step = mean / (1 - powf(0.9f, n)) / (sqrtf(variance / (1 - powf(0.999f, n))) + 1e-8f);
    out[i] = in[i] - 0.001f * step;
    out[size + i] = mean;
    out[2 * size + i] = variance;
}
