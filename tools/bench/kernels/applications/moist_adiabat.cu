// Physics: lifts a saturated air parcel through n pressure levels.
// bench: moist_adiabat type=f32 kind=math range=280..305 n=128

extern "C" __global__ void moist_adiabat(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float temperature = in[i], pressure = 1000, step = 700.0f / n, potential = 0;
    for (int level = 0; level < n; level++) {
        float vapour = 6.112 * exp(17.67 * (temperature - 273.15) / (temperature - 29.65));
        float mixing = 0.622f * vapour / (pressure - vapour);
        float lapse = (287 * temperature + 2.5e6f * mixing) / (1004 + 1.35e10f * mixing / (temperature * temperature));
        temperature -= lapse / pressure * step;
        pressure -= step;
        potential += temperature * pow(1000.0 / pressure, 0.286);
    }
    out[i] = potential / n;
}
