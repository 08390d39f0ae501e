//! LLVM's own utilities that delete code as they see fit.
//!
//! Nothing can tell what they will delete. So each says which handles end with the call, and its caller must have
//! none of those in use. No other wrapper asks anything of its caller.
//!
//! They may also turn invalid IR into valid IR that is wrong, so a debug build verifies a function before they work on it.

use super::optimizer::Optimizer;
use super::sys::{core::*, error::LLVMErrorRef, prelude::*, target::*};
use super::{Analyses, Binary, Function, Inst, Loop, Module, UNNAMED, c_string, scope, take_error};
use std::ffi::{c_char, c_void};

// SAFETY: each wrapper asserts the kind of its handle, and `raw` that it is in a module. Paths and pipelines are C strings
// that outlive the call.
unsafe extern "C" {
    fn np_inline(call: LLVMValueRef) -> bool;
    fn np_expand_division(inst: LLVMValueRef);
    fn np_unroll(manager: *mut c_void, of: *mut c_void, count: u32, remainder: Remainder) -> bool;
    fn np_move_invariants(manager: *mut c_void, function: LLVMValueRef, most_accesses: u32);
    fn np_delete_body(function: LLVMValueRef);
    fn np_remove_paths_not_taken(function: LLVMValueRef);
    fn np_load_lazily(
        context: LLVMContextRef,
        bytes: *const u8,
        size: usize,
        loaded: *mut LLVMModuleRef,
    ) -> LLVMErrorRef;
    fn np_link_needed(into: LLVMModuleRef, from: LLVMModuleRef) -> bool;
    fn np_run_function_passes(
        optimizer: *mut c_void,
        functions: *const LLVMValueRef,
        count: usize,
        pipeline: *const c_char,
    ) -> LLVMErrorRef;
}

impl Inst<'_> {
    /// Inlines a call to a defined function and says whether LLVM could. It ends the handles to the call and to blocks.
    /// Each one splits its block, so take a block's calls from last to first to stay linear.
    pub fn inline(self) -> bool {
        assert!(self.is_call());
        scope::note_edit();
        unsafe { np_inline(self.raw()) }
    }

    /// Replaces a scalar integer division or remainder with a loop. It ends the handles to the instruction.
    pub fn expand_division(self) {
        assert!(matches!(self.binary_operation(), Some(Binary::SDiv | Binary::UDiv | Binary::SRem | Binary::URem)));
        assert!(self.ty().int_width().is_some());
        scope::note_edit();
        unsafe { np_expand_division(self.raw()) }
    }
}

impl Function<'_> {
    /// Turns a definition into an external declaration. It ends the handles into the body.
    pub fn delete_body(self) {
        scope::note_edit();
        unsafe { np_delete_body(self.raw()) }
    }

    /// Folds branches on constants and deletes the blocks that cannot be reached. It ends the handles into the body.
    pub fn remove_paths_not_taken(self) {
        assert!(!self.is_declaration());
        debug_assert!(self.is_valid());
        scope::note_edit();
        unsafe { np_remove_paths_not_taken(self.raw()) }
    }
}

/// How to unroll an innermost loop.
#[derive(Clone, Copy)]
pub struct Unrolling<'a> {
    pub of: Loop<'a>,
    /// As many as its most trips leave no loop.
    pub copies: u32,
    pub remainder: Remainder,
}

/// What runs the trips that are left over. To know them, the trips are counted first.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum Remainder {
    /// The copies keep their exits, where LLVM cannot tell that they are never taken.
    None,
    Loop,
    Unrolled,
}

impl Analyses<'_> {
    /// Unrolls different loops, and says of each whether LLVM could. It ends the handles into the function's body.
    pub fn unroll(&self, all: &[Unrolling]) -> Vec<bool> {
        assert!(all.iter().all(|it| it.of.is_innermost() && it.of.can_be_copied() && it.copies > 0));
        debug_assert!(self.function.is_valid());
        let (manager, loops): (_, Vec<_>) = (self.manager(), all.iter().map(|it| it.of.raw()).collect());
        scope::note_edit();
        loops.into_iter().zip(all).map(|(of, it)| unsafe { np_unroll(manager, of, it.copies, it.remainder) }).collect()
    }

    /// Runs LICM, with a limit of our own on the accesses in a loop whose memory it keeps in registers. It ends the
    /// handles into the function's body.
    pub fn move_invariants(&self, most_accesses: u32) {
        debug_assert!(self.function.is_valid());
        unsafe { np_move_invariants(self.manager(), self.function.raw(), most_accesses) };
        scope::note_edit();
    }
}

impl Optimizer {
    /// Runs a pipeline such as `sroa,simplifycfg` on definitions, `optnone` ones aside. It ends the handles into them.
    pub fn run_function_passes(&self, functions: &[Function], pipeline: &str) {
        assert!(functions.iter().all(|function| !function.is_declaration()));
        debug_assert!(functions.iter().all(|function| function.is_valid()));
        scope::note_edit();
        let (raw, pipeline): (Vec<_>, _) = (functions.iter().map(|it| it.raw()).collect(), c_string(pipeline));
        unsafe { take_error(np_run_function_passes(self.raw(), raw.as_ptr(), raw.len(), pipeline.as_ptr())) }
            .expect("our pipelines name only LLVM's passes");
    }
}

impl<'m> Module<'m> {
    /// An empty module for the same target.
    pub fn scratch(self) -> inkwell::module::Module<'m> {
        self.adopt(unsafe { LLVMModuleCreateWithNameInContext(UNNAMED, self.context()) })
    }

    /// Opens a bitcode library for the same target. Function bodies are read only when they are linked.
    pub fn load_library(self, bitcode: &[u8]) -> Result<inkwell::module::Module<'m>, String> {
        let mut loaded = std::ptr::null_mut();
        unsafe { take_error(np_load_lazily(self.context(), bitcode.as_ptr(), bitcode.len(), &mut loaded)) }?;
        Ok(self.adopt(loaded))
    }

    fn adopt(self, other: LLVMModuleRef) -> inkwell::module::Module<'m> {
        // SAFETY: `other` is new, so nothing else owns it.
        unsafe {
            LLVMSetTarget(other, LLVMGetTarget(self.0));
            LLVMSetModuleDataLayout(other, LLVMGetModuleDataLayout(self.0));
            inkwell::module::Module::new(other)
        }
    }

    /// Links in what this module declares and `library` defines. It ends the handles to those declarations.
    #[must_use]
    pub fn link_needed(self, library: inkwell::module::Module) -> bool {
        scope::note_edit();
        // SAFETY: the linker takes the library over, so it must not be dropped here.
        unsafe { np_link_needed(self.0, std::mem::ManuallyDrop::new(library).as_mut_ptr()) }
    }
}
