// RUN: %clang -O2 -S -emit-llvm %s -o %t.ll -mllvm -nvptx-passes=no-link-libdevice
// RUN: FileCheck %s --check-prefix=UNUSED < %t.ll
// RUN: FileCheck %s --check-prefix=LOG < %t.ll
// RUN: FileCheck %s --check-prefix=POW < %t.ll

// A logarithm that is thrown away passes its test.
// UNUSED-LABEL: @unused(
// UNUSED: [[USED:%[0-9a-z.]+]] = freeze i1
// UNUSED: select i1 [[USED]], i1 {{.*}}, i1 true
// UNUSED: @__nvptx_cold_log
double unused(double x, double y) {
  double logarithm = __builtin_log(x);
  return y > 0 ? logarithm : 0;
}

// Special values leave before the library is called.
// LOG-LABEL: define internal {{.*}} @__nvptx_cold_log_double(
// LOG: br i1
// LOG: @__nv_log(

// POW-LABEL: define internal {{.*}} @__nvptx_cold_pow_double(
// POW: @llvm.trunc
// POW: br i1
// POW: @__nv_pow(
double power(double x, double y) { return __builtin_pow(x, y); }
