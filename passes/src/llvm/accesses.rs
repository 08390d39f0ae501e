//! What instructions do to memory, and where pointers point.

use super::sys::{core::*, prelude::*};
use super::{Inst, Module, Value};

unsafe extern "C" {
    fn np_is_observable(inst: LLVMValueRef) -> bool;
    fn np_pointed_object(pointer: LLVMValueRef) -> LLVMValueRef;
    fn np_strip_constant_offsets(pointer: LLVMValueRef, module: LLVMModuleRef, offset: *mut i64) -> LLVMValueRef;
    fn np_mark_as_output(call: LLVMValueRef, reads_only_arguments: bool);
}

impl Value {
    /// What this pointer is derived from by casts and offsets.
    pub fn pointed_object(self) -> Value {
        Value(unsafe { np_pointed_object(self.0) })
    }

    /// This pointer as another one and a constant number of bytes.
    pub fn strip_constant_offsets(self, module: Module) -> (Value, i64) {
        assert!(self.ty().address_space().is_some());
        let mut offset = 0;
        (Value(unsafe { np_strip_constant_offsets(self.0, module.0, &mut offset) }), offset)
    }
}

impl Inst {
    /// Whether it may write memory, synchronise, throw or never end.
    pub fn is_observable(self) -> bool {
        unsafe { np_is_observable(self.raw()) }
    }

    /// The instructions before this one in its block, nearest first.
    pub fn preceding(self) -> impl Iterator<Item = Inst> {
        super::walk(unsafe { LLVMGetPreviousInstruction(self.raw()) }, LLVMGetPreviousInstruction).map(Inst::wrap)
    }

    /// Whether it starts or ends the life of a stack slot.
    pub fn marks_lifetime(self) -> bool {
        self.callee().and_then(|callee| callee.intrinsic_name()).is_some_and(|name| name.starts_with("llvm.lifetime."))
    }

    /// Tells LLVM that a call throws nothing, writes nothing that the program can read, and keeps no copy of its first
    /// argument, a pointer.
    pub fn mark_as_output(self, reads_only_arguments: bool) {
        assert!(self.arguments().first().is_some_and(|first| first.ty().address_space().is_some()));
        unsafe { np_mark_as_output(self.raw(), reads_only_arguments) }
    }
}
