//! Memory accesses, atomic ones included, and the addresses that they use.

use super::sys::{LLVMAtomicOrdering, core::*, prelude::*};
use super::{Builder, Expr, Inst, Module, Opcode, Type, UNNAMED, Value};

unsafe extern "C" {
    fn np_known_low_zeros(module: LLVMModuleRef, value: LLVMValueRef) -> u32;
    fn np_may_escape(pointer: LLVMValueRef) -> bool;
    fn np_can_raise_alignment(object: LLVMValueRef) -> bool;
    fn np_may_write(inst: LLVMValueRef) -> bool;
    fn np_only_computes(inst: LLVMValueRef) -> bool;
    fn np_build_atomic_operation(builder: LLVMBuilderRef, atomic: LLVMValueRef, old: LLVMValueRef) -> LLVMValueRef;
}

/// LLVM's way to say that an access avoids some address spaces.
const AVOIDED_SPACES: &str = "noalias.addrspace";

fn ordering_named(name: &str) -> LLVMAtomicOrdering {
    use LLVMAtomicOrdering::*;
    match name {
        "unordered" => LLVMAtomicOrderingUnordered,
        "monotonic" => LLVMAtomicOrderingMonotonic,
        "acquire" => LLVMAtomicOrderingAcquire,
        "release" => LLVMAtomicOrderingRelease,
        "acq_rel" => LLVMAtomicOrderingAcquireRelease,
        "seq_cst" => LLVMAtomicOrderingSequentiallyConsistent,
        _ => panic!("{name} is no ordering"),
    }
}

/// The alignment of an address that lies `offset` bytes from one with `alignment`.
pub fn alignment_at(alignment: u32, offset: i64) -> u32 {
    1 << alignment.ilog2().min(offset.trailing_zeros())
}

impl Module {
    fn scope_named(self, name: &str) -> u32 {
        unsafe { LLVMGetSyncScopeID(self.context(), name.as_ptr().cast(), name.len()) }
    }

    fn avoided_spaces_kind(self) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.context(), AVOIDED_SPACES.as_ptr().cast(), AVOIDED_SPACES.len() as u32) }
    }

    /// How many low bits of an integer or a pointer are known to be zero.
    pub fn known_low_zeros(self, value: Value) -> u32 {
        assert!(value.ty().int_width().or(value.ty().address_space()).is_some());
        unsafe { np_known_low_zeros(self.0, value.0) }
    }
}

impl Value {
    /// Whether a copy of this pointer may be kept where its uses cannot be followed.
    pub fn may_escape(self) -> bool {
        assert!(self.ty().address_space().is_some());
        unsafe { np_may_escape(self.0) }
    }

    /// Whether this is a stack slot or a variable whose alignment is ours to choose.
    pub fn can_raise_alignment(self) -> bool {
        unsafe { np_can_raise_alignment(self.0) }
    }

    /// Sets the alignment of a variable, a stack slot, a load or a store.
    pub fn align_to(self, bytes: u32) {
        let kinds = [LLVMIsAGlobalVariable, LLVMIsAAllocaInst, LLVMIsALoadInst, LLVMIsAStoreInst];
        assert!(bytes.is_power_of_two() && kinds.into_iter().any(|kind| self.is(kind)));
        unsafe { LLVMSetAlignment(self.0, bytes) }
    }

    /// The type that a `getelementptr`, as an instruction or a constant, indexes.
    pub fn indexed_type(self) -> Option<Type> {
        (self.operator() == Some(Opcode::GetElementPtr)).then(|| Type(unsafe { LLVMGetGEPSourceElementType(self.0) }))
    }
}

impl Inst {
    /// The pointer of a load, a store, an `atomicrmw` or a `cmpxchg`.
    pub fn accessed_pointer(self) -> Option<Value> {
        match self.opcode() {
            Opcode::Load | Opcode::AtomicRMW | Opcode::AtomicCmpXchg => Some(self.operand(0)),
            Opcode::Store => Some(self.operand(1)),
            _ => None,
        }
    }

    /// Whether this is a load or a store that is neither volatile nor atomic.
    pub fn is_plain_access(self) -> bool {
        matches!(self.opcode(), Opcode::Load | Opcode::Store)
            && unsafe { LLVMGetVolatile(self.raw()) == 0 && LLVMIsAtomic(self.raw()) == 0 }
    }

    pub fn set_volatile(self, is_volatile: bool) {
        assert!(self.accessed_pointer().is_some());
        unsafe { LLVMSetVolatile(self.raw(), is_volatile.into()) }
    }

    pub fn may_write(self) -> bool {
        unsafe { np_may_write(self.raw()) }
    }

