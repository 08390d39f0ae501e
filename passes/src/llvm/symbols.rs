//! Copies, retypes and removes functions, variables and aliases.

use super::sys::{LLVMVisibility, core::*, prelude::*};
use super::{Builder, Expr, Function, Global, Linkage, Module, Type, Value};

// SAFETY: each wrapper asserts the kind of symbol or call that it changes, and that the counts of parameters agree.
unsafe extern "C" {
    fn np_copy_function(function: LLVMValueRef) -> LLVMValueRef;
    fn np_move_to_signature(function: LLVMValueRef, ty: LLVMTypeRef) -> LLVMValueRef;
    fn np_call_with_signature(call: LLVMValueRef, ty: LLVMTypeRef, arguments: *const Value) -> LLVMValueRef;
    fn np_remove_aliases_from_used_lists(module: LLVMModuleRef);
    fn np_keep_through_link(symbol: LLVMValueRef);
    fn np_upgrade_annotations(module: LLVMModuleRef) -> bool;
    fn np_replace_contents(variable: LLVMValueRef, contents: LLVMValueRef);
}

impl<'m> Function<'m> {
    /// A copy of a definition, in no comdat.
    pub fn copy(self, name: &str, linkage: Linkage) -> Function<'m> {
        let copy = Function::wrap(unsafe { np_copy_function(self.raw()) });
        copy.set_name(name);
        copy.set_linkage(linkage);
        copy
    }

    /// A function of another type that takes over this one's name, body and uses. The body still uses this one's
    /// parameters, and returns what it did.
    pub fn move_to_signature(self, ty: Type) -> Function<'m> {
        assert_eq!(ty.parameters().len(), self.parameters().len());
        super::scope::note_edit();
        Function::wrap(unsafe { np_move_to_signature(self.raw(), ty.0) })
    }
}

impl Builder {
    /// The call that the builder stands before, again, with another function type.
    pub fn call_with_signature(&self, ty: Type, arguments: &[Value]) -> Expr<'_> {
        let call = self.position();
        assert!(call.is_call() && call.arguments().len() == arguments.len());
        self.expr(Value::wrap(unsafe { np_call_with_signature(call.raw(), ty.0, arguments.as_ptr()) }))
    }
}

impl Global<'_> {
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
}

impl Module<'_> {
    pub fn remove_aliases_from_used_lists(self) {
        unsafe { np_remove_aliases_from_used_lists(self.0) }
    }

    /// Turns `!nvvm.annotations` into attributes, as LLVM's readers do, and says whether there was any to turn.
    pub fn upgrade_annotations(self) -> bool {
        unsafe { np_upgrade_annotations(self.0) }
    }
}
