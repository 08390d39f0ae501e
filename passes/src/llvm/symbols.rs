//! Copies, retypes and removes functions, variables and aliases.

use super::sys::{LLVMCallConv, LLVMVisibility, core::*, prelude::*};
use super::{Builder, Expr, Function, Global, Inst, Linkage, Module, Type, Value};

unsafe extern "C" {
    fn np_copy_function(function: LLVMValueRef) -> LLVMValueRef;
    fn np_move_to_signature(function: LLVMValueRef, ty: LLVMTypeRef) -> LLVMValueRef;
    fn np_call_with_signature(call: LLVMValueRef, ty: LLVMTypeRef, arguments: *const Value) -> LLVMValueRef;
    fn np_strip_aliases(pointer: LLVMValueRef) -> LLVMValueRef;
    fn np_remove_aliases_from_used_lists(module: LLVMModuleRef);
    fn np_keep_through_link(symbol: LLVMValueRef);
    fn np_erase_symbol(symbol: LLVMValueRef);
    fn np_upgrade_annotations(module: LLVMModuleRef) -> bool;
    fn np_replace_contents(variable: LLVMValueRef, contents: LLVMValueRef);
}

impl Function {
    /// A copy of a definition, in no comdat.
    pub fn copy(self, name: &str, linkage: Linkage) -> Function {
        let copy = Function::wrap(unsafe { np_copy_function(self.raw()) });
        copy.set_name(name);
        copy.set_linkage(linkage);
        copy
    }

    /// A function of another type that takes over this one's name, body and uses. The body still uses this one's
    /// parameters, and returns what it did.
    pub fn move_to_signature(self, ty: Type) -> Function {
        assert_eq!(ty.parameters().len(), self.parameters().len());
        Function::wrap(unsafe { np_move_to_signature(self.raw(), ty.0) })
    }

    pub fn is_spir_kernel(self) -> bool {
        unsafe { LLVMGetFunctionCallConv(self.raw()) == LLVMCallConv::LLVMSPIRKERNELCallConv as u32 }
    }

    pub fn set_kernel(self, is_kernel: bool) {
        let convention = if is_kernel { LLVMCallConv::LLVMPTXKernelCallConv } else { LLVMCallConv::LLVMCCallConv };
        unsafe { LLVMSetFunctionCallConv(self.raw(), convention as u32) }
    }

    /// Removes the string attributes, of the function and of its parameters, whose keys start with `prefix`.
    pub fn remove_attributes_under(self, prefix: &str) {
        for index in (1..=self.parameters().len() as u32).chain([super::sys::LLVMAttributeFunctionIndex]) {
            unsafe {
                let mut all = vec![std::ptr::null_mut(); LLVMGetAttributeCountAtIndex(self.raw(), index) as usize];
                LLVMGetAttributesAtIndex(self.raw(), index, all.as_mut_ptr());
                for attribute in all.into_iter().filter(|&attribute| LLVMIsStringAttribute(attribute) != 0) {
                    let mut length = 0;
                    let key = LLVMGetStringAttributeKind(attribute, &mut length);
                    if super::copy_text(key, length as usize).starts_with(prefix) {
                        LLVMRemoveStringAttributeAtIndex(self.raw(), index, key, length);
                    }
                }
            }
        }
    }
}

impl Inst {
    /// Makes a call go to `callee` in its calling convention, keeping the call's own type.
    pub fn redirect(self, callee: Function) {
        assert!(self.is_call());
        self.set_operand(self.operands().count() as u32 - 1, callee);
        unsafe { LLVMSetInstructionCallConv(self.raw(), LLVMGetFunctionCallConv(callee.raw())) }
    }
}

impl Builder {
    /// The call that the builder stands before, again, with another function type.
    pub fn call_with_signature(&self, ty: Type, arguments: &[Value]) -> Expr<'_> {
        let call = self.position.get();
        assert!(call.is_call() && call.arguments().len() == arguments.len());
        self.expr(Value(unsafe { np_call_with_signature(call.raw(), ty.0, arguments.as_ptr()) }))
    }

    /// Replaces the `ret` that the builder stands before.
    pub fn return_instead(&self, result: Expr) {
        self.finish(result);
    }
}

impl Value {
    /// What a pointer is, seen through casts and aliases.
    pub fn strip_aliases(self) -> Value {
        Value(unsafe { np_strip_aliases(self.0) })
    }
}

impl Global {
    /// Gives a variable another type and, unless it is a declaration, these contents. Its alignment stays.
    pub fn replace_contents(self, contents: Value) {
        assert!(self.is(LLVMIsAGlobalVariable) && contents.is_constant());
        unsafe { np_replace_contents(self.raw(), contents.0) }
    }

    pub fn set_mutable(self) {
        assert!(self.is(LLVMIsAGlobalVariable));
        unsafe { LLVMSetGlobalConstant(self.raw(), 0) }
    }

    /// Takes another symbol's linkage, with the default visibility.
    pub fn export_like(self, other: Global) {
        self.set_linkage(other.linkage());
        unsafe { LLVMSetVisibility(self.raw(), LLVMVisibility::LLVMDefaultVisibility) }
    }

    /// Keeps an LTO link from dropping or internalising a definition that nothing seems to use.
    pub fn keep_through_link(self) {
        unsafe { np_keep_through_link(self.raw()) }
    }

    /// Erases a symbol that only dead constants use.
    pub fn erase(self) {
        unsafe { np_erase_symbol(self.raw()) }
    }
}

impl Module {
    pub fn remove_aliases_from_used_lists(self) {
        unsafe { np_remove_aliases_from_used_lists(self.0) }
    }

    /// Turns `!nvvm.annotations` into attributes, as LLVM's readers do, and says whether there was any to turn.
    pub fn upgrade_annotations(self) -> bool {
        unsafe { np_upgrade_annotations(self.0) }
    }

    pub fn is_name_taken(self, name: &str) -> bool {
        let alias = unsafe { LLVMGetNamedGlobalAlias(self.0, name.as_ptr().cast(), name.len()) };
        self.function(name).is_some() || self.variable(name).is_some() || !alias.is_null()
    }
}

impl Type {
    /// This function type with another result and other parameters.
    pub fn with_signature(self, result: Type, parameters: &[Type]) -> Type {
        let (count, variadic) = (parameters.len() as u32, self.is_variadic().into());
        Type(unsafe { LLVMFunctionType(result.0, parameters.as_ptr().cast_mut().cast(), count, variadic) })
    }
}
