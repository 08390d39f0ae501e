// In CUDA mode clang has linked libdevice before the plugin runs.
// RUN: %cuda -O3 -S %s -o - | FileCheck %s

// CHECK-LABEL: .entry square(
// CHECK: ld.global
// CHECK-NEXT: mul.{{(rn.)?}}f64
// CHECK-NEXT: st.global
extern "C" __global__ void square(double *p) { *p = pow(*p, 2.0); }

// CHECK-LABEL: .entry root(
// CHECK: sqrt.rn.f32
extern "C" __global__ void root(float *p) { *p = sqrtf(*p); }
