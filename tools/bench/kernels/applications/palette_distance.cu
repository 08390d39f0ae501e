// Imaging: the CIELAB distance from an sRGB pixel to the nearest of n colours.
// bench: palette_distance type=f32 kind=math inputs=786432 n=32

__device__ float linear(float c) { return c <= 0.04045f ? c / 12.92f : powf((c + 0.055f) / 1.055f, 2.4f); }

__device__ float compress(float t) { return t > 0.008856f ? powf(t, 1.0f / 3.0f) : 7.787f * t + 16.0f / 116.0f; }

__device__ float3 to_lab(const float *rgb) {
    float r = linear(rgb[0]), g = linear(rgb[1]), b = linear(rgb[2]);
    float x = compress((0.4124f * r + 0.3576f * g + 0.1805f * b) / 0.95047f);
    float y = compress(0.2126f * r + 0.7152f * g + 0.0722f * b);
    float z = compress((0.0193f * r + 0.1192f * g + 0.9505f * b) / 1.08883f);
    return make_float3(116 * y - 16, 500 * (x - y), 200 * (y - z));
}

extern "C" __global__ void palette_distance(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float3 pixel = to_lab(in + 3 * i);
    float nearest = 1e30f;
    for (int j = 0; j < n; j++) {
        float3 colour = to_lab(in + 3 * j);
        float dl = pixel.x - colour.x, da = pixel.y - colour.y, db = pixel.z - colour.z;
        nearest = fminf(nearest, sqrtf(dl * dl + da * da + db * db));
    }
    out[i] = nearest;
}
