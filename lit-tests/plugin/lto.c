// Before a link nothing is lowered, folded or refused that another unit could define. After it, the rest is.
// RUN: %clang -O2 -flto -S -emit-llvm %s -o - 2>&1 | FileCheck --check-prefix=BEFORE %s
// RUN: %clang -O0 -flto -S -emit-llvm %s -o - 2>&1 | FileCheck --check-prefix=BEFORE %s
// RUN: %clang -O2 -flto=thin -c %s -o %t.bc
// RUN: llvm-dis %t.bc -o - | FileCheck --check-prefix=BEFORE %s
// RUN: not %opt -passes='lto<O2>' %t.bc -disable-output 2>&1 | FileCheck --check-prefix=REFUSED %s
// RUN: not %opt -passes='thinlto<O2>' %t.bc -disable-output 2>&1 | FileCheck --check-prefix=REFUSED %s
// RUN: %clang -O2 -flto=thin -c %s -DCLEAN -o %t.bc
// RUN: %opt -passes='lto<O0>' %t.bc | llc -mcpu=sm_90 -mattr=+ptx80 -o %t.ptx
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: %opt -passes='lto<O2>' %t.bc -S | FileCheck --check-prefix=AFTER --implicit-check-not=__nvptx_passes %s
// RUN: %opt -passes='thinlto<O2>' %t.bc -S | FileCheck --check-prefix=AFTER --implicit-check-not=__nvptx_passes %s

float erff(float);
unsigned long strlen(const char *);
int __dp4a_ss(int, int, int);
int system(const char *);

// BEFORE-NOT: warning
// BEFORE: call {{.*}}@erff(float {{.*}}1.0
// BEFORE: call {{.*}}@strlen(
// BEFORE: call {{.*}}@__dp4a_ss(
// BEFORE: call {{.*}}@system(
// REFUSED: error: system is host-only
// AFTER: store float 0x3FEAF767A0000000
// AFTER: {{idp4a|dp4a.s32}}
__attribute__((nvptx_kernel)) void k(float *out, int *count, const char *text) {
    *out = erff(1);
    *count = __dp4a_ss(strlen(text), *count, 0);
#ifndef CLEAN
    system(text);
#endif
}
