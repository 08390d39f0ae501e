// Physics: positions along an orbit, from Kepler's equation by Newton's method.
// bench: kepler_orbit type=f64 kind=math inputs=524288 outputs=524288 n=32

extern "C" __global__ void kepler_orbit(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double axis = 0.5 + 4 * in[2 * i], eccentricity = 0.6 * in[2 * i + 1], x = 0, y = 0;
    for (int k = 0; k < n; k++) {
        double mean_anomaly = fmod(2 * M_PI / pow(axis, 1.5) * 0.37 * k, 2 * M_PI), anomaly = mean_anomaly;
        for (int step = 0; step < 5; step++)
            anomaly -= (anomaly - eccentricity * sin(anomaly) - mean_anomaly) / (1 - eccentricity * cos(anomaly));
        x += axis * (cos(anomaly) - eccentricity);
        y += axis * sqrt(1 - eccentricity * eccentricity) * sin(anomaly);
    }
    out[2 * i] = x / n;
    out[2 * i + 1] = y / n;
}
