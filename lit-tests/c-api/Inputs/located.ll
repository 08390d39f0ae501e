target triple = "nvptx64-nvidia-cuda"

@odd.name = addrspace(1) global i32 0

define ptx_kernel void @peers(ptr %out, double %t) !dbg !3 {
  %peers = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 7), !dbg !4
  store volatile i32 %peers, ptr %out
  %height = call double @sin(double %t)
  store double %height, ptr %out
  call void @elsewhere()
  ret void
}

declare i32 @llvm.nvvm.match.any.sync.i32(i32, i32)
declare double @sin(double)
declare void @elsewhere()

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "peers.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "peers", file: !1, line: 3, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 4, column: 3, scope: !3)
