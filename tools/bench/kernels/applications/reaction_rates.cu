// Chemistry: a chain of three reactions with modified Arrhenius rates that heat their vessel.
// bench: reaction_rates type=f64 kind=math range=900..1400 n=64

extern "C" __global__ void reaction_rates(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    const double gas = 8.314462, dt = 1e-6;
    double temperature = in[i], a = 1, b = 0, c = 0;
    for (int step = 0; step < n; step++) {
        double k1 = 3.5e4 * pow(temperature, 0.7) * exp(-71000 / (gas * temperature));
        double k2 = 0.05 * pow(temperature, 2.67) * exp(-76300 / (gas * temperature));
        double k3 = 2.2e6 * exp(-62000 / (gas * temperature));
        double r1 = k1 * a * dt, r2 = k2 * b * dt, r3 = k3 * c * c * dt;
        a -= r1;
        b += r1 - r2;
        c += r2 - r3;
        temperature += 120 * r1 + 60 * r2 + 30 * r3;
    }
    out[i] = temperature - in[i];
}
