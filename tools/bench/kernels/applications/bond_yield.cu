// Finance: a bond's yield to maturity by Newton's method, with n half-yearly coupons.
// bench: bond_yield type=f64 kind=math inputs=524288 n=20

extern "C" __global__ void bond_yield(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double price = 85 + 30 * in[2 * i], coupon = 1 + 3 * in[2 * i + 1], yield = 0.05;
    for (int step = 0; step < 5; step++) {
        double value = 0, slope = 0;
        for (int k = 1; k <= n; k++) {
            double t = 0.5 * k;
            double present = (k == n ? coupon + 100 : coupon) / pow(1 + yield, t);
            value += present;
            slope -= t * present / (1 + yield);
        }
        yield -= (value - price) / slope;
    }
    out[i] = yield;
}
