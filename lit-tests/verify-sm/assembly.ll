; RUN: not %opt -passes='nvptx-verify-sm<sm=75;ptx=75>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "nvptx64-nvidia-cuda"

; CHECK: error: griddepcontrol.wait in inline assembly needs sm_90
module asm ".func wait() { griddepcontrol.wait; ret; }"

define void @f(i32 %x, ptr %p) {
; CHECK: error: redux.sync.add.s32 in inline assembly needs sm_80 and PTX 7.0
; CHECK: error: %clusterid in inline assembly needs sm_90
  %a = call i32 asm "{ .reg .pred p;\0Aagain: @!p redux.sync.add.s32 $0, $1, -1;\0Amov.u32 $0, %clusterid.x; }", "=r,r"(i32 %x)
; CHECK: error: ld.global.nc.L2::256B.u32 in inline assembly needs sm_80 and PTX 7.4
  %b = call i32 asm "ld.global.nc.L2::256B.u32 $0, [$1];", "=r,l"(ptr %p)
; CHECK: error: shfl.up.b32 in inline assembly needs sm_30 to sm_62, or
  %c = call i32 asm "shfl.up.b32 $0, $1, 1, 0; shfl.sync.up.b32 $0, $0, 1, 0, -1;", "=r,r"(i32 %x)
; CHECK: error: the inline assembly's constraint '={ax}' is not one of NVPTX's
  %d = call i32 asm "rdtsc", "={ax},~{dirflag}"()
  call void asm sideeffect "// wgmma.fence.sync.aligned;\0A/* redux.sync; */ membar.gl;", "~{memory}"()
  call void asm sideeffect "instruction.of.the.future;", ""()
  ret void
}
