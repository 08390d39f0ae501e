//! Loads, stores and atomics that state more than a type. `self` is the pointer.

use super::sys::LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic as Relaxed;
use super::sys::core::*;
use super::{Expr, Type, UNNAMED};

/// An operation of `atomicrmw`. Mirrors the list in the shim's `np_build_update`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Update {
    Xchg,
    Add,
    Sub,
    And,
    Or,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
    FAdd,
    UIncWrap,
    UDecWrap,
}

impl<'b> Expr<'b> {
    pub fn load_with_alignment(self, ty: Type, alignment: u32) -> Expr<'b> {
        let load = self.load(ty);
        unsafe { LLVMSetAlignment(load.value.0, alignment) };
        load
    }

    pub fn store_with_alignment(self, value: Expr, alignment: u32) -> Expr<'b> {
        let store = self.store(value);
        unsafe { LLVMSetAlignment(store.value.0, alignment) };
        store
    }

    /// Loads from memory that does not change while the kernel runs.
    pub fn load_invariant(self, ty: Type) -> Expr<'b> {
        let (load, context, kind) = (self.load(ty), self.builder.module().context(), "invariant.load");
        unsafe {
            let empty = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, std::ptr::null_mut(), 0));
            let kind = LLVMGetMDKindIDInContext(context, kind.as_ptr().cast(), kind.len() as u32);
            LLVMSetMetadata(load.value.0, kind, empty);
        }
        if ty.lanes().is_none() {
            return load;
        }
        // LLVM would split the load into its lanes and forget that they are invariant.
        self.builder.built(unsafe { LLVMBuildFreeze(self.builder.raw, load.value.0, UNNAMED) })
    }

    fn scope_id(self, scope: &str) -> u32 {
        unsafe { LLVMGetSyncScopeID(self.builder.module().context(), scope.as_ptr().cast(), scope.len()) }
    }

    /// Gives the old value. The empty scope is the whole system.
    pub fn relaxed_update(self, update: Update, value: Expr, scope: &str) -> Expr<'b> {
        let (raw, scope) = (self.builder.raw, self.scope_id(scope));
        let built = unsafe { LLVMBuildAtomicRMWSyncScope(raw, update, self.value.0, value.value.0, Relaxed, scope) };
        self.builder.built(built)
    }

    pub fn relaxed_compare_exchange(self, expected: Expr, new: Expr, scope: &str) -> Expr<'b> {
        let (raw, scope, [pointer, expected, new]) =
            (self.builder.raw, self.scope_id(scope), [self, expected, new].map(|each| each.value.0));
        let built = unsafe { LLVMBuildAtomicCmpXchgSyncScope(raw, pointer, expected, new, Relaxed, Relaxed, scope) };
        self.builder.built(built).part(0)
    }
}
