// One flag is enough at every level, and ptxas takes the result.
// DEFINE: %{check} = -S %s -o %t.ptx && FileCheck %s < %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: %clang -O0 %{check}
// RUN: %clang -O0 -g %{check}
// RUN: %clang -O1 %{check}
// RUN: %clang -O2 -ffreestanding %{check}
// RUN: %clang -O3 -gline-tables-only %{check}
// RUN: %clang -Os -fmath-errno %{check}
// CHECK-NOT: .extern .func {{.*}} {{(printf|sin|cbrtf|__nv_.*)$}}

// Each pass has a switch.
// RUN: %clang -O2 -ffreestanding -S -emit-llvm %s -o - -mllvm -nvptx-passes='no-lower-printf;no-link-libdevice' \
// RUN:   | FileCheck --check-prefix=OFF %s
// OFF-DAG: call {{.*}} @printf(
// OFF-DAG: call {{.*}} @__nv_cbrtf(
// RUN: %clang -O2 -S -emit-llvm %s -o - -mllvm -nvptx-passes=no-remap-libm -ffreestanding | FileCheck --check-prefix=LIBM %s
// LIBM: call {{.*}} @cbrtf(

// RUN: %clang -O2 -S %s -o %t.ptx -Rpass=nvptx 2>&1 | FileCheck --check-prefix=REMARK %s
// REMARK: levels.c:[[#@LINE+7]]:{{.*}} remark: {{.*}} [-Rpass=nvptx-remap-libm]

int printf(const char *, ...);
double sin(double);
float cbrtf(float);

__attribute__((nvptx_kernel)) void k(double x, float y) {
  printf("%f %f\n", sin(x), cbrtf(y));
}
