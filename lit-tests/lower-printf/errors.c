// RUN: not %clang -O2 -gline-tables-only -ffreestanding -Wno-incompatible-library-redeclaration -S -o /dev/null %s 2>&1 | FileCheck --implicit-check-not=error: --implicit-check-not=warning: %s
// RUN: not %clang -O0 -gline-tables-only -ffreestanding -Wno-incompatible-library-redeclaration -S -o /dev/null %s 2>&1 | FileCheck --implicit-check-not=error: --implicit-check-not=warning: %s

int printf(const char *, ...), fputs(const char *, void *), putchar(double);

__attribute__((nvptx_kernel)) void k(int n, double x, int *p, void *file) {
    // CHECK: errors.c:[[@LINE+3]]:5: warning: too few arguments: '%d' in the format "%d %d\n" needs argument 2, and the call has 1
    // CHECK-NEXT: in kernel k
    // CHECK-NEXT: help: pass one argument
    printf("%d %d\n", n);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%f' in the format "%f" needs a double, but argument 1 is a pointer
    printf("%f", p);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%d' {{.*}} needs an integer of 32 bits, but argument 1 is a double
    printf("%d", x);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%s' {{.*}} needs a pointer to a string, but argument 1 is an integer
    printf("%s", n);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%.*f' {{.*}} needs an integer of 32 bits, but argument 1 is a double
    printf("%.*f", x, x);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%y' {{.*}} is an unknown conversion
    printf("%y", n);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%' {{.*}} has no conversion letter
    printf("100%");
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%d' {{.*}} mixes numbered and unnumbered arguments
    printf("%1$d %d", n, n);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%9999999999' {{.*}} has a number that an int cannot hold
    printf("%9999999999d", n);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%v5d' {{.*}} is no vector conversion
    printf("%v5d", n);
    // CHECK: errors.c:[[@LINE+1]]:5: warning: '%v4hld' {{.*}} needs a vector of 4 integers of 32 bits
    printf("%v4hld", n);
    // CHECK: errors.c:[[@LINE+1]]:5: error: '%n' in the format "a%n" would crash on the device
    printf(n ? "a%n" : "%p", p);
    // CHECK: errors.c:[[@LINE+1]]:5: error: '%ls' {{.*}} prints wide characters
    printf("%ls", p);
    // CHECK: errors.c:[[@LINE+1]]:5: error: fputs writes to a stream that is not known to be stdout or stderr
    fputs("a", file);
    // CHECK: errors.c:[[@LINE+1]]:5: error: putchar is called as 'i32 (double)', which is not its type in C
    putchar(x);
}
