// Machine learning: a hidden layer of n units with the tanh form of GELU.
// bench: gelu_layer type=f32 kind=math inputs=524288 range=-2..2 n=512

extern "C" __global__ void gelu_layer(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[2 * i], y = in[2 * i + 1], sum = 0;
    for (int unit = 0; unit < n; unit++) {
        const float *weights = in + 4 * unit;
        float z = weights[0] * x + weights[1] * y + weights[2];
        sum += weights[3] * 0.5f * z * (1 + tanhf(sqrtf(2 / 3.14159265f) * (z + 0.044715f * powf(z, 3))));
    }
    out[i] = sum;
}
