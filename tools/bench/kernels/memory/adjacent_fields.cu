// Records whose types promise no more alignment than their fields have.

// bench: kind=access type=f32 range=-1..1 threads=1048576

struct Quaternion {
    float w, x, y, z;
};

// Multiplies neighbouring quaternions.
// bench: quaternion_products inputs=8388608 outputs=4194304
extern "C" __global__ void quaternion_products(const Quaternion *in, Quaternion *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Quaternion p = in[2 * i], q = in[2 * i + 1];
    out[i] = {p.w * q.w - p.x * q.x - p.y * q.y - p.z * q.z, p.w * q.x + p.x * q.w + p.y * q.z - p.z * q.y,
              p.w * q.y - p.x * q.z + p.y * q.w + p.z * q.x, p.w * q.z + p.x * q.y - p.y * q.x + p.z * q.w};
}

// Writes the eight corners of each thread's cell.
// bench: cell_corners outputs=8388608
extern "C" __global__ void cell_corners(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float centre = in[i];
    for (int k = 0; k < 8; k++) out[8 * i + k] = centre + 0.125f * k;
}
