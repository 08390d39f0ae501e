// An annotated function is made to compile and is otherwise left alone, wherever it is inlined.
// RUN: %cuda -O2 -S -Rpass=nvptx-simplify-math %s -o %t.ptx 2>&1 | FileCheck --implicit-check-not=remark: %s
// RUN: FileCheck --check-prefix=PTX %s < %t.ptx

__attribute__((annotate("nvptx-no-optimize"))) __device__ double kept(double x) { return log(x) / 3; }

// PTX-LABEL: .entry caller(
// PTX: div.rn.f64
extern "C" __global__ void caller(double *p) {
    p[0] = kept(p[0]);
    // CHECK: no-optimize.cu:[[#@LINE+1]]:{{.*}} remark: exp with no branch
    p[1] = exp(p[1]);
}

// PTX-LABEL: .entry whole(
// PTX: div.rn.f32
extern "C" __attribute__((annotate("nvptx-no-optimize"))) __global__ void whole(float *p) { *p = sinf(*p) / 7; }
