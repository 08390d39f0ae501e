// Before an LTO link, a module still prints without the plugin, and is repaired if the link has it.
// RUN: %clang -O2 -flto -S -emit-llvm -o %t.ll %s
// RUN: llc -mcpu=sm_90 -mattr=+ptx80 %t.ll -o %t.ptx
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: %opt -passes='internalize,lto<O2>' -internalize-public-api-list=k -S %t.ll | FileCheck --implicit-check-not=__nvptx %s

int printf(const char *, ...);

// CHECK: c"%llu\0A\00"
// CHECK: call i32 @vprintf
__attribute__((nvptx_kernel)) void k(unsigned long n) { printf("%zu\n", n); }
