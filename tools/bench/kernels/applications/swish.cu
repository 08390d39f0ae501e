// Machine learning: the swish activation of n values.
// bench: swish type=f32 kind=memory threads=16777216 range=-6..6

extern "C" __global__ void swish(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] / (1 + expf(-in[i]));
}
