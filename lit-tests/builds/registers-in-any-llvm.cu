// Whether by a limit or by leaving its math alone, a kernel still launches with 1,024 threads.
// RUN: %cuda -O3 -c -Xcuda-ptxas -v %s -o %t.cubin 2>&1 | FileCheck %s

// CHECK: Used {{([1-5][0-9]|6[0-4])}} registers
extern "C" __global__ void k(const double *bodies, double *pull, int n) {
    double here[4], sum[5] = {};
    for (int axis = 0; axis < 4; axis++) here[axis] = bodies[axis * n + threadIdx.x];
#pragma nounroll
    for (int other = 0; other < n; other++) {
        double apart[4], square = 1e-9;
        for (int axis = 0; axis < 4; axis++) apart[axis] = bodies[axis * n + other] - here[axis];
        for (int axis = 0; axis < 4; axis++) square += apart[axis] * apart[axis];
        double distance = sqrt(square), strength = pow(distance, -1.5) + log(square);
        for (int axis = 0; axis < 4; axis++) sum[axis] += strength * apart[axis] / distance;
        sum[4] += 1 / distance;
    }
    for (int at = 0; at < 5; at++) pull[at * n + threadIdx.x] = sum[at];
}
