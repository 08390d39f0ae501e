; RUN: %opt -passes='nvptx-legalize<sm=70>' -S %s -o %t.ll && FileCheck %s < %t.ll
; RUN: %opt -passes='nvptx-legalize<sm=70>,nvptx-legalize<sm=70>' -S %s | diff - %t.ll
; RUN: not %opt -passes='nvptx-legalize<sm=61>' -disable-output %s 2>&1 | FileCheck --check-prefix=OLD %s
; A heap of the module's own gets no realloc.
; RUN: sed 's/^declare \(ptr @malloc(i64)\)/define \1 { ret ptr null }/' %s | %opt -passes=nvptx-legalize -S \
; RUN:     | FileCheck --check-prefix=OWN %s
; Nor does a unit of OpenMP, whose link may bring one.
; RUN: sed '$a !llvm.module.flags = !{!0} !0 = !{i32 7, !"openmp-device", i32 51}' %s \
; RUN:     | %opt -passes=nvptx-legalize -S | FileCheck --check-prefix=OWN %s

target triple = "nvptx64-nvidia-cuda"

; OLD: a static with a run-time initialiser needs sm_70; the target is sm_61
; OLD: -fno-threadsafe-statics

; OWN: declare ptr @realloc(ptr, i64)

; CHECK-LABEL: define void @use(
; CHECK-NEXT: call ptr @malloc.recorded(i64 8)
; CHECK-NEXT: call ptr @realloc.supplied(
; CHECK-NEXT: call i32 @__cxa_guard_acquire.supplied(
; CHECK-NEXT: call float @toupper(float
define void @use(ptr %guard) {
  %block = call ptr @malloc(i64 8)
  call ptr @realloc(ptr %block, i64 9)
  call i32 @__cxa_guard_acquire(ptr %guard)
  call float @toupper(float 1.0)
  ret void
}

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare i32 @__cxa_guard_acquire(ptr)
declare float @toupper(float)
