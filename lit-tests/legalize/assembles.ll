; llc or ptxas stops on each of these as it stands, or the verifier took it for such.
; RUN: split-file %s %t
; DEFINE: %{build} = %opt -passes='nvptx-legalize<sm=80;ptx=78>,nvptx-verify-sm<sm=80;ptx=78>'
; DEFINE: %{llc} = llc -mcpu=sm_80 -mattr=+ptx78 -o %t/out.ptx
; DEFINE: %{check} = ptxas -c -arch=sm_80 %t/out.ptx -o %t/out.cubin && FileCheck --input-file=%t/out.ptx %s --check-prefix
; RUN: %{build} %t/host.ll | %{llc} && %{check}=HOST
; RUN: %{build} %t/variables.ll | %{llc} && %{check}=VARIABLES
; RUN: %{build} %t/source.ll | %{llc} && %{check}=SOURCE
; RUN: %{build} %t/location.ll -S | FileCheck %s --check-prefix=LOCATION
; RUN: %if since-llvm22 %{ %{build} %t/newest.ll | %{llc} && %{check}=NEWEST %}
; RUN: %if since-llvm22 %{ %{build} %t/sampler.ll | %{llc} && %{check}=SAMPLER %}

;--- host.ll
; HOST: st.{{.*}}local
define ptx_kernel void @k(i64 %at) safestack {
  %bytes = alloca [64 x i8]
  %byte = getelementptr i8, ptr %bytes, i64 %at
  store volatile i8 0, ptr %byte
  ret void
}

;--- variables.ll
; VARIABLES-DAG: .b8 flag[1]
; VARIABLES-DAG: .b8 wide[32]
@flag = external addrspace(1) global i1
@wide = external addrspace(1) global i256
define ptx_kernel void @k() {
  store i1 true, ptr addrspace(1) @flag
  store i256 5, ptr addrspace(1) @wide
  ret void
}

;--- source.ll
; SOURCE: .loc 1 7
; SOURCE-NOT: the text
define ptx_kernel void @k() !dbg !3 {
  ret void, !dbg !4
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly, nameTableKind: None)
!1 = !DIFile(filename: "embedded.c", directory: "", source: "the text")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 7, scope: !3)

;--- location.ll
; LOCATION: {{dbg.value\((metadata )?i32 (poison|undef)}}
define ptx_kernel void @k(i32 %n) !dbg !3 {
  call void @llvm.dbg.value(metadata i32 %n, metadata !5, metadata !DIExpression(DW_OP_consts, 17, DW_OP_mul, DW_OP_stack_value)), !dbg !4
  ret void, !dbg !4
}
declare void @llvm.dbg.value(metadata, metadata, metadata)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, nameTableKind: None)
!1 = !DIFile(filename: "scaled.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "scaled", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))

;--- newest.ll
; NEWEST-NOT: {{reloc|reqnctapercluster}}
; NEWEST: .func {{.*}} second_field(
; NEWEST: ld.param
define ptx_kernel void @k() "nvvm.cluster_dim"="2,1,1" {
  call void @llvm.reloc.none(metadata !"section")
  ret void
}
define i64 @second_field(ptr addrspace(101) %pair) {
  %anywhere = addrspacecast ptr addrspace(101) %pair to ptr
  %second = getelementptr i64, ptr %anywhere, i64 1
  %value = load i64, ptr %second
  ret i64 %value
}

;--- sampler.ll
; SAMPLER: tex.2d
target triple = "nvptx64-unknown-nvcl"
define ptx_kernel void @k(i64 %image, i64 %sampler, ptr addrspace(1) %out, float %at) {
  %texel = call { i32, i32, i32, i32 } @llvm.nvvm.tex.2d.v4s32.f32(i64 %image, i64 %sampler, float %at, float %at)
  store { i32, i32, i32, i32 } %texel, ptr addrspace(1) %out
  ret void
}
!nvvm.annotations = !{!0, !1}
!0 = !{ptr @k, !"rdoimage", i32 0}
!1 = !{ptr @k, !"sampler", i32 1}
