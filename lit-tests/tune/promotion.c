// An array stays in registers through a loop with more accesses than LLVM's LICM looks at.
// RUN: %clang -O2 -S -emit-llvm -Rpass=nvptx-tune %s -o %t 2>&1 | FileCheck --check-prefix=REMARK %s
// RUN: FileCheck %s < %t

#define EIGHT(f, at) f(at) f(at + 1) f(at + 2) f(at + 3) f(at + 4) f(at + 5) f(at + 6) f(at + 7)
#define ADD(at) sums[(at) % 8] += in[i * 320 + at] * in[i * 320 + 160 + at];
#define FORTY(at) EIGHT(ADD, at) EIGHT(ADD, at + 8) EIGHT(ADD, at + 16) EIGHT(ADD, at + 24) EIGHT(ADD, at + 32)

// REMARK: an array stays in registers through a long loop
// CHECK: phi float
// CHECK-NOT: store
// CHECK: br {{.*}} !llvm.loop
__attribute__((nvptx_kernel)) void totals(float *out, const float *in, int n, int which) {
    float sums[8] = {};
    for (int i = 0; i < n; i++) {
        FORTY(0) FORTY(40) FORTY(80) FORTY(120)
    }
    *out = sums[which];
}
