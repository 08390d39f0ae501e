//! Functions, their attributes and their blocks.

use super::sys::{LLVMAttributeFunctionIndex, LLVMCallConv, core::*, prelude::*};
use super::{Global, Inst, Value, copy_text, walk};

unsafe extern "C" {
    fn np_delete_body(function: LLVMValueRef);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function(pub(super) Global);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(super) LLVMBasicBlockRef);

pub(super) fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl Function {
    pub(super) fn wrap(raw: LLVMValueRef) -> Function {
        Function(Global(Value(raw)))
    }

    pub fn parameters(self) -> Vec<Value> {
        (0..unsafe { LLVMCountParams(self.raw()) }).map(|at| Value(unsafe { LLVMGetParam(self.raw(), at) })).collect()
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        walk(unsafe { LLVMGetFirstBasicBlock(self.raw()) }, LLVMGetNextBasicBlock).map(Block)
    }

    pub fn instructions(self) -> impl Iterator<Item = Inst> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The calls and invokes that name this function as their callee, whatever type they give it.
    pub fn calls(self) -> Vec<Inst> {
        self.users().into_iter().filter_map(Value::as_inst).filter(|inst| inst.callee() == Some(self)).collect()
    }

    /// Whether anything uses it but as the callee of a call.
    pub fn is_address_taken(self) -> bool {
        let is_direct_call = |inst: Inst| inst.callee() == Some(self) && !inst.arguments().contains(&self);
        !self.users().into_iter().all(|user| user.as_inst().is_some_and(is_direct_call))
    }

    pub fn is_intrinsic(self) -> bool {
        unsafe { LLVMGetIntrinsicID(self.raw()) != 0 }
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

    /// Whether it has a built-in attribute such as `optnone`.
    pub fn has_attribute(self, name: &str) -> bool {
        !unsafe { LLVMGetEnumAttributeAtIndex(self.raw(), LLVMAttributeFunctionIndex, attribute_kind(name)) }.is_null()
    }

    /// Adds a built-in attribute. `memory` means `memory(none)`.
    pub fn add_attribute(self, name: &str) {
        unsafe {
            let attribute = LLVMCreateEnumAttribute(self.module().context(), attribute_kind(name), 0);
            LLVMAddAttributeAtIndex(self.raw(), LLVMAttributeFunctionIndex, attribute);
        }
    }

    /// Removes a built-in or a string attribute.
    pub fn remove_attribute(self, name: &str) {
        let (function, index) = (self.raw(), LLVMAttributeFunctionIndex);
        match attribute_kind(name) {
            0 => unsafe { LLVMRemoveStringAttributeAtIndex(function, index, name.as_ptr().cast(), name.len() as u32) },
            kind => unsafe { LLVMRemoveEnumAttributeAtIndex(function, index, kind) },
        }
    }

    /// The value of a string attribute such as `target-cpu`.
    pub fn attribute(self, key: &str) -> Option<String> {
        let (index, mut length) = (LLVMAttributeFunctionIndex, 0);
        unsafe {
            let found = LLVMGetStringAttributeAtIndex(self.raw(), index, key.as_ptr().cast(), key.len() as u32);
            (!found.is_null()).then(|| copy_text(LLVMGetStringAttributeValue(found, &mut length), length as usize))
        }
    }

    pub fn set_attribute(self, key: &str, value: &str) {
        unsafe {
            let attribute = LLVMCreateStringAttribute(
                self.module().context(),
                key.as_ptr().cast(),
                key.len() as u32,
                value.as_ptr().cast(),
                value.len() as u32,
            );
            LLVMAddAttributeAtIndex(self.raw(), LLVMAttributeFunctionIndex, attribute);
        }
    }

    /// Lets LLVM hoist, merge and delete calls to it.
    pub fn mark_pure(self) {
        for attribute in ["memory", "nofree", "nosync", "nounwind", "speculatable", "willreturn"] {
            self.add_attribute(attribute);
        }
        self.remove_attribute("convergent");
    }

    /// Turns a definition into an external declaration.
    pub fn delete_body(self) {
        unsafe { np_delete_body(self.raw()) }
    }
}

impl Block {
    pub fn instructions(self) -> impl Iterator<Item = Inst> {
        walk(unsafe { LLVMGetFirstInstruction(self.0) }, LLVMGetNextInstruction).map(Inst::wrap)
    }

    pub fn function(self) -> Function {
        Function::wrap(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    pub fn terminator(self) -> Inst {
        Inst(Value::present(unsafe { LLVMGetBasicBlockTerminator(self.0) }).expect("a block ends in a terminator"))
    }

    /// The `blockaddress` constant, if there is one.
    pub fn address(self) -> Option<Value> {
        Value(unsafe { LLVMBasicBlockAsValue(self.0) }).users().into_iter().find(|user| user.is_constant())
    }

    pub fn move_after(self, other: Block) {
        unsafe { LLVMMoveBasicBlockAfter(self.0, other.0) }
    }

    pub fn successors(self) -> impl Iterator<Item = Block> {
        let last = self.terminator().raw();
        (0..unsafe { LLVMGetNumSuccessors(last) }).map(move |at| Block(unsafe { LLVMGetSuccessor(last, at) }))
    }
}
