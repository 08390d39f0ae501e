// Statistics: the mean great-circle distance from a place to n others.
// bench: haversine type=f64 kind=math inputs=524288 range=-70..70 n=128

extern "C" __global__ void haversine(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double latitude = in[2 * i] * M_PI / 180, longitude = in[2 * i + 1] * M_PI / 180, total = 0;
    for (int j = 0; j < n; j++) {
        double other_latitude = in[2 * j] * M_PI / 180, other_longitude = in[2 * j + 1] * M_PI / 180;
        double a = pow(sin((other_latitude - latitude) / 2), 2) +
                   cos(latitude) * cos(other_latitude) * pow(sin((other_longitude - longitude) / 2), 2);
        total += 2 * 6371 * asin(sqrt(a));
    }
    out[i] = total / n;
}
