; A constant table that is read by lane is read from global memory.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

@squares = internal addrspace(4) constant [4 x i32] [i32 0, i32 1, i32 4, i32 9]
@set_by_host = addrspace(4) externally_initialized constant [4 x i32] zeroinitializer
; CHECK: [[COPY:@squares.+]] = {{.*}} addrspace(1) constant [4 x i32] [i32 0, i32 1, i32 4, i32 9]

; REMARK: squares is read by lane, so from global memory
; CHECK-LABEL: @by_lane(
; CHECK: [[AT:%.*]] = getelementptr i8, ptr addrspace(1) [[COPY]], i64 %
; CHECK: load i32, ptr addrspace(1) [[AT]]
; CHECK: load i32, ptr addrspace(4) %other
define void @by_lane(i64 %i) {
  %at = getelementptr i32, ptr addrspace(4) @squares, i64 %i
  load i32, ptr addrspace(4) %at
  %other = getelementptr i32, ptr addrspace(4) @set_by_host, i64 %i
  load i32, ptr addrspace(4) %other
  ret void
}

; CHECK-LABEL: @uniform(
; CHECK: load i32, ptr addrspace(4) %at
define ptx_kernel void @uniform(i64 %i) {
  %at = getelementptr i32, ptr addrspace(4) @squares, i64 %i
  load i32, ptr addrspace(4) %at
  ret void
}

; The address leaves the loop through a phi, and must keep its offset.
; CHECK-LABEL: @found_in_a_loop(
; CHECK: exit:
; CHECK: mul {{.*}}i64 %i{{.*}}, 4
; CHECK: [[FOUND:%.*]] = getelementptr i8, ptr addrspace(1) [[COPY]], i64 %
; CHECK-NEXT: load i32, ptr addrspace(1) [[FOUND]]
define i32 @found_in_a_loop(ptr %p) {
entry:
  br label %loop
loop:
  %i = load volatile i64, ptr %p
  %at = getelementptr i32, ptr addrspace(4) @squares, i64 %i
  %again = icmp ugt i64 %i, 3
  br i1 %again, label %loop, label %exit
exit:
  %found = load i32, ptr addrspace(4) %at
  ret i32 %found
}
