//! What functions, variables and aliases have in common.

use super::sys::{core::*, prelude::*, target::*};
use super::{Module, Type, Value};

pub use super::sys::LLVMLinkage as Linkage;

unsafe extern "C" {
    fn np_remove_dead_constant_users(global: LLVMValueRef);
    fn np_is_discardable(global: LLVMValueRef) -> bool;
    fn np_is_interposable(global: LLVMValueRef) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Global(pub(super) Value);

impl Global {
    pub(super) fn raw(self) -> LLVMValueRef {
        self.0.0
    }

    pub fn module(self) -> Module {
        Module(unsafe { LLVMGetGlobalParent(self.raw()) })
    }

    /// The type of a variable's contents, or of a function.
    pub fn value_type(self) -> Type {
        Type(unsafe { LLVMGlobalGetValueType(self.raw()) })
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.raw()) != 0 }
    }

    pub fn linkage(self) -> Linkage {
        unsafe { LLVMGetLinkage(self.raw()) }
    }

    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.raw(), linkage) }
    }

    /// Whether no other module can name it.
    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
    }

    pub fn initializer(self) -> Option<Value> {
        self.is(LLVMIsAGlobalVariable).then(|| Value::present(unsafe { LLVMGetInitializer(self.raw()) }))?
    }

    /// Erases a function or a variable if nothing uses it, and says whether it did.
    pub fn erase_if_unused(self) -> bool {
        unsafe { np_remove_dead_constant_users(self.raw()) };
        match self.is_used() {
            false if self.is(LLVMIsAFunction) => unsafe { LLVMDeleteFunction(self.raw()) },
            false if self.is(LLVMIsAGlobalVariable) => unsafe { LLVMDeleteGlobal(self.raw()) },
            _ => return false,
        }
        true
    }

    /// The alignment that the optimiser takes a variable to have.
    pub fn preferred_alignment(self) -> u32 {
        assert!(self.is(LLVMIsAGlobalVariable));
        unsafe { LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(self.module().0), self.raw()) }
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
