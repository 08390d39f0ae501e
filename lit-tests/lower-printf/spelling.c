// RUN: %clang -O2 -Wno-format -S -emit-llvm -o - %s | FileCheck %s

int printf(const char *, ...);

// CHECK: c"%d %hu %x %lld %u %lli %lld %llu %d %.3f %f %%\00"
void lengths(int n, long big, double x) {
    printf("%w8d %w16u %w32x %w64d %wf8u %wf64i %qd %Zu %Id %.*f %.*f %5%", n, n, n, big, n, big, big, big, n, 3, x, -1, x);
}
