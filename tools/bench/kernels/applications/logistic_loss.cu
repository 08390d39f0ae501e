// Machine learning: the logistic loss of one pair of weights on n examples.
// bench: logistic_loss type=f64 kind=no-idiom inputs=524288 range=-2..2 n=256

extern "C" __global__ void logistic_loss(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double weight = in[2 * i], bias = in[2 * i + 1], loss = 0;
    for (int j = 0; j < n; j++) {
        double p = 1 / (1 + exp(-(weight * in[2 * j] + bias)));
        loss -= log(in[2 * j + 1] > 0 ? p : 1 - p);
    }
    out[i] = loss;
}
