// A check after a loop leaves the loop's branch in the form that ptxas unrolls.
// RUN: %clang -O3 -S -o - %s | FileCheck %s

int printf(const char *, ...);

// CHECK: [[LOOP:\$L__BB[0-9_]+]]: {{.*}} Inner Loop Header
// CHECK-NOT: bra
// CHECK: setp.ne
// CHECK-NEXT: bra [[LOOP]];
// CHECK: st.local
// CHECK: vprintf
__attribute__((nvptx_kernel)) void k(float *out, float x, int n) {
    for (int step = 0; step < n; step++) x = x * x + 0.25f;
    if (x > 1) printf("%f\n", x);
    *out = x;
}
