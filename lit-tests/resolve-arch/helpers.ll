; RUN: %opt -passes='nvptx-resolve-arch<sm=75>' -S %s | FileCheck %s --implicit-check-not=redux --implicit-check-not=@ampere

target triple = "nvptx64-nvidia-cuda"

@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"

declare i32 @__nvvm_reflect(ptr)

define internal i1 @at_least(i32 %wanted) noinline optnone {
  %slot = alloca i32
  store i32 %wanted, ptr %slot
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  %least = load i32, ptr %slot
  %is = icmp sge i32 %arch, %least
  ret i1 %is
}

define internal void @ampere(i32 %x) {
  %sum = call i32 asm sideeffect "redux.sync.add.s32 $0, $1, -1;", "=r,r"(i32 %x)
  call void @ampere(i32 %sum)
  ret void
}

; Each call to the helper has its own answer.
; CHECK-LABEL: @asks(
; CHECK-NOT: br i1
; CHECK: store i32 70
define ptx_kernel void @asks(ptr %out) {
  %volta = call i1 @at_least(i32 700)
  br i1 %volta, label %volta_on, label %end
volta_on:
  %is_ampere = call i1 @at_least(i32 800)
  br i1 %is_ampere, label %ampere_on, label %only_volta
ampere_on:
  call void @ampere(i32 1)
  ret void
only_volta:
  store i32 70, ptr %out
  ret void
end:
  ret void
}

; What it is told is no longer true for other modules' callers.
; CHECK-LABEL: define internal void @told(
; CHECK-NOT: br i1
define linkonce_odr void @told(i32 %arch) {
  %is = icmp sge i32 %arch, 800
  br i1 %is, label %new, label %old
new:
  call void @ampere(i32 2)
  ret void
old:
  ret void
}

; CHECK-LABEL: define void @exported(
; CHECK: br i1 %is
define void @exported(i32 %arch) {
  %is = icmp sge i32 %arch, 800
  br i1 %is, label %new, label %old
new:
  ret void
old:
  ret void
}

; CHECK-LABEL: @tells(
; CHECK: call void @exported(i32 0)
define ptx_kernel void @tells() {
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  call void @told(i32 %arch)
  call void @exported(i32 %arch)
  %is = icmp sge i32 %arch, 800
  %chosen = select i1 %is, ptr @ampere, ptr @exported
  call void %chosen(i32 0)
  ret void
}
