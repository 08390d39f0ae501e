// Physics: smoothed-particle density with a cubic spline, then pressure from Tait's equation.
// bench: sph_pressure type=f64 kind=math inputs=786432 n=128

extern "C" __global__ void sph_pressure(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    const double h = 0.6, rest_density = 1000;
    double density = 0;
    for (int j = 0; j < n; j++) {
        double dx = in[3 * j] - in[3 * i], dy = in[3 * j + 1] - in[3 * i + 1], dz = in[3 * j + 2] - in[3 * i + 2];
        double q = sqrt(dx * dx + dy * dy + dz * dz) / h, weight = 0;
        if (q < 1) weight = 1 - 1.5 * q * q + 0.75 * q * q * q;
        else if (q < 2) weight = 0.25 * pow(2 - q, 3);
        density += 2000.0 / n * weight / (M_PI * pow(h, 3));
    }
    out[i] = 3e5 * (pow(density / rest_density, 7) - 1);
}
