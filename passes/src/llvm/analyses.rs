//! What LLVM can work out about one function.

use super::sys::prelude::*;
use super::{Block, Function, Inst, Value};
use std::ffi::c_void;

unsafe extern "C" {
    fn np_analyse(function: LLVMValueRef) -> *mut c_void;
    fn np_dispose_analyses(analyses: *mut c_void);
    fn np_loop_header(analyses: *mut c_void, block: LLVMBasicBlockRef) -> LLVMBasicBlockRef;
    fn np_innermost_header(analyses: *mut c_void, block: LLVMBasicBlockRef) -> LLVMBasicBlockRef;
    fn np_request_unrolling(analyses: *mut c_void, block: LLVMBasicBlockRef, count: u32) -> bool;
    fn np_is_harmless(inst: LLVMValueRef) -> bool;
    fn np_is_loop_invariant(analyses: *mut c_void, value: LLVMValueRef, at: LLVMValueRef) -> bool;
    fn np_assume_holds_at(analyses: *mut c_void, assume: LLVMValueRef, at: LLVMValueRef) -> bool;
    fn np_integer_range(
        analyses: *mut c_void,
        value: LLVMValueRef,
        signed: bool,
        at: LLVMValueRef,
        low: &mut f64,
        high: &mut f64,
    );
}

/// Valid until the function changes.
pub struct Analyses(*mut c_void);

impl Analyses {
    pub fn of(function: Function) -> Analyses {
        assert!(!function.is_declaration());
        Analyses(unsafe { np_analyse(function.raw()) })
    }

    pub fn is_in_loop(&self, block: Block) -> bool {
        self.loop_header(block).is_some()
    }

    /// The header of the smallest loop that holds the block.
    pub fn loop_header(&self, block: Block) -> Option<Block> {
        Some(Block(unsafe { np_loop_header(self.0, block.0) })).filter(|header| !header.0.is_null())
    }

    /// The header of the block's loop, if that loop holds no other.
    pub fn innermost_header(&self, block: Block) -> Option<Block> {
        Some(Block(unsafe { np_innermost_header(self.0, block.0) })).filter(|header| !header.0.is_null())
    }

    /// Marks the block's loop for LLVM's unroller, unless it is marked already, and says whether it did.
    pub fn request_unrolling(&self, block: Block, count: u32) -> bool {
        unsafe { np_request_unrolling(self.0, block.0, count) }
    }

    /// Whether `at` is in a loop and `value` comes from outside the innermost one.
    pub fn is_loop_invariant(&self, value: Value, at: Inst) -> bool {
        unsafe { np_is_loop_invariant(self.0, value.0, at.raw()) }
    }

    pub fn assume_holds_at(&self, assume: Inst, at: Inst) -> bool {
        unsafe { np_assume_holds_at(self.0, assume.raw(), at.raw()) }
    }

    /// The least and the greatest that a scalar integer can be at an instruction, each rounded to a double.
    pub fn integer_range(&self, value: Value, signed: bool, at: Inst) -> (f64, f64) {
        assert!(value.ty().int_width().is_some());
        let (mut low, mut high) = (0.0, 0.0);
        unsafe { np_integer_range(self.0, value.0, signed, at.raw(), &mut low, &mut high) };
        (low, high)
    }
}

impl Drop for Analyses {
    fn drop(&mut self) {
        unsafe { np_dispose_analyses(self.0) }
    }
}

impl Inst {
    /// Whether it only computes a value, and may run on any operands.
    pub fn is_harmless(self) -> bool {
        unsafe { np_is_harmless(self.raw()) }
    }
}