    /// Whether it touches no memory, has no effect and involves no other thread.
    pub fn only_computes(self) -> bool {
        unsafe { np_only_computes(self.raw()) }
    }

    /// Whether an addition is flagged as not wrapping, or an `or` as having no bits in common.
    pub fn never_wraps(self, signed: bool) -> bool {
        0 != match self.opcode() {
            Opcode::Add if signed => unsafe { LLVMGetNSW(self.raw()) },
            Opcode::Add => unsafe { LLVMGetNUW(self.raw()) },
            Opcode::Or => unsafe { LLVMGetIsDisjoint(self.raw()) },
            _ => 0,
        }
    }

    /// Whether a `zext` is flagged as never given a negative number.
    pub fn is_never_negative(self) -> bool {
        self.opcode() == Opcode::ZExt && unsafe { LLVMGetNNeg(self.raw()) } != 0
    }

    /// Makes an access atomic, or changes how; the words are those of IR, and a `cmpxchg` fails with no ordering.
    pub fn synchronise(self, ordering: &str, scope: &str) {
        assert!(self.accessed_pointer().is_some());
        if self.opcode() == Opcode::AtomicCmpXchg {
            unsafe { LLVMSetCmpXchgSuccessOrdering(self.raw(), ordering_named(ordering)) };
            unsafe { LLVMSetCmpXchgFailureOrdering(self.raw(), ordering_named("monotonic")) };
        } else {
            unsafe { LLVMSetOrdering(self.raw(), ordering_named(ordering)) };
        }
        self.set_scope(scope);
    }

    pub fn set_scope(self, scope: &str) {
        assert!(unsafe { LLVMIsAtomic(self.raw()) } != 0);
        unsafe { LLVMSetAtomicSyncScopeID(self.raw(), self.function().module().scope_named(scope)) }
    }

    /// Whether an atomic is marked as never given an address in this space.
    pub fn avoids_space(self, space: u32) -> bool {
        let kind = self.function().module().avoided_spaces_kind();
        let Some(node) = Value::present(unsafe { LLVMGetMetadata(self.raw(), kind) }) else { return false };
        let count = unsafe { LLVMGetMDNodeNumOperands(node.0) } as u32;
        let bound = |at| Value(unsafe { LLVMGetOperand(node.0, at) }).as_int().unwrap_or(0);
        (0..count / 2).any(|range| (bound(2 * range)..bound(2 * range + 1)).contains(&space.into()))
    }

    pub fn mark_avoiding_space(self, space: u32) {
        let module = self.function().module();
        unsafe {
            let mut range = [space, space + 1].map(|bound| LLVMValueAsMetadata(module.int(32).int(bound.into()).0));
            let node = LLVMMDNodeInContext2(module.context(), range.as_mut_ptr(), range.len());
            LLVMSetMetadata(self.raw(), module.avoided_spaces_kind(), LLVMMetadataAsValue(module.context(), node));
        }
    }
}

impl Builder {
    pub fn insert_fence(&self, ordering: &str, scope: &str) {
        let scope = self.module().scope_named(scope);
        unsafe { LLVMBuildFenceSyncScope(self.raw, ordering_named(ordering), scope, UNNAMED) };
    }

    /// What an `atomicrmw` would store if it read `old`.
    pub fn atomic_operation(&self, atomic: Inst, old: Expr) -> Expr<'_> {
        assert!(atomic.opcode() == Opcode::AtomicRMW && atomic.ty() == old.ty());
        self.expr(Value(unsafe { np_build_atomic_operation(self.raw, atomic.raw(), old.value.0) }))
    }

    /// A relaxed `atomicrmw umax`, or `umin`.
    pub fn atomic_unsigned_bound(&self, is_maximum: bool, pointer: Value, value: Value, scope: &str) -> Expr<'_> {
        let operation = if is_maximum { super::Update::UMax } else { super::Update::UMin };
        let (ordering, scope) = (ordering_named("monotonic"), self.module().scope_named(scope));
        self.built(unsafe { LLVMBuildAtomicRMWSyncScope(self.raw, operation, pointer.0, value.0, ordering, scope) })
    }

    /// Inserts a copy of an instruction, with the same operands and source location.
    pub fn copy_of(&self, inst: Inst) -> Inst {
        unsafe {
            let copy = LLVMInstructionClone(inst.raw());
            LLVMInsertIntoBuilder(self.raw, copy);
            let location = super::sys::debuginfo::LLVMInstructionGetDebugLoc(inst.raw());
            super::sys::debuginfo::LLVMInstructionSetDebugLoc(copy, location);
            Inst::wrap(copy)
        }
    }
}
