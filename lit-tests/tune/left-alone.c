// A function that is to be left alone is not tuned in the callers that it is inlined into.
// RUN: %clang -O2 -S -Rpass=nvptx-tune %s -o /dev/null -DMARK= 2>&1 | FileCheck %s
// RUN: %clang -O2 -S -Rpass=nvptx-tune %s -o /dev/null '-DMARK=annotate("nvptx-no-optimize")' 2>&1 | count 0

// CHECK: the loop is unrolled by 4
__attribute__((MARK)) static float sum(const float *in, int n) {
    float total = 0;
    for (int i = 0; i < n; i++) total += in[i];
    return total;
}

static float twice(const float *in, int n) { return 2 * sum(in, n); }

__attribute__((nvptx_kernel)) void kernel(float *out, const float *in, int n) { *out = twice(in, n); }
