// Finance: the value of a strip of European calls with n maturities.
// bench: black_scholes type=f64 kind=math inputs=786432 n=64

__device__ double normal_cdf(double d) {
    double k = 1.0 / (1.0 + 0.2316419 * fabs(d));
    double series = 0.31938153 * k - 0.356563782 * pow(k, 2) + 1.781477937 * pow(k, 3) - 1.821255978 * pow(k, 4) +
                    1.330274429 * pow(k, 5);
    double tail = exp(-0.5 * d * d) / sqrt(2.0 * M_PI) * series;
    return d > 0 ? 1.0 - tail : tail;
}

extern "C" __global__ void black_scholes(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double spot = 50 + 100 * in[3 * i], strike = 50 + 100 * in[3 * i + 1], sigma = 0.1 + 0.4 * in[3 * i + 2];
    double rate = 0.03, total = 0;
    for (int month = 1; month <= n; month++) {
        double t = month / 12.0;
        double d1 = (log(spot / strike) + (rate + 0.5 * sigma * sigma) * t) / (sigma * sqrt(t));
        double d2 = d1 - sigma * sqrt(t);
        total += spot * normal_cdf(d1) - strike * exp(-rate * t) * normal_cdf(d2);
    }
    out[i] = total;
}
