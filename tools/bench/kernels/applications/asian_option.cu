// Finance: one Monte Carlo path of an Asian option, with Box-Muller normals.
// bench: asian_option type=f32 kind=math n=256

__device__ float uniform(unsigned &state) {
    state = state * 1664525u + 1013904223u;
    return ((state >> 9) + 0.5f) / 8388608.0f;
}

extern "C" __global__ void asian_option(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state = i * 2654435761u;
    float sigma = 0.1f + 0.3f * in[i], rate = 0.03f, dt = 1.0f / (2 * n), spot = 100, sum = 0;
    for (int step = 0; step < n; step++) {
        float radius = sqrtf(-2.0f * logf(uniform(state)));
        float angle = 2.0f * 3.14159265f * uniform(state);
        float normals[2] = {radius * cosf(angle), radius * sinf(angle)};
        for (float z : normals) {
            spot *= expf((rate - 0.5f * sigma * sigma) * dt + sigma * sqrtf(dt) * z);
            sum += spot;
        }
    }
    out[i] = expf(-rate) * fmaxf(sum / (2 * n) - 70, 0);
}
