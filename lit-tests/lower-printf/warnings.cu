// Each warning comes once, however often its call is inlined, and not again from a second run.
// RUN: %cuda -O2 -gline-tables-only -S -emit-llvm -o %t.ll %s 2>&1 | FileCheck --implicit-check-not=warning: %s
// RUN: %cuda -O0 -gline-tables-only -S -emit-llvm -o %t.O0.ll %s 2>&1 | FileCheck --implicit-check-not=warning: %s
// RUN: %opt -passes=nvptx-lower-printf -S %t.ll -o %t.again.ll 2>&1 | count 0
// RUN: opt -S %t.ll | diff - %t.again.ll

// The host's switches silence them, and a build that allows no warnings still works.
// RUN: %cuda -O2 -S -o /dev/null %s -Wno-pass-failed 2>&1 | count 0
// RUN: %cuda -O2 -S -o /dev/null %s -Wno-format 2>&1 | count 0
// RUN: %cuda -O2 -S -o /dev/null %s -w 2>&1 | count 0
// RUN: %cuda -O2 -S -o /dev/null %s -Werror 2>&1 | count 0

#pragma clang diagnostic ignored "-Wformat"

#define EIGHT(x) x, x, x, x, x, x, x, x

__device__ inline int report(size_t n) {
    // CHECK: warnings.cu:[[@LINE+1]]:5: warning: '%d' in the format "%d\n" needs an integer of 32 bits, but argument 1 is an integer of 64 bits; it is converted
    printf("%d\n", n);
    // CHECK: warnings.cu:[[@LINE+1]]:5: warning: argument 2 is unused by the format "%zu"
    printf("%zu", n, 1.5);
    // CHECK: warnings.cu:[[@LINE+1]]:5: warning: a % in the format "50%\n" starts no conversion
    printf("50%\n");
    // CHECK: warnings.cu:[[@LINE+1]]:5: warning: {{.*}} takes 33 arguments {{.*}} other threads' output may come between
    printf("%*d%*d%*d%*d%*d%*d%*d%*d%*d%*d%*d%*d%*d%*d%*d%*d%d", EIGHT(1), EIGHT(1), EIGHT(1), EIGHT(1), 1);
    // CHECK: warnings.cu:[[@LINE+1]]:12: warning: the return value of printf is used
    return printf("done");
}

__global__ void first(size_t n, int *out) { *out = report(n) + report(n + 1); }
__global__ void second(size_t n, int *out) { *out = report(n); }
