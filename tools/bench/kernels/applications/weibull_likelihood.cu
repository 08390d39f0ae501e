// Statistics: the log-likelihood of n lifetimes under one Weibull shape and scale.
// bench: weibull_likelihood type=f64 kind=math inputs=524288 range=0.5..3 n=128

extern "C" __global__ void weibull_likelihood(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double shape = in[2 * i], scale = in[2 * i + 1], likelihood = 0;
    for (int j = 0; j < n; j++)
        likelihood += log(shape / scale) + (shape - 1) * log(in[j] / scale) - pow(in[j] / scale, shape);
    out[i] = likelihood;
}
