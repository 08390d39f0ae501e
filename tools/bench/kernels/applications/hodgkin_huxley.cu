// Biophysics: n time steps of a Hodgkin-Huxley neuron below its threshold.
// bench: hodgkin_huxley type=f64 kind=math range=0..2 n=128

extern "C" __global__ void hodgkin_huxley(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double v = -65, m = 0.053, h = 0.596, k = 0.318, dt = 0.02;
    for (int step = 0; step < n; step++) {
        m += dt * (0.1 * (v + 40) / (1 - exp(-(v + 40) / 10)) * (1 - m) - 4 * exp(-(v + 65) / 18) * m);
        h += dt * (0.07 * exp(-(v + 65) / 20) * (1 - h) - h / (1 + exp(-(v + 35) / 10)));
        k += dt * (0.01 * (v + 55) / (1 - exp(-(v + 55) / 10)) * (1 - k) - 0.125 * exp(-(v + 65) / 80) * k);
        v += dt * (in[i] - 120 * pow(m, 3) * h * (v - 50) - 36 * pow(k, 4) * (v + 77) - 0.3 * (v + 54.4));
    }
    out[i] = v;
}
