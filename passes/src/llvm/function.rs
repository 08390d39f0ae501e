//! Functions and their bodies.

use super::sys::analysis::{LLVMVerifierFailureAction::LLVMPrintMessageAction, LLVMVerifyFunction};
use super::sys::{LLVMCallConv, core::*, prelude::*};
use super::{Block, Global, Inst, Value, copy_text, walk};

// SAFETY: a `Function` is made only from a value that LLVM says is one, and indices come from LLVM's own counts.
unsafe extern "C" {
    fn np_can_be_inlined(callee: LLVMValueRef, caller: LLVMValueRef) -> bool;
    fn np_merge_inlined_attributes(callee: LLVMValueRef, caller: LLVMValueRef);
    fn np_prefix_data(function: LLVMValueRef) -> LLVMValueRef;
    fn np_prologue_data(function: LLVMValueRef) -> LLVMValueRef;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function<'m>(pub(super) Global<'m>);

impl<'m> Function<'m> {
    pub(super) fn wrap(raw: LLVMValueRef) -> Function<'m> {
        Function(Global(Value::wrap(raw)))
    }

    pub fn parameters(self) -> Vec<Value<'m>> {
        (0..unsafe { LLVMCountParams(self.raw()) })
            .map(|at| Value::wrap(unsafe { LLVMGetParam(self.raw(), at) }))
            .collect()
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        walk(unsafe { LLVMGetFirstBasicBlock(self.raw()) }, LLVMGetNextBasicBlock).map(Block::wrap)
    }

    pub fn instructions(self) -> impl Iterator<Item = Inst<'m>> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The calls and invokes that name this function as their callee, whatever type they give it.
    pub fn calls(self) -> Vec<Inst<'m>> {
        self.users().into_iter().filter_map(Value::as_inst).filter(|inst| inst.callee() == Some(self)).collect()
    }

    /// Whether anything uses it but as the callee of a call.
    pub fn is_address_taken(self) -> bool {
        !self.users().into_iter().all(|user| user.as_inst().is_some_and(|inst| inst.only_calls(self.into())))
    }

    /// Asks LLVM's verifier, which prints what is wrong.
    pub(super) fn is_valid(self) -> bool {
        unsafe { LLVMVerifyFunction(self.raw(), LLVMPrintMessageAction) == 0 }
    }

    pub fn is_intrinsic(self) -> bool {
        unsafe { LLVMGetIntrinsicID(self.raw()) != 0 }
    }

    /// Whether this is an intrinsic that LLVM gives one type, declared with another. Not every host runs the verifier.
    pub fn is_mistyped_intrinsic(self) -> bool {
        let id = unsafe { LLVMGetIntrinsicID(self.raw()) };
        let own_type = || unsafe { LLVMIntrinsicGetType(self.module().context(), id, std::ptr::null_mut(), 0) };
        id != 0 && unsafe { LLVMIntrinsicIsOverloaded(id) } == 0 && own_type() != self.value_type().0
    }

    /// An intrinsic's name without its overloaded types: `llvm.sin` for `llvm.sin.f32`.
    pub fn intrinsic_name(self) -> Option<String> {
        let mut length = 0;
        let id = unsafe { LLVMGetIntrinsicID(self.raw()) };
        (id != 0).then(|| unsafe { copy_text(LLVMIntrinsicGetName(id, &mut length), length) })
    }

    pub fn is_kernel(self) -> bool {
        self.has_kernel_convention() || self.is_annotated_kernel()
    }

    pub(super) fn has_kernel_convention(self) -> bool {
        unsafe { LLVMGetFunctionCallConv(self.raw()) == LLVMCallConv::LLVMPTXKernelCallConv as u32 }
    }

    /// Whether its body allows inlining, and its attributes agree with the caller's.
    pub fn can_be_inlined_into(self, caller: Function) -> bool {
        !self.is_declaration() && unsafe { np_can_be_inlined(self.raw(), caller.raw()) }
    }

    /// Takes back the promises, such as that no value is NaN, that an inlined function does not make.
    pub fn merge_attributes_of(self, inlined: Function) {
        unsafe { np_merge_inlined_attributes(inlined.raw(), self.raw()) }
    }

    pub fn prefix_data(self) -> Option<Value<'m>> {
        Value::present(unsafe { np_prefix_data(self.raw()) })
    }

    pub fn prologue_data(self) -> Option<Value<'m>> {
        Value::present(unsafe { np_prologue_data(self.raw()) })
    }

    pub fn is_spir_kernel(self) -> bool {
        unsafe { LLVMGetFunctionCallConv(self.raw()) == LLVMCallConv::LLVMSPIRKERNELCallConv as u32 }
    }

    pub fn set_kernel(self, is_kernel: bool) {
        let convention = if is_kernel { LLVMCallConv::LLVMPTXKernelCallConv } else { LLVMCallConv::LLVMCCallConv };
        unsafe { LLVMSetFunctionCallConv(self.raw(), convention as u32) }
    }
}
