//! llvm-sys, with the shim standing in for the functions that the C API gained after LLVM 18.

pub use inkwell::llvm_sys::*;

pub mod core {
    use super::{LLVMAtomicOrdering as Ordering, prelude::*};
    use crate::llvm::Update;
    pub use inkwell::llvm_sys::core::*;
    use std::ffi::c_char;

    // SAFETY: each of these has the signature of the C API's function of that name.
    unsafe extern "C" {
        #[link_name = "np_const_string"]
        pub fn LLVMConstStringInContext2(
            context: LLVMContextRef,
            bytes: *const c_char,
            length: usize,
            unterminated: LLVMBool,
        ) -> LLVMValueRef;
        #[link_name = "np_scope_id"]
        pub fn LLVMGetSyncScopeID(context: LLVMContextRef, name: *const c_char, length: usize) -> u32;
        #[link_name = "np_is_atomic"]
        pub fn LLVMIsAtomic(inst: LLVMValueRef) -> LLVMBool;
        #[link_name = "np_set_scope"]
        pub fn LLVMSetAtomicSyncScopeID(atomic: LLVMValueRef, scope: u32);
        #[link_name = "np_build_fence"]
        pub fn LLVMBuildFenceSyncScope(
            builder: LLVMBuilderRef,
            ordering: Ordering,
            scope: u32,
            name: *const c_char,
        ) -> LLVMValueRef;
        #[link_name = "np_build_update"]
        pub fn LLVMBuildAtomicRMWSyncScope(
            builder: LLVMBuilderRef,
            operation: Update,
            pointer: LLVMValueRef,
            operand: LLVMValueRef,
            ordering: Ordering,
            scope: u32,
        ) -> LLVMValueRef;
        #[link_name = "np_build_exchange"]
        pub fn LLVMBuildAtomicCmpXchgSyncScope(
            builder: LLVMBuilderRef,
            pointer: LLVMValueRef,
            expected: LLVMValueRef,
            new: LLVMValueRef,
            success: Ordering,
            failure: Ordering,
            scope: u32,
        ) -> LLVMValueRef;
    }
}
