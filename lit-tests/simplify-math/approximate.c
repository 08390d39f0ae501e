// RUN: %clang -O2 -ffast-math -S %s -o - | FileCheck %s
// RUN: %clang -O2 -ffast-math -fhonor-infinities -S %s -o - | FileCheck --check-prefix=INFINITE %s

float hypotf(float, float), jnf(int, float);

// CHECK-LABEL: exponential(
// CHECK: ex2.approx.ftz.f32 [[ROOT:%[a-z0-9]+]],
// CHECK-NEXT: mul{{.*}} [[ROOT]], [[ROOT]];
float exponential(float x) { return __builtin_expf(x); }

// CHECK-LABEL: may_be_subnormal(
// CHECK: lg2.approx.f32
float may_be_subnormal(float x) { return __builtin_logf(x); }

// CHECK-LABEL: never_subnormal(
// CHECK-DAG: lg2.approx.ftz.f32
// CHECK-DAG: sqrt.approx.ftz.f32
// CHECK-DAG: rcp.approx.ftz.f32
// CHECK: ret;
float never_subnormal(float x) { return __builtin_logf(x + 1) / (x + 2) + __builtin_sqrtf(x + 3); }

// CHECK-LABEL: tested(
// CHECK: lg2.approx.ftz.f32
void tested(float x, float *y) {
  if (x > 0.01f) *y = __builtin_logf(x);
}

// CHECK-LABEL: any_power(
// CHECK-NOT: {{bra|call}}
// CHECK: ret;
// INFINITE-LABEL: any_power(
// INFINITE: __nvptx_cold_pow
float any_power(float x, float y) { return __builtin_powf(x, y); }

// CHECK-LABEL: inverse_cube(
// CHECK: rsqrt.approx
// CHECK-NOT: approx
// CHECK: ret;
float inverse_cube(float x, float y) { return y / __builtin_powf(x, 1.5f); }

// CHECK-LABEL: quotient(
// CHECK: rcp.approx.ftz.f64
// CHECK-NOT: {{bra|div}}
// CHECK: ret;
// INFINITE-LABEL: quotient(
// INFINITE: div.rn.f64
double quotient(double x, double y) { return x / y; }

// CHECK-LABEL: inside_libdevice(
// CHECK-NOT: {{(sqrt|div|rcp).rn.f32}}
// CHECK: ret;
float inside_libdevice(float x, float y, int n) { return hypotf(x, y) + jnf(n, x); }
