// RUN: %clang -O0 -S -emit-llvm %s -o - -DVALUE=4242 | FileCheck %s
// RUN: not %clang -O0 -S -emit-llvm %s -o /dev/null -DVALUE='__nvvm_read_ptx_sreg_clock()' 2>&1 \
// RUN:   | FileCheck --check-prefix=REFUSED %s
// RUN: not %clang -O0 -S -emit-llvm %s -o /dev/null -DVALUE='(long)&local' 2>&1 | FileCheck --check-prefix=REFUSED %s

// CHECK: @seed = {{.*}} [8 x i8] c"\92\10\00\00\00\00\00\00", align 8
// CHECK-NOT: global_ctors
// REFUSED: error: {{.*}}constructor
long seed;

[[gnu::constructor]] static void set_seed() {
  int local = 0;
  seed = VALUE + local;
}
