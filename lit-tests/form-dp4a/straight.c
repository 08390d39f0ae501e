// RUN: %clang -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %clang -O2 -march=sm_60 -S -emit-llvm %s -o - | not grep "dp4a\."

typedef struct __attribute__((aligned(4))) { signed char x, y, z, w; } Signed;
typedef struct __attribute__((aligned(4))) { unsigned char x, y, z, w; } Unsigned;

// CHECK-LABEL: @aligned(
// CHECK-NOT: {{load i8|br }}
// CHECK: call i32 {{.*dp4a\.(s(32)?\.u|u(32)?\.s)}}
// CHECK-NEXT: ret
int aligned(Signed *p, Unsigned *q, int sum) {
  Signed a = *p;
  Unsigned b = *q;
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// CHECK-LABEL: @written_between(
// CHECK-NOT: dp4a
int written_between(Signed *a, Signed *b, char *other) {
  int sum = a->x * b->x + a->y * b->y;
  *other = 0;
  return sum + a->z * b->z + a->w * b->w;
}

// CHECK-LABEL: @scattered(
// CHECK-NOT: dp4a
int scattered(signed char *a, signed char *b) { return a[0] * b[0] + a[2] * b[2] + a[4] * b[4] + a[6] * b[6]; }

// CHECK-LABEL: @is_volatile(
// CHECK-NOT: dp4a
int is_volatile(volatile Signed *a) { return a->x * 3 + a->y * 5 + a->z * 7 + a->w * 9; }

// The products are cut to 16 signed bits, which changes them.
// CHECK-LABEL: @narrowed(
// CHECK-NOT: dp4a
// CHECK: ret i32
int narrowed(Unsigned *a, Unsigned *b) {
  return (short)(a->x * b->x) + (short)(a->y * b->y) + (short)(a->z * b->z) + (short)(a->w * b->w);
}
