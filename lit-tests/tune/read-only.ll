; A restrict parameter stays read-only though its alignment is tested.
; RUN: %opt -passes='nvptx-tune<sm=90>' -pass-remarks=nvptx -S %s -o %t 2> %t.remarks
; RUN: FileCheck %s < %t
; RUN: FileCheck --check-prefix=REMARK %s < %t.remarks

target triple = "nvptx64-nvidia-cuda"

; REMARK: parameter 1 is only read, so it takes the read-only cache
; CHECK: @tested(ptr noalias readonly %p, ptr noalias %out)
define ptx_kernel void @tested(ptr noalias %p, ptr noalias %out) {
  %address = ptrtoint ptr %p to i64
  %low = and i64 %address, 15
  %x = load i64, ptr %p
  %sum = add i64 %x, %low
  store i64 %sum, ptr %out
  ret void
}

; REMARK-NOT: remark
; CHECK: @written_by_address(ptr noalias %p)
define ptx_kernel void @written_by_address(ptr noalias %p) {
  %address = ptrtoint ptr %p to i64
  %rounded = and i64 %address, -16
  %again = inttoptr i64 %rounded to ptr
  %x = load i64, ptr %p
  store i64 %x, ptr %again
  ret void
}

; CHECK: @others(ptr %plain, ptr noalias %polled, ptr noalias %merged, ptr noalias writable %marked, i1 %which)
define ptx_kernel void @others(ptr %plain, ptr noalias %polled, ptr noalias %merged, ptr noalias writable %marked, i1 %which) {
  load i32, ptr %plain
  load volatile i32, ptr %polled
  load i32, ptr %marked
  %x = load i32, ptr %merged
  %either = select i1 %which, ptr %merged, ptr null
  store i32 %x, ptr %either
  ret void
}
