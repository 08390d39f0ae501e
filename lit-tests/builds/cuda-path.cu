// --cuda-path is enough to find libdevice.
// RUN: env -u NVPTX_PASSES_LIBDEVICE %cuda -O2 -Werror -S %s -o - 2>&1 | FileCheck --implicit-check-not=warning %s

// CHECK: mul{{.*}}.f64 {{%[a-z0-9]+}}, [[X:%[a-z0-9]+]], [[X]];
// CHECK-NOT: call
extern "C" __global__ void k(double *p) { p[0] = pow(p[0], 2.0), p[1] = __builtin_tanh(p[1]); }
