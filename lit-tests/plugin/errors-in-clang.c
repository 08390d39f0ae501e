// clang shows every error at its place in the source, and does not go on to crash in the back end.
// RUN: not %clang -O1 -gline-tables-only -ffreestanding -S %s -o %t.ptx 2>&1 | FileCheck %s --implicit-check-not=fatal
// RUN: %clang -O0 -gline-tables-only -ffreestanding -S -emit-llvm -Xclang -disable-llvm-passes %s -o %t.ll
// RUN: not %opt -passes=nvptx-remap-libm -disable-output %t.ll 2>&1 | FileCheck %s

int sin(int);
int cosf(int);

static int wave(int x) {
  // CHECK-DAG: errors-in-clang.c:[[#@LINE+3]]:10: {{.*}}sin is called as 'i32 (i32)', but its type is 'double (double)'
  // CHECK-DAG: in wave, called from kernel k at {{.*}}errors-in-clang.c:[[#@LINE+6]]
  // CHECK-DAG: help: declare it as <math.h> does
  return sin(x);
}

__attribute__((nvptx_kernel)) void k(int *p) {
  p[0] = wave(p[0]);
  // CHECK-DAG: errors-in-clang.c:[[#@LINE+1]]:10: {{.*}}cosf is called as
  p[1] = cosf(p[1]);
}
