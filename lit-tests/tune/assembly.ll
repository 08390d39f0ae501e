; Assembly in a loop stops being convergent only if it depends on nothing but its operands.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s 2> %t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s < %t

target triple = "nvptx64-nvidia-cuda"

; REMARK-COUNT-4: the assembly involves no other thread
; REMARK-NOT: the assembly
; CHECK-LABEL: @freed(
; CHECK: loop:
; CHECK-NOT: #
; CHECK: ret
define void @freed(i16 %h, i32 %x, i1 %again) {
  br label %loop
loop:
  call float asm "{  cvt.f32.f16 $0, $1;}\0A", "=f,h"(i16 %h) convergent
  call float asm "{.reg .f16 low,high; mov.b32 {low,high},$1; cvt.f32.f16 $0, low;}", "=f,r"(i32 %x) convergent
  call i32 asm "{.reg .b32 %t<2>; and.b32 %t1, ${1}, 0xffU; mov.b32 $0, %t1;}", "=r,r"(i32 %x) convergent
  call i32 asm "mov.u32 $0, %laneid;", "=r"() convergent
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @kept(
; CHECK: loop:
; CHECK-NEXT: shfl{{.*}} [[CONVERGENT:#[0-9]+]]
; CHECK-NEXT: sideeffect{{.*}} [[CONVERGENT]]
; CHECK-NEXT: add.cc{{.*}} [[CONVERGENT]]
; CHECK-NEXT: %clock{{.*}} [[CONVERGENT]]
; CHECK-NEXT: set_elsewhere{{.*}} [[CONVERGENT]]
; CHECK-NEXT: set_elsewhere{{.*}} [[CONVERGENT]]
; CHECK-NEXT: unscoped{{.*}} [[CONVERGENT]]
; CHECK: attributes [[CONVERGENT]] = { convergent }
define void @kept(i32 %x, i1 %again) {
  br label %loop
loop:
  call i32 asm "shfl.sync.idx.b32 $0, $1, 0, 31, -1;", "=r,r"(i32 %x) convergent
  call i32 asm sideeffect "mov.b32 $0, $1;", "=r,r"(i32 %x) convergent
  call i32 asm "add.cc.u32 $0, $1, $1;", "=r,r"(i32 %x) convergent
  call i32 asm "mov.u32 $0, %clock;", "=r"() convergent
  call i32 asm "selp.u32 $0, 1, 0, set_elsewhere;", "=r"() convergent
  call i32 asm "@set_elsewhere mov.u32 $0, 1;", "=r,0"(i32 %x) convergent
  call i32 asm ".reg .u32 unscoped; mov.u32 unscoped, $1; mov.u32 $0, unscoped;", "=r,r"(i32 %x) convergent
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
