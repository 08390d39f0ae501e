; llc stops on each of these as it stands.
; RUN: %opt -passes='nvptx-legalize<sm=120>' -S %s | tee %t.ll | FileCheck %s
; RUN: llc -mcpu=sm_120 %t.ll -o /dev/null
; RUN: %opt -passes='nvptx-legalize<sm=52>' %s | llc -mcpu=sm_52 -o /dev/null

target triple = "nvptx64-nvidia-cuda"

; llc gives this one an empty list of values, which ptxas refuses.
; CHECK: @empty = global [0 x i8] zeroinitializer
@empty = global { [0 x half], {} } { [0 x half] [], {} {} }

; CHECK-LABEL: @bits(
; CHECK: [[LOW:%.*]] = and <2 x i32> %pair, {{splat \(i32 1\)|<i32 1, i32 1>}}
; CHECK: icmp ne <2 x i32> [[LOW]], zeroinitializer
define void @bits(ptr %p) {
  %pair = load <2 x i32>, ptr %p
  %bits = trunc <2 x i32> %pair to <2 x i1>
  store <2 x i1> %bits, ptr %p
  ret void
}

; CHECK: define void @strict(ptr addrspace(1) %p) {
define void @strict(ptr addrspace(1) %p) strictfp {
  atomicrmw fsub ptr addrspace(1) %p, bfloat 1.0 monotonic
  atomicrmw fmax ptr addrspace(1) %p, half 1.0 monotonic
  ret void
}
