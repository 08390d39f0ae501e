// llc would move each search's selects down to the guarded store, and all their inputs would wait in registers.
// The kernel launches with 1,024 threads without the plugin, and still does.
// REQUIRES: since-llvm21
// RUN: %cuda -O3 -c -Xcuda-ptxas -v -Rpass=nvptx-tune %s -o %t.cubin 2>&1 | FileCheck %s

// CHECK: remark: selects stay ahead of the branch that uses them
// CHECK: 0 bytes spill stores
// CHECK: Used {{[1-5][0-9]|6[0-4]}} registers

__device__ int nearest(const float *knots, float x) {
    int at = 255, left = 0, right = 511;
    float below = 0, above = 1;
    for (int step = 128; step; step /= 2) {
        float knot = knots[at];
        if (knot < x) left = at, below = knot, at += step;
        else right = at, above = knot, at -= step;
    }
    if (knots[at] < x) return x - knots[at] < above - x ? at : right;
    return knots[at] - x < x - below ? at : left;
}

extern "C" __global__ void snap(const float *table, const float *in, char *out, int count) {
    __shared__ float knots[512];
    knots[threadIdx.x % 512] = table[threadIdx.x % 512];
    __syncthreads();
    for (int first = 6 * threadIdx.x; first < count; first += 6 * blockDim.x) {
        int found[6];
        for (int i = 0; i < 6; i++) found[i] = nearest(knots, in[first + i]);
        for (int i = 0; i < 6; i++)
            if (first + i < count) out[first + i] = found[i];
    }
}
