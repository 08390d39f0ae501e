// The header's video instructions become bit logic.
// REQUIRES: since-llvm21
// RUN: %cuda -O2 -S -Rpass=nvptx-tune %s -o %t 2>&1 | FileCheck --check-prefix=REMARK %s
// RUN: FileCheck %s < %t

// REMARK: __vadd4 becomes bit logic
// CHECK-LABEL: .entry packed(
// CHECK-NOT: vadd4
extern "C" __global__ void packed(unsigned *p) { p[0] = __vadd4(p[1], p[2]); }

// CHECK-LABEL: .entry own_assembly(
// CHECK: vadd4
extern "C" __global__ void own_assembly(unsigned *p) { asm("vadd4.u32.u32.u32 %0, %0, %0, %0;" : "+r"(*p)); }

// CHECK-LABEL: .entry opted_out(
// CHECK: vadd4
extern "C" __global__ __attribute__((annotate("nvptx-no-optimize"))) void opted_out(unsigned *p) {
    p[0] = __vadd4(p[1], p[2]);
}
