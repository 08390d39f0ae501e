// Finance: Hagan's SABR implied volatility, averaged over n strikes.
// bench: sabr_smile type=f64 kind=math inputs=524288 n=32 tolerance=1e-10

extern "C" __global__ void sabr_smile(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double forward = 0.02 + 0.01 * in[2 * i], alpha = 0.02 + 0.04 * in[2 * i + 1];
    double beta = 0.6, rho = -0.3, nu = 0.4, expiry = 2, total = 0;
    for (int k = 0; k < n; k++) {
        double strike = 0.032 + 0.001 * k;
        double moneyness = log(forward / strike), scale = pow(forward * strike, (1 - beta) / 2);
        double z = nu / alpha * scale * moneyness;
        double chi = log((sqrt(1 - 2 * rho * z + z * z) + z - rho) / (1 - rho));
        double series = 1 + pow(1 - beta, 2) / 24 * pow(moneyness, 2) + pow(1 - beta, 4) / 1920 * pow(moneyness, 4);
        double drift = pow((1 - beta) * alpha / scale, 2) / 24 + rho * beta * nu * alpha / (4 * scale) +
                       (2 - 3 * rho * rho) * nu * nu / 24;
        total += alpha / (scale * series) * z / chi * (1 + drift * expiry);
    }
    out[i] = total / n;
}
