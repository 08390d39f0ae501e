// Physics: one step of heat diffusion on a periodic grid, n cells wide.
// bench: heat_stencil type=f64 kind=memory threads=8388608 n=4096

extern "C" __global__ void heat_stencil(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int cells = gridDim.x * blockDim.x, x = i % n;
    double left = in[x == 0 ? i + n - 1 : i - 1], right = in[x == n - 1 ? i - n + 1 : i + 1];
    double up = in[i < n ? i + cells - n : i - n], down = in[i + n >= cells ? x : i + n];
    out[i] = in[i] + 0.2 * (left + right + up + down - 4 * in[i]);
}
