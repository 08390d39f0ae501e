// The function that main.cu's kernel calls.

__device__ double sample(double t) { return exp(-pow(t, 2.0) / 4) * sin(3 * t); }
