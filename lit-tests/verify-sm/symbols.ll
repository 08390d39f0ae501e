; REQUIRES: since-llvm19
; RUN: not %opt -passes='nvptx-verify-sm<sm=70;ptx=70>' -disable-output %s 2> %t
; RUN: FileCheck %s --input-file=%t
; RUN: not grep good %t

target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: error: the name 'dotted.name' is not valid in PTX
@dotted.name = addrspace(1) global i32 0
@good.dotted.local = internal addrspace(1) global i32 0
; CHECK-DAG: error: the name 'WARP_SZ' is not valid in PTX
@WARP_SZ = internal addrspace(1) global i32 0
; CHECK-DAG: error: the shared variable zeroed is initialised to zero
@zeroed = addrspace(3) global i32 0
; CHECK-DAG: error: the shared variable seven has an initial value
@seven = addrspace(3) global i32 7
@good_shared = addrspace(3) global i32 undef
@good_dynamic_shared = external addrspace(3) global [0 x i8]
; CHECK-DAG: error: the variable on_stack is in an address space that cannot hold variables
@on_stack = addrspace(5) global i32 undef
; CHECK-DAG: error: the thread_local variable status is not supported
@status = thread_local global i32 0
@good_unused = thread_local global i32 0
; CHECK-DAG: error: the extern_weak symbol optional is not supported
@optional = extern_weak global i32
; CHECK-DAG: error: the i24 variable odd is not supported
@odd = global i24 1
; CHECK-DAG: error: the initial value of ring, which leads back to its own address, cannot be written in PTX
@ring = global ptr @ring
@good_chain = global ptr @odd
; CHECK-DAG: error: an address in shared memory in the initial value of tile_address
@tile_address = global ptr addrspacecast (ptr addrspace(3) @zeroed to ptr)
; CHECK-DAG: error: an unaligned address in the initial value of packed needs PTX 7.1
@packed = global <{ i8, ptr }> <{ i8 0, ptr @odd }>
; CHECK-DAG: error: fp128 in the initial value of quads
@quads = global [1 x fp128] [fp128 0xL00000000000000004000000000000000]
; CHECK-DAG: error: the global constructor set_up is not run by the CUDA driver
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @set_up, ptr null }]
; CHECK-DAG: error: the alias other_name is not supported
@other_name = alias i24, ptr @odd
@good_alias = alias void (), ptr @set_up

define void @set_up() {
  store i32 0, ptr @optional
  store i32 0, ptr addrspace(3) @good_dynamic_shared
  store i32 0, ptr @status
  ret void
}
