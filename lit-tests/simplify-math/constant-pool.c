// RUN: %clang -O2 -S %s -o - -mllvm -nvptx-passes=whole-program | FileCheck %s
// RUN: %clang -O2 -S %s -o - -mllvm -nvptx-passes=whole-program -march=sm_80 | FileCheck --check-prefix=NONE %s

// Units that are linked share the bank, so only CUDA with no separate compilation is known to have room.
// RUN: %clang -O2 -S %s -o - | FileCheck --check-prefix=NONE %s
// RUN: %cuda -O2 -S -x cuda -nocudainc %s -o - | FileCheck %s
// RUN: %cuda -O2 -S -x cuda -nocudainc %s -o - -fgpu-rdc | FileCheck --check-prefix=NONE %s
// NONE-NOT: .const

#ifdef __CUDA__
#pragma clang force_cuda_host_device begin
extern "C" double few(double), many(double);
#endif

// CHECK: .const .align 8 .b8 __nvptx_constants[

// CHECK-LABEL: few(
// CHECK-NOT: ld.const
// CHECK: ret;
double few(double x) { return x * 0.1 + 0.3; }

// CHECK-LABEL: many(
// CHECK: ld.const
double many(double x) { return __builtin_exp(x); }

#ifdef __CUDA__
#pragma clang force_cuda_host_device end
#endif
