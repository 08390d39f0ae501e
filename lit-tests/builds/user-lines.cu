// Remarks and errors name the user's line and not a header's, once each however often the line is copied.
// RUN: %cuda -O2 -S -Rpass=nvptx-simplify-math %s -o /dev/null 2>&1 | FileCheck --implicit-check-not=remark: %s
// RUN: not %cuda --no-cuda-gpu-arch=sm_90 --cuda-gpu-arch=sm_75 -O2 -gline-tables-only -DNEWER -S %s -o /dev/null 2>&1 \
// RUN:   | FileCheck --check-prefix=ERROR --implicit-check-not=error: %s

__device__ double scaled(double x) {
    // CHECK: user-lines.cu:[[#@LINE+1]]:12: remark: log with its special cases
    return log(x);
}

extern "C" __global__ void first(double *p) {
    for (int i = 0; i < 3; i++) p[i] = scaled(p[i]);
}

extern "C" __global__ void second(double *p, unsigned *counts) {
    *p = scaled(*p);
#ifdef NEWER
    for (int i = 0; i < 3; i++)
        // ERROR: user-lines.cu:[[#@LINE+1]]:{{[0-9]+}}: error:
        asm volatile("redux.sync.add.u32 %0, %0, -1;" : "+r"(counts[i]));
#endif
}
