// OpenMP's device code builds in silence and gets the plugin's math. Its runtime comes with a later link.
// RUN: clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -fpass-plugin=%plugin -Werror -O2 \
// RUN:   -S -emit-llvm %s -o - 2>&1 | FileCheck --implicit-check-not=warning --implicit-check-not='{{call.*(pow|cbrt)}}' %s

double pow(double, double), cbrt(double);

// CHECK: call {{.*}}@__kmpc_target_init
// CHECK: fmul {{.*}}double [[X:%[0-9a-z.]+]], [[X]]
void f(double *p, int n) {
#pragma omp target teams distribute parallel for map(p[:n])
    for (int i = 0; i < n; i++) p[i] = cbrt(pow(p[i], 2.0));
}
