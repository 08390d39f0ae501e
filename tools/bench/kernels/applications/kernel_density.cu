// Statistics: a Gaussian kernel density estimate from n samples.
// bench: kernel_density type=f64 kind=math range=-3..3 n=256

extern "C" __global__ void kernel_density(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double bandwidth = 1.06 * 1.7 * pow((double)n, -0.2), density = 0;
    for (int j = 0; j < n; j++) {
        double u = (in[i] - in[j]) / bandwidth;
        density += exp(-0.5 * u * u) / sqrt(2 * M_PI);
    }
    out[i] = density / (n * bandwidth);
}
