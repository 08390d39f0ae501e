// Imaging: an edge-preserving blur of a 1024 by 1024 image, with radius n.
// bench: bilateral_filter type=f32 kind=math threads=1048576 n=5

extern "C" __global__ void bilateral_filter(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int x = i % 1024, y = i / 1024;
    float sigma_space = 3, sigma_range = 0.2f, sum = 0, weights = 0;
    for (int dy = -n; dy <= n; dy++) {
        for (int dx = -n; dx <= n; dx++) {
            float pixel = in[min(max(y + dy, 0), 1023) * 1024 + min(max(x + dx, 0), 1023)];
            float weight = expf(-(dx * dx + dy * dy) / (2 * sigma_space * sigma_space)) *
                           expf(-powf(pixel - in[i], 2) / (2 * sigma_range * sigma_range));
            sum += weight * pixel;
            weights += weight;
        }
    }
    out[i] = sum / weights;
}
