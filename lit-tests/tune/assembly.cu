// Assembly that declares a name outside braces can stand only once in a function, or ptxas refuses it.
// RUN: %cuda -O3 -nocudainc -nocudalib -S %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin

#define KERNEL extern "C" __attribute__((global)) void
#define CUBE(x) asm(".reg .u32 square; mul.lo.u32 square, %0, %0; mul.lo.u32 %0, square, %0;" : "+r"(x))
#define TEN(x) x x x x x x x x x x

// CHECK-LABEL: .entry counted(
// CHECK: .reg .u32 square
// CHECK-NOT: .reg .u32 square
KERNEL counted(unsigned *__restrict out, const unsigned *in, int n) {
    for (int i = 0; i < n; i++) {
        unsigned x = in[i];
        CUBE(x);
        out[i] = x;
    }
}

// CHECK-LABEL: .entry bounded(
// CHECK: again:
// CHECK-NOT: again:
KERNEL bounded(unsigned *out, int n) {
    for (int i = 0; i < (n & 7); i++)
        asm("again: shr.u32 %0, %0, 1; {.reg .pred p; setp.gt.u32 p, %0, 9; @p bra again;}" : "+r"(out[i]));
}

// CHECK-LABEL: .entry switched(
// CHECK: .reg .u32 square
// CHECK-NOT: .reg .u32 square
KERNEL switched(unsigned *out, unsigned *log, int n) {
    bool is_logged = __nvvm_read_ptx_sreg_ctaid_x() & 1;
    for (int i = 0; i < n; i++) {
        CUBE(out[i]);
        if (is_logged) log[i] = i;
    }
}

// CHECK-LABEL: .func _Z5large
__attribute__((device)) void large(volatile unsigned *p) {
    unsigned x = *p;
    CUBE(x);
    TEN(TEN(*p += x; *p ^= x; *p *= x; *p -= x; *p |= x; *p &= x;))
}

// CHECK-LABEL: .entry calling(
// CHECK-NOT: .reg .u32 square
KERNEL calling(unsigned *p) {
    large(p);
    large(p + 1);
}
