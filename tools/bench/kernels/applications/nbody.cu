// Physics: softened gravitational acceleration from n bodies.
// bench: nbody type=f32 kind=math threads=131072 inputs=524288 outputs=393216 n=1024

extern "C" __global__ void nbody(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[4 * i], y = in[4 * i + 1], z = in[4 * i + 2], ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
        float dx = in[4 * j] - x, dy = in[4 * j + 1] - y, dz = in[4 * j + 2] - z;
        float pull = in[4 * j + 3] / powf(dx * dx + dy * dy + dz * dz + 0.01f, 1.5f);
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    out[3 * i] = ax;
    out[3 * i + 1] = ay;
    out[3 * i + 2] = az;
}
