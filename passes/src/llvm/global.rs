//! What functions, variables and aliases have in common.

use super::sys::{core::*, prelude::*, target::*};
use super::{Linkage, Module, Type, Value};

// SAFETY: a wrapper that needs a variable tests or asserts that it has one.
unsafe extern "C" {
    fn np_is_discardable(global: LLVMValueRef) -> bool;
    fn np_is_interposable(global: LLVMValueRef) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Global<'m>(pub(super) Value<'m>);

impl<'m> Global<'m> {
    pub fn module(self) -> Module<'m> {
        Module::wrap(unsafe { LLVMGetGlobalParent(self.raw()) })
    }

    /// The type of a variable's contents, or of a function.
    pub fn value_type(self) -> Type<'m> {
        Type::wrap(unsafe { LLVMGlobalGetValueType(self.raw()) })
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.raw()) != 0 }
    }

    pub fn linkage(self) -> Linkage {
        unsafe { LLVMGetLinkage(self.raw()) }.into()
    }

    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.raw(), linkage.into()) }
    }

    /// Whether no other module can name it.
    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::Internal | Linkage::Private)
    }

    pub fn initializer(self) -> Option<Value<'m>> {
        self.is(LLVMIsAGlobalVariable).then(|| Value::present(unsafe { LLVMGetInitializer(self.raw()) }))?
    }

    /// The alignment that the optimiser takes a variable to have.
    pub fn preferred_alignment(self) -> u32 {
        assert!(self.is(LLVMIsAGlobalVariable));
        unsafe { LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(self.module().0), self.raw()) }
    }

    /// Whether it is a variable that keeps the contents that the module gives it.
    pub fn is_fixed_table(self) -> bool {
        self.initializer().is_some()
            && unsafe { LLVMIsGlobalConstant(self.raw()) } != 0
            && !self.is_externally_initialised()
            && !self.is_interposable()
    }

    pub fn is_per_thread(self) -> bool {
        self.is(LLVMIsAGlobalVariable) && unsafe { LLVMIsThreadLocal(self.raw()) } != 0
    }

    /// Whether its linkage lets this module drop it when nothing uses it.
    pub fn is_discardable(self) -> bool {
        unsafe { np_is_discardable(self.raw()) }
    }

    /// Whether a link may put a different definition in its place.
    pub fn is_interposable(self) -> bool {
        unsafe { np_is_interposable(self.raw()) }
    }

    pub fn is_externally_initialised(self) -> bool {
        self.is(LLVMIsAGlobalVariable) && unsafe { LLVMIsExternallyInitialized(self.raw()) } != 0
    }

    /// Keeps LLVM from folding loads of this variable.
    pub fn hide_initializer(self) {
        assert!(self.is(LLVMIsAGlobalVariable));
        unsafe { LLVMSetExternallyInitialized(self.raw(), 1) }
    }
}
