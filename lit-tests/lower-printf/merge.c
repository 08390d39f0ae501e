// RUN: %clang -O2 -S -emit-llvm -o - %s | FileCheck %s
// RUN: %clang -O0 -S -emit-llvm -o - %s | FileCheck --check-prefix=UNOPTIMISED %s
// UNOPTIMISED-LABEL: @adjacent(
// UNOPTIMISED-COUNT-3: call i32 @vprintf

int printf(const char *, ...), puts(const char *);

// CHECK: c"%d %f\0A5%%\0A\00"

// CHECK-LABEL: @adjacent(
// CHECK: call i32 @vprintf
// CHECK-NOT: call i32 @vprintf
void adjacent(int n, float *x) {
    printf("%d ", n);
    printf("%f\n", x[n] * 2);
    puts("5%");
}

// CHECK-LABEL: @observed(
// CHECK: alloca
// CHECK-NOT: alloca
// CHECK-COUNT-5: call i32 @vprintf
void observed(int n, int *out, volatile int *flag) {
    printf("a%d", n);
    *out = n;
    printf("b%d", n);
    __syncthreads();
    printf("c%d", n);
    n = *flag;
    printf("d%d", n);
    printf("e%d", __nvvm_read_ptx_sreg_clock());
}

// CHECK-LABEL: @within_the_limit(
// CHECK-COUNT-2: call i32 @vprintf
// CHECK-NOT: call i32 @vprintf
void within_the_limit(int n) {
#pragma unroll
    for (int at = 0; at < 32; at++) printf("%*d", n, at);
}

// A call that may print does not keep loads in the loop.
// CHECK-LABEL: @cold(
// CHECK: load float, ptr %{{.*}}
// CHECK: phi float
// CHECK-NOT: load float
// CHECK-LABEL: @last_words(
// CHECK: call i32 @vprintf
float cold(const float *scale, float x, int n) {
#pragma nounroll
    for (int step = 0; step < n; step++) {
        x *= *scale;
        if (x < 0) printf("%f\n", x);
    }
    return x;
}

void last_words(void) {
    printf("lost");
    __builtin_unreachable();
}
