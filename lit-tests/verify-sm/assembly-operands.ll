; RUN: not %opt -passes='nvptx-verify-sm<sm=35;ptx=42>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=SAMPLER --implicit-check-not=sampler
; RUN: not %opt -passes='nvptx-verify-sm<sm=90a;ptx=83>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=VALUE --implicit-check-not='error: tensormap'
; RUN: not %opt -passes='nvptx-verify-sm<sm=101a;ptx=87>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=SCALE --implicit-check-not=error:
; RUN: %opt -passes='nvptx-verify-sm<sm=100a;ptx=87>' -disable-output %s
; RUN: llc -mcpu=sm_100a -mattr=+ptx87 %s -o %t.ptx
; RUN: ptxas -arch=sm_100a %t.ptx -o %t.cubin
; REQUIRES: since-llvm21

target triple = "nvptx64-nvidia-cuda"

define void @textures(i64 %t, i64 %s, float %x) {
; SAMPLER: error: tex.1d.v4.f32.f32 with a separate sampler in inline assembly needs sm_30 and PTX 4.3
  call {float, float, float, float} asm sideeffect "tex.1d.v4.f32.f32 {$0, $1, $2, $3}, [$4, $5, {$6}];", "=f,=f,=f,=f,l,l,f"(i64 %t, i64 %s, float %x)
; SAMPLER: error: tld4.r.2d.v4.f32.f32 with a separate sampler in inline assembly needs sm_30 and PTX 4.3
  call {float, float, float, float} asm sideeffect "tld4.r.2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, $5, {$6, $6}];", "=f,=f,=f,=f,l,l,f"(i64 %t, i64 %s, float %x)
  call {float, float, float, float} asm sideeffect "tex.2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $5}];", "=f,=f,=f,=f,l,f"(i64 %t, float %x)
  ret void
}

define void @tensor_maps(i64 %map) {
; VALUE: error: tensormap.replace.tile.elemtype.global.b1024.b32 with the value 13 in inline assembly needs
  call void asm sideeffect "tensormap.replace.tile.elemtype.global.b1024.b32 [$0], 0xd;", "l"(i64 %map)
; VALUE: error: tensormap.replace.tile.elemtype.global.b1024.b32 with the value 15 in inline assembly needs
  call void asm sideeffect "tensormap.replace.tile.elemtype.global.b1024.b32 [$0], $1;", "l,n"(i64 %map, i32 15)
  call void asm sideeffect "tensormap.replace.tile.elemtype.global.b1024.b32 [$0], $1;", "l,n"(i64 %map, i32 12)
  call void asm sideeffect "tensormap.replace.tile.global_stride.global.b1024.b64 [$0], 0, 13;", "l"(i64 %map)
  ret void
}

define void @matrices(i32 %r, i64 %d) {
; SCALE: error: tcgen05.mma.cta_group::1.kind::f16 with a scale in inline assembly needs one of sm_100a
  call void asm sideeffect "{ .reg .pred p; tcgen05.mma.cta_group::1.kind::f16 [$0], $1, $1, $0, p, 2; }", "r,l"(i32 %r, i64 %d)
; SCALE: error: tcgen05.mma.sp.cta_group::1.kind::tf32 with a scale
  call void asm sideeffect "{ .reg .pred p; tcgen05.mma.sp.cta_group::1.kind::tf32 [$0], $1, $1, [$0], $0, p, $2; }", "r,l,n"(i32 %r, i64 %d, i32 2)
  call void asm sideeffect "{ .reg .pred p; tcgen05.mma.cta_group::1.kind::f16 [$0], $1, $1, $0, {$0, $0, $0, $0}, p; }", "r,l"(i32 %r, i64 %d)
  call void asm sideeffect "{ .reg .pred p; tcgen05.mma.sp.cta_group::1.kind::f16 [$0], $1, $1, [$0], $0, p; }", "r,l"(i32 %r, i64 %d)
  call void asm sideeffect "{ .reg .pred p; tcgen05.mma.ws.cta_group::1.kind::f16 [$0], $1, $1, $0, p, $1; }", "r,l"(i32 %r, i64 %d)
  ret void
}
