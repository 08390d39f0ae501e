// Physics: a black body's radiance, integrated over n wavelengths.
// bench: planck_radiance type=f64 kind=math range=2000..9000 n=128

extern "C" __global__ void planck_radiance(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    const double planck = 6.62607015e-34, light = 2.99792458e8, boltzmann = 1.380649e-23;
    double temperature = in[i], step = 3e-6 / n, radiance = 0;
    for (int k = 0; k < n; k++) {
        double wavelength = 2e-7 + (k + 0.5) * step;
        double photons = 1 / (exp(planck * light / (wavelength * boltzmann * temperature)) - 1);
        radiance += 2 * planck * light * light / pow(wavelength, 5) * photons * step;
    }
    out[i] = radiance;
}
