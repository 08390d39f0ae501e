; REQUIRES: since-llvm22
; What nvptx-legalize repairs is refused before it and accepted after it. Its neighbours that llc compiles are accepted.
; RUN: not %opt -passes='nvptx-verify-sm<sm=80;ptx=83>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: %opt -passes='nvptx-legalize<sm=80;ptx=83>,nvptx-verify-sm<sm=80;ptx=83>' %s | llc -mcpu=sm_80 -mattr=+ptx83 -o %t.ptx
; RUN: llvm-extract --rfunc=good %s | llc -mcpu=sm_80 -mattr=+ptx83 -o %t.ptx

target triple = "nvptx64-nvidia-cuda"

; CHECK: error: llvm.sdiv.fix.i32 is not supported by the back end
define i32 @signed(i32 %a, i32 %b) {
  %r = call i32 @llvm.sdiv.fix.i32(i32 %a, i32 %b, i32 16)
  ret i32 %r
}

; CHECK: error: llvm.sdiv.fix.sat.i8 is not supported by the back end
define i8 @signed_byte(i8 %a, i8 %b) {
  %r = call i8 @llvm.sdiv.fix.sat.i8(i8 %a, i8 %b, i32 3)
  ret i8 %r
}

; CHECK: error: llvm.udiv.fix.i64 is not supported by the back end
define i64 @unsigned(i64 %a, i64 %b) {
  %r = call i64 @llvm.udiv.fix.i64(i64 %a, i64 %b, i32 1)
  ret i64 %r
}

; CHECK: error: llvm.udiv.fix.sat.i48 is not supported by the back end
define i48 @no_room(i48 %a, i48 %b) {
  %r = call i48 @llvm.udiv.fix.sat.i48(i48 %a, i48 %b, i32 17)
  ret i48 %r
}

; CHECK: error: llvm.fshl.i72 is not supported by the back end
define i72 @odd(i72 %a, i72 %b) {
  %r = call i72 @llvm.fshl.i72(i72 %a, i72 %b, i72 %b)
  ret i72 %r
}

; CHECK: error: llvm.fshr.i192 is not supported by the back end
define i192 @wide(i192 %a, i192 %b) {
  %r = call i192 @llvm.fshr.i192(i192 %a, i192 %b, i192 %b)
  ret i192 %r
}

; CHECK: error: a store of a constant with 65536 elements is not supported by the back end
; CHECK: help: run nvptx-legalize
define void @huge(ptr %p) {
  store [128 x { i8, [511 x i8] }] zeroinitializer, ptr %p
  ret void
}

define void @good_store(ptr %p) {
  store [20000 x <4 x i8>] undef, ptr %p
  ret void
}

define i1 @good_bit(ptr %p) {
  %bit = load i1, ptr %p
  store i8 0, ptr %p
  ret i1 %bit
}

define i48 @good_room(i48 %a, i48 %b) {
  %r = call i48 @llvm.udiv.fix.sat.i48(i48 %a, i48 %b, i32 16)
  ret i48 %r
}

define i64 @good_divisor(i64 %a, i64 %b) {
  %r = call i64 @llvm.udiv.fix.i64(i64 %a, i64 3, i32 16)
  ret i64 %r
}

define i96 @good_width(i96 %a, i96 %b) {
  %r = call i96 @llvm.fshl.i96(i96 %a, i96 %b, i96 %b)
  ret i96 %r
}

define i72 @good_amount(i72 %a, i72 %b) {
  %r = call i72 @llvm.fshl.i72(i72 %a, i72 %b, i72 5)
  ret i72 %r
}

declare i32 @llvm.sdiv.fix.i32(i32, i32, i32)
declare i8 @llvm.sdiv.fix.sat.i8(i8, i8, i32)
declare i64 @llvm.udiv.fix.i64(i64, i64, i32)
declare i48 @llvm.udiv.fix.sat.i48(i48, i48, i32)
declare i72 @llvm.fshl.i72(i72, i72, i72)
declare i192 @llvm.fshr.i192(i192, i192, i192)
declare i96 @llvm.fshl.i96(i96, i96, i96)
