// Physics: n steps of the Lorenz system by the midpoint method.
// bench: lorenz type=f64 kind=no-idiom range=1..10 n=512

__device__ double3 velocity(double3 p) {
    return make_double3(10 * (p.y - p.x), p.x * (28 - p.z) - p.y, p.x * p.y - 8.0 / 3 * p.z);
}

__device__ double3 advance(double3 p, double3 v, double dt) {
    return make_double3(p.x + dt * v.x, p.y + dt * v.y, p.z + dt * v.z);
}

extern "C" __global__ void lorenz(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double3 p = make_double3(in[i], 1, 1);
    for (int step = 0; step < n; step++) p = advance(p, velocity(advance(p, velocity(p), 0.001)), 0.002);
    out[i] = p.z;
}
