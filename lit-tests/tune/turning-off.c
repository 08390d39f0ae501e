// What turns the pass off, and what must not change its output.
// DEFINE: %{remarks} = %clang -S -Rpass=nvptx-tune %s -o /dev/null
// DEFINE: %{silent} = 2>&1 | count 0
// RUN: %{remarks} -O2 2>&1 | FileCheck --check-prefixes=CHECK,GROWS %s
// RUN: %{remarks} -O2 --target=nvptx-nvidia-cuda 2>&1 | FileCheck --check-prefixes=CHECK,GROWS %s
// RUN: %{remarks} -Os 2>&1 | FileCheck --implicit-check-not="at once" --implicit-check-not="gets a copy" %s
// RUN: %{remarks} -O2 -fno-unroll-loops 2>&1 | FileCheck --implicit-check-not="at once" %s
// RUN: %{remarks} -O0 %{silent}
// RUN: %{remarks} -O2 -mllvm -nvptx-passes=no-tune %{silent}
// RUN: %{remarks} -O2 -DMARK=optnone %{silent}
// RUN: %{remarks} -O2 '-DMARK=annotate("nvptx-no-optimize")' %{silent}

// DEFINE: %{code} = -S -emit-llvm %s -o - | opt -strip-debug -passes=strip -S | grep '^  ' | sed 's/, !.*//; s/ #[0-9]*//'
// RUN: %clang -O2 %{code} > %t.plain
// RUN: %clang -O2 -g %{code} | diff %t.plain -

#ifndef MARK
#define MARK
#endif
#define KERNEL __attribute__((nvptx_kernel, MARK)) void
#define LANE __nvvm_read_ptx_sreg_tid_x()

typedef struct {
    _Alignas(16) int words[40];
} Record;

// CHECK-DAG: memory is copied or filled 16 bytes at a time
KERNEL copy(Record *restrict out, const Record *in) { out[LANE] = in[LANE]; }

// CHECK-DAG: becomes a population count
KERNEL count(unsigned *p) {
    int bits = 0;
    for (unsigned x = p[LANE]; x; x &= x - 1) bits++;
    p[LANE] = bits;
}

// GROWS-DAG: trips at once
// GROWS-DAG: the loop gets a copy
KERNEL strided(float *restrict out, const float *in, int n, int step, int is_cleared) {
    for (int i = LANE; i < n; i += step) {
        out[i] = in[i] * 3;
        if (is_cleared) out[i + n] = 0;
    }
}

#define EACH(f) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) f(16)
#define TOUCH(t) if (i + 256 * t < n) p[t] = 0;

// CHECK-DAG: computed again after a loop
KERNEL guarded(volatile int *p, int n) {
    int i = LANE;
    EACH(TOUCH)
    while (*p) {}
    EACH(TOUCH)
}
