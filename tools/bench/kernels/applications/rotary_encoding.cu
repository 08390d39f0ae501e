// Machine learning: a token's score against a key, under rotary position encoding of n pairs.
// bench: rotary_encoding type=f32 kind=math threads=1048576 range=-1..1 n=64 tolerance=1e-3

extern "C" __global__ void rotary_encoding(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float position = i % 512, score = 0;
    for (int pair = 0; pair < n; pair++) {
        float angle = position / powf(10000.0f, (float)pair / n);
        float x = in[2 * pair] * in[i], y = in[2 * pair + 1];
        score += (x * cosf(angle) - y * sinf(angle)) * in[2 * (n + pair)] +
                 (x * sinf(angle) + y * cosf(angle)) * in[2 * (n + pair) + 1];
    }
    out[i] = score / sqrtf(2.0f * n);
}
