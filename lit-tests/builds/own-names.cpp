// Outside OpenCL its names are the user's, and a C name that hides a builtin's signedness is refused.
// RUN: %clang -O2 -S %s -o - | FileCheck %s
// RUN: %clang -O2 -fno-ident -S %s -o - | FileCheck %s
// RUN: not %clang -O2 -DSIGNLESS -S %s -o /dev/null 2>&1 | FileCheck --check-prefix=SIGNLESS %s

float mix(float, float, float), mad(float, float, float), native_sin(float);
extern "C" void barrier(int);
extern "C" unsigned atomicMin(unsigned *, unsigned);

// CHECK-LABEL: .entry k(
// CHECK: _Z10native_sinf
// CHECK: _Z3madfff
// CHECK: barrier,
// SIGNLESS: error: atomicMin is declared by its C name, which does not say whether it is signed
extern "C" __attribute__((nvptx_kernel)) void k(float *p, unsigned *least) {
    p[0] = mad(native_sin(p[1]), p[2], p[3]);
    barrier(1);
#ifdef SIGNLESS
    atomicMin(least, 1u << 31);
#endif
}
