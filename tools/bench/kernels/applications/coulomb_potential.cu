// Chemistry: the electrostatic potential of n charges at a point.
// bench: coulomb_potential type=f64 kind=no-idiom inputs=1048576 n=256

extern "C" __global__ void coulomb_potential(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double x = in[4 * i], y = in[4 * i + 1], z = in[4 * i + 2] + 1.5, potential = 0;
    for (int j = 0; j < n; j++) {
        double dx = in[4 * j] - x, dy = in[4 * j + 1] - y, dz = in[4 * j + 2] - z;
        potential += in[4 * j + 3] / sqrt(dx * dx + dy * dy + dz * dz);
    }
    out[i] = potential;
}
