// ptxas also takes registers for long constants, and for calls in code that is linked. Each of these kernels launches with
// 1,024 threads without the plugin, and still does.
// REQUIRES: since-llvm21
// RUN: %cuda -O3 -c -Xcuda-ptxas -v %s -o %t.cubin 2>&1 | FileCheck %s
// RUN: %cuda -O3 -fgpu-rdc -DLINKED -c -Xcuda-ptxas -v %s -o %t.cubin 2>&1 | FileCheck %s
// RUN: %cuda -O3 -fgpu-rdc -S %s -o - | FileCheck --check-prefix=PTX %s

// CHECK-NOT: Used {{(6[5-9]|[7-9][0-9]|[0-9]{3})}} registers
// CHECK: Used {{[0-9]+}} registers
// CHECK-NOT: Used {{(6[5-9]|[7-9][0-9]|[0-9]{3})}} registers

template <int N, class Real, class Math> __device__ void fold(Real *in, Real *out, int step, int end, Math math) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    Real kept[N], y = 0;
    for (int i = 0; i < N; i++) kept[i] = out[at + i * step];
    for (int j = at; j < end; j += step) {
        Real x = in[j];
        in[j] = y = math(x);
        for (int i = 0; i < N; i++) kept[i] = kept[i] * y + x;
    }
    for (int i = 0; i < N; i++) out[at + i * step] = kept[i] * y;
}

// PTX-LABEL: .entry constants_in_a_loop(
// PTX: .maxnreg 64
extern "C" __global__ void constants_in_a_loop(double *in, double *out, int step, int end) {
    fold<4>(in, out, step, end, [](double x) { return asin(x); });
}

// PTX-LABEL: .entry roomy(
// PTX-NOT: .maxnreg
extern "C" __global__ void roomy(double *p) { p[threadIdx.x] = exp(p[threadIdx.x]); }

#ifdef LINKED
extern "C" __global__ void cold_call(float *in, float *out, int step, int end) {
    fold<10>(in, out, step, end, [](float x) { return sinf(x); });
}
#else
// Its only rewrite is that its constants move to the bank.
// PTX-LABEL: .entry pooled(
extern "C" __global__ void pooled(double *in, double *out, double run, int step) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    double kept[11];
    for (int i = 0; i < 11; i++) kept[i] = out[at + i * step];
    double angle = in[at] = atan2(in[at], run);
    for (int i = 0; i < 11; i++) out[at + i * step] = kept[i] * angle;
}
#endif
