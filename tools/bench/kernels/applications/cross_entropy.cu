// Machine learning: softmax cross-entropy over n classes.
// bench: cross_entropy type=f32 kind=no-idiom inputs=524288 range=-2..2 n=512

__device__ float logit(const float *weights, float x, float y) { return weights[0] * x + weights[1] * y + weights[2]; }

extern "C" __global__ void cross_entropy(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[2 * i], y = in[2 * i + 1], largest = -1e30f, sum = 0;
    for (int c = 0; c < n; c++) largest = fmaxf(largest, logit(in + 3 * c, x, y));
    for (int c = 0; c < n; c++) sum += expf(logit(in + 3 * c, x, y) - largest);
    out[i] = logf(sum) + largest - logit(in + 3 * (i % n), x, y);
}
