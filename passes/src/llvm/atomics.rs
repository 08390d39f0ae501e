//! Atomic accesses and fences: their orderings, scopes and operations.

use super::sys::LLVMAtomicOrdering::{LLVMAtomicOrderingMonotonic as Relaxed, *};
use super::sys::{LLVMAtomicOrdering, core::*, prelude::*};
use super::{Builder, Expr, Inst, Module, Opcode, UNNAMED, Value, copy_text, literal};
use std::ffi::c_char;
use std::fmt;

// SAFETY: each wrapper asserts that it has an atomic of the kind that LLVM casts to. Names are LLVM's own literals.
unsafe extern "C" {
    fn np_atomic_operation_name(inst: LLVMValueRef) -> *const c_char;
    fn np_atomic_ordering(inst: LLVMValueRef) -> LLVMAtomicOrdering;
    fn np_atomic_scope_name(inst: LLVMValueRef, length: *mut usize) -> *const c_char;
    fn np_build_atomic_operation(builder: LLVMBuilderRef, atomic: LLVMValueRef, old: LLVMValueRef) -> LLVMValueRef;
}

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

const UPDATES: [(Update, &str); 13] = [
    (Update::Xchg, "xchg"),
    (Update::Add, "add"),
    (Update::Sub, "sub"),
    (Update::And, "and"),
    (Update::Or, "or"),
    (Update::Xor, "xor"),
    (Update::Max, "max"),
    (Update::Min, "min"),
    (Update::UMax, "umax"),
    (Update::UMin, "umin"),
    (Update::FAdd, "fadd"),
    (Update::UIncWrap, "uinc_wrap"),
    (Update::UDecWrap, "udec_wrap"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

/// In the order of the enum, each with its word in IR.
const ORDERINGS: [(Ordering, LLVMAtomicOrdering, &str); 6] = [
    (Ordering::Unordered, LLVMAtomicOrderingUnordered, "unordered"),
    (Ordering::Monotonic, Relaxed, "monotonic"),
    (Ordering::Acquire, LLVMAtomicOrderingAcquire, "acquire"),
    (Ordering::Release, LLVMAtomicOrderingRelease, "release"),
    (Ordering::AcquireRelease, LLVMAtomicOrderingAcquireRelease, "acq_rel"),
    (Ordering::Sequential, LLVMAtomicOrderingSequentiallyConsistent, "seq_cst"),
];

impl Ordering {
    fn raw(self) -> LLVMAtomicOrdering {
        ORDERINGS[self as usize].1
    }
}

impl fmt::Display for Ordering {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(ORDERINGS[*self as usize].2)
    }
}

/// An atomic instruction's synchronisation.
pub struct Synchronisation {
    /// For a `cmpxchg`, the stronger of its two.
    pub ordering: Ordering,
    /// Empty for the whole system.
    pub scope: String,
}

/// LLVM's way to say that an access avoids some address spaces.
const AVOIDED_SPACES: &str = "noalias.addrspace";

impl<'b> Expr<'b> {
    /// Gives the old value. The empty scope is the whole system.
    pub fn relaxed_update(self, update: Update, value: Expr, scope: &str) -> Expr<'b> {
        let (raw, scope) = (self.builder.raw(), self.builder.module().scope_named(scope));
        let built = unsafe { LLVMBuildAtomicRMWSyncScope(raw, update, self.value.0, value.value.0, Relaxed, scope) };
        self.builder.built(built)
    }

    /// Makes this load or store atomic.
    pub fn ordered(self, ordering: Ordering, scope: &str) -> Expr<'b> {
        self.value.as_inst().expect("it is an access").synchronise(ordering, scope);
        self
    }

    pub fn relaxed_compare_exchange(self, expected: Expr, new: Expr, scope: &str) -> Expr<'b> {
        let (raw, scope, [pointer, expected, new]) = (
            self.builder.raw(),
            self.builder.module().scope_named(scope),
            [self, expected, new].map(|each| each.value.0),
        );
        let built = unsafe { LLVMBuildAtomicCmpXchgSyncScope(raw, pointer, expected, new, Relaxed, Relaxed, scope) };
        self.builder.built(built).part(0)
    }
}

