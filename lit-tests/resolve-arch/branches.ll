; RUN: %opt -passes='nvptx-resolve-arch<sm=60>' -S %s | FileCheck %s --check-prefixes=CHECK,OLD --implicit-check-not=reflect --implicit-check-not='call void @new'
; RUN: %opt -passes='nvptx-resolve-arch<sm=90a>' -S %s | FileCheck %s --check-prefixes=CHECK,NEW --implicit-check-not=reflect --implicit-check-not='call void @old'
; RUN: %opt -passes='nvptx-resolve-arch<sm=60>' -S < %s > %t.once
; RUN: %opt -passes='nvptx-resolve-arch<sm=60>,nvptx-resolve-arch<sm=60>' -S < %s | diff %t.once -

target triple = "nvptx64-nvidia-cuda"

@arch = private unnamed_addr constant [12 x i8] c"__CUDA_ARCH\00"
@unknown = private unnamed_addr constant [6 x i8] c"OTHER\00"

declare i32 @__nvvm_reflect(ptr)
declare i32 @llvm.nvvm.reflect(ptr)
declare void @old()
declare void @new()
declare void @either()

; CHECK-LABEL: @values(
; OLD: store i32 600
; NEW: store i32 900
; CHECK: store i32 0
define void @values(ptr %out) {
  %arch = call i32 @llvm.nvvm.reflect(ptr @arch)
  store i32 %arch, ptr %out
  %other = call i32 @__nvvm_reflect(ptr @unknown)
  store i32 %other, ptr %out
  ret void
}

; CHECK-LABEL: @switch(
; OLD: call void @old
; NEW: call void @new
define void @switch() {
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  %major = udiv i32 %arch, 100
  switch i32 %major, label %old [ i32 8, label %new
                                  i32 9, label %new ]
new:
  call void @new()
  ret void
old:
  call void @old()
  ret void
}

; A flag that is set under the guard and tested later, in a loop.
; CHECK-LABEL: @flag(
; OLD: call void @old
; NEW: call void @new
define void @flag(i1 %again) noinline optnone {
  %fast = alloca i8
  store i8 0, ptr %fast
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  %is = icmp sge i32 %arch, 800
  br i1 %is, label %set, label %loop
set:
  store i8 1, ptr %fast
  br label %loop
loop:
  %byte = load i8, ptr %fast
  %bit = trunc i8 %byte to i1
  br i1 %bit, label %new, label %old
new:
  call void @new()
  br label %next
old:
  call void @old()
  br label %next
next:
  br i1 %again, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @short_circuit(
; NEW: br i1 %both
; NEW: call void @new
define void @short_circuit(i1 %wanted) {
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  %is = icmp sge i32 %arch, 800
  %both = select i1 %wanted, i1 %is, i1 false
  br i1 %both, label %new, label %end
new:
  call void @new()
  br label %end
end:
  ret void
}

; The slot changes in the loop, so its first value settles nothing.
; CHECK-LABEL: @reassigned(
; CHECK: br i1 %is
; CHECK: call void @either
define void @reassigned() noinline optnone {
  %slot = alloca i32
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  store i32 %arch, ptr %slot
  br label %loop
loop:
  %value = load i32, ptr %slot
  %is = icmp sge i32 %value, 1000
  br i1 %is, label %end, label %step
step:
  %more = add i32 %value, 10
  store i32 %more, ptr %slot
  br label %loop
end:
  call void @either()
  ret void
}

; CHECK-LABEL: @escaped(
; CHECK: br i1 %is
define void @escaped(ptr %change) noinline optnone {
  %slot = alloca i32
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  store i32 %arch, ptr %slot
  call void %change(ptr %slot)
  %value = load i32, ptr %slot
  %is = icmp sge i32 %value, 800
  br i1 %is, label %a, label %b
a:
  ret void
b:
  ret void
}

; The guard closes one way into a loop that has two.
; CHECK-LABEL: @two_entries(
; CHECK-COUNT-2: call void @either
define void @two_entries(i1 %again) {
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  %is = icmp sge i32 %arch, 800
  br i1 %is, label %a, label %b
a:
  call void @either()
  br label %b
b:
  call void @either()
  br i1 %again, label %a, label %end
end:
  ret void
}
