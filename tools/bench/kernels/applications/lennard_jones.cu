// Chemistry: Lennard-Jones and screened Coulomb energy of a probe beside n atoms.
// bench: lennard_jones type=f64 kind=math inputs=1048576 range=0..10 n=128

extern "C" __global__ void lennard_jones(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    const double sigma = 3.4, epsilon = 0.238, kappa = 0.3;
    double x = in[4 * i] + 13, y = in[4 * i + 1], z = in[4 * i + 2], energy = 0;
    for (int j = 0; j < n; j++) {
        double dx = in[4 * j] - x, dy = in[4 * j + 1] - y, dz = in[4 * j + 2] - z;
        double r = sqrt(dx * dx + dy * dy + dz * dz), charge = 0.1 * in[4 * j + 3] - 0.5;
        energy += 4 * epsilon * (pow(sigma / r, 12.0) - pow(sigma / r, 6.0)) + 332 * charge * exp(-kappa * r) / r;
    }
    out[i] = energy;
}