impl Inst<'_> {
    /// The operation of an `atomicrmw`, if it is one that PTX has an instruction for.
    pub fn update(self) -> Option<Update> {
        let name = self.atomic_operation_name()?;
        UPDATES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// `add`, `fmax` and so on, for an `atomicrmw`.
    pub fn atomic_operation_name(self) -> Option<&'static str> {
        self.is(LLVMIsAAtomicRMWInst).then(|| unsafe { literal(np_atomic_operation_name(self.raw())) })
    }

    pub fn synchronisation(self) -> Option<Synchronisation> {
        let (raw, mut length) = (unsafe { np_atomic_ordering(self.raw()) }, 0);
        let &(ordering, ..) = ORDERINGS.iter().find(|row| row.1 == raw)?;
        let scope = unsafe { copy_text(np_atomic_scope_name(self.raw(), &mut length), length) };
        Some(Synchronisation { ordering, scope })
    }

    /// Makes an access atomic, or changes how. A `cmpxchg` fails with no ordering.
    pub fn synchronise(self, ordering: Ordering, scope: &str) {
        assert!(self.accessed_pointer().is_some());
        if self.opcode() == Opcode::AtomicCmpXchg {
            unsafe { LLVMSetCmpXchgSuccessOrdering(self.raw(), ordering.raw()) };
            unsafe { LLVMSetCmpXchgFailureOrdering(self.raw(), Relaxed) };
        } else {
            unsafe { LLVMSetOrdering(self.raw(), ordering.raw()) };
        }
        self.set_scope(scope);
    }

    pub fn set_scope(self, scope: &str) {
        assert!(unsafe { LLVMIsAtomic(self.raw()) } != 0);
        unsafe { LLVMSetAtomicSyncScopeID(self.raw(), self.function().module().scope_named(scope)) }
    }

    /// Whether an atomic is marked as never given an address in this space.
    pub fn avoids_space(self, space: u32) -> bool {
        let kind = self.function().module().metadata_kind(AVOIDED_SPACES);
        let Some(node) = Value::present(unsafe { LLVMGetMetadata(self.raw(), kind) }) else { return false };
        let count = unsafe { LLVMGetMDNodeNumOperands(node.0) } as u32;
        let bound = |at| Value::wrap(unsafe { LLVMGetOperand(node.0, at) }).as_int().unwrap_or(0);
        (0..count / 2).any(|range| (bound(2 * range)..bound(2 * range + 1)).contains(&space.into()))
    }

    pub fn mark_avoiding_space(self, space: u32) {
        let int = self.function().module().int(32);
        self.set_metadata(AVOIDED_SPACES, None, &[space, space + 1].map(|bound| int.int(bound.into())));
    }
}

impl Module<'_> {
    fn scope_named(self, name: &str) -> u32 {
        unsafe { LLVMGetSyncScopeID(self.context(), name.as_ptr().cast(), name.len()) }
    }
}

impl Builder {
    pub fn insert_fence(&self, ordering: Ordering, scope: &str) {
        let scope = self.module().scope_named(scope);
        unsafe { LLVMBuildFenceSyncScope(self.raw(), ordering.raw(), scope, UNNAMED) };
    }

    /// What an `atomicrmw` would store if it read `old`.
    pub fn atomic_operation(&self, atomic: Inst, old: Expr) -> Expr<'_> {
        assert!(atomic.opcode() == Opcode::AtomicRMW && atomic.ty() == old.ty());
        self.expr(Value::wrap(unsafe { np_build_atomic_operation(self.raw(), atomic.raw(), old.value.0) }))
    }
}
