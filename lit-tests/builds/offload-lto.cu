// clang gives the device's link no plugin, so a unit is lowered in full before it. A link with the plugin adds nothing.
// RUN: %cuda -O2 -fgpu-rdc --offload-new-driver -foffload-lto -Werror -c -emit-llvm %s -o %t.bc
// RUN: opt -passes='lto<O2>' %t.bc | llc -mcpu=sm_90 -mattr=+ptx80 | FileCheck --implicit-check-not='{{fence|membar|roundf|pow}}' %s
// RUN: %opt -passes='lto<O2>' %t.bc | llc -mcpu=sm_90 -mattr=+ptx80 | FileCheck --implicit-check-not='{{fence|membar|roundf|pow}}' %s

// "%llu\n"
// CHECK: = {37, 108, 108, 117, 10
// CHECK-DAG: sqrt.rn.f32
// CHECK-DAG: mul{{.*}}.f64
// CHECK-DAG: atom{{.*}}.add.{{[su]}}32
extern "C" __global__ void k(float *f, double *d, int *count, size_t n) {
    f[0] = __builtin_roundf(f[0]) + sqrtf(f[1]);
    d[0] = pow(d[0], 2.0);
    count[1] = atomicAdd(count, 1);
    printf("%zu\n", n);
}
