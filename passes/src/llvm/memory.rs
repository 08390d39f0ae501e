//! Memory accesses, stack slots and where pointers point.

use super::sys::{core::*, prelude::*};
use super::{Builder, Expr, Inst, Module, Opcode, Type, UNNAMED, Value};

// SAFETY: each wrapper tests or asserts that it has a pointer, or the instruction that LLVM casts to.
unsafe extern "C" {
    fn np_is_observable(inst: LLVMValueRef) -> bool;
    fn np_pointed_object(pointer: LLVMValueRef) -> LLVMValueRef;
    fn np_strip_constant_offsets(pointer: LLVMValueRef, module: LLVMModuleRef, offset: *mut i64) -> LLVMValueRef;
    fn np_build_offset(builder: LLVMBuilderRef, module: LLVMModuleRef, address: LLVMValueRef) -> LLVMValueRef;
    fn np_is_static_alloca(inst: LLVMValueRef) -> bool;
    fn np_known_low_zeros(module: LLVMModuleRef, value: LLVMValueRef) -> u32;
    fn np_may_escape(pointer: LLVMValueRef) -> bool;
    fn np_can_raise_alignment(object: LLVMValueRef) -> bool;
    fn np_promise_only_reads(call: LLVMValueRef);
    fn np_may_write(inst: LLVMValueRef) -> bool;
    fn np_only_computes(inst: LLVMValueRef) -> bool;
    fn np_strip_aliases(pointer: LLVMValueRef) -> LLVMValueRef;
    fn np_strip_pointer_casts(pointer: LLVMValueRef) -> LLVMValueRef;
}

/// The alignment of an address that lies `offset` bytes from one with `alignment`.
pub fn alignment_at(alignment: u32, offset: i64) -> u32 {
    1 << alignment.ilog2().min(offset.trailing_zeros())
}

impl Module<'_> {
    /// How many low bits of an integer or a pointer are known to be zero.
    pub fn known_low_zeros(self, value: Value) -> u32 {
        assert!(value.ty().int_width().or(value.ty().address_space()).is_some());
        unsafe { np_known_low_zeros(self.0, value.raw()) }
    }
}

impl<'m> Value<'m> {
    /// Whether a copy of this pointer may be kept where its uses cannot be followed.
    pub fn may_escape(self) -> bool {
        assert!(self.ty().address_space().is_some());
        unsafe { np_may_escape(self.raw()) }
    }

    /// Whether this is a stack slot or a variable whose alignment is ours to choose.
    pub fn can_raise_alignment(self) -> bool {
        unsafe { np_can_raise_alignment(self.raw()) }
    }

    /// Sets the alignment of a variable, a stack slot, a load or a store.
    pub fn align_to(self, bytes: u32) {
        let kinds = [LLVMIsAGlobalVariable, LLVMIsAAllocaInst, LLVMIsALoadInst, LLVMIsAStoreInst];
        assert!(bytes.is_power_of_two() && kinds.into_iter().any(|kind| self.is(kind)));
        unsafe { LLVMSetAlignment(self.raw(), bytes) }
    }

    /// The type that a `getelementptr`, as an instruction or a constant, indexes.
    pub fn indexed_type(self) -> Option<Type<'m>> {
        (self.operator() == Some(Opcode::GetElementPtr))
            .then(|| Type::wrap(unsafe { LLVMGetGEPSourceElementType(self.0) }))
    }

    /// What this pointer is derived from by casts and offsets.
    pub fn pointed_object(self) -> Value<'m> {
        Value::wrap(unsafe { np_pointed_object(self.raw()) })
    }

    /// This pointer, then each that it is made from by a `getelementptr` or a cast.
    pub fn derivation(self) -> impl Iterator<Item = Value<'m>> {
        std::iter::successors(Some(self), |step| {
            match step.operator()? {
                Opcode::GetElementPtr | Opcode::AddrSpaceCast => step.operands().next(),
                // `pointed_object` sees through the phi by which a value leaves a loop.
                Opcode::Phi if step.operands().count() == 1 => step.operands().next(),
                _ => None,
            }
        })
    }

    /// This pointer as another one and a constant number of bytes.
    pub fn strip_constant_offsets(self, module: Module) -> (Value<'m>, i64) {
        assert!(self.ty().address_space().is_some());
        let mut offset = 0;
        (Value::wrap(unsafe { np_strip_constant_offsets(self.raw(), module.0, &mut offset) }), offset)
    }

    pub fn strip_pointer_casts(self) -> Value<'m> {
        Value::wrap(unsafe { np_strip_pointer_casts(self.raw()) })
    }

    /// What a pointer is, seen through casts and aliases.
    pub fn strip_aliases(self) -> Value<'m> {
        Value::wrap(unsafe { np_strip_aliases(self.raw()) })
    }

    /// The alignment written on a variable, an `alloca` or a memory access; 0 if there is none.
    pub fn stated_alignment(self) -> u32 {
        let kinds = [
            LLVMIsAGlobalObject,
            LLVMIsAAllocaInst,
            LLVMIsALoadInst,
            LLVMIsAStoreInst,
            LLVMIsAAtomicRMWInst,
            LLVMIsAAtomicCmpXchgInst,
        ];
        if kinds.into_iter().any(|kind| self.is(kind)) { unsafe { LLVMGetAlignment(self.0) } } else { 0 }
    }
}

impl<'m> Inst<'m> {
    /// The pointer of a load, a store, an `atomicrmw` or a `cmpxchg`.
    pub fn accessed_pointer(self) -> Option<Value<'m>> {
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

    pub fn is_volatile(self) -> bool {
        self.accessed_pointer().is_some() && unsafe { LLVMGetVolatile(self.raw()) != 0 }
    }

    /// Makes a load read through another pointer, which may be in another space.
    pub fn load_from(self, pointer: Value) {
        assert!(self.opcode() == Opcode::Load && pointer.ty().address_space().is_some());
        super::scope::note_edit();
        unsafe { LLVMSetOperand(self.raw(), 0, pointer.0) }
    }

    /// Tells LLVM that what a load reads does not change while the kernel runs.
    pub fn mark_invariant(self) {
        self.set_metadata("invariant.load", None, &[]);
    }

    pub fn set_volatile(self, is_volatile: bool) {
        assert!(self.accessed_pointer().is_some());
        unsafe { LLVMSetVolatile(self.raw(), is_volatile.into()) }
    }

    /// Tells LLVM that a call writes to no memory that outlasts it.
    pub fn promise_only_reads(self) {
        assert!(self.is_call());
        unsafe { np_promise_only_reads(self.raw()) }
    }

    pub fn may_write(self) -> bool {
        unsafe { np_may_write(self.raw()) }
    }

    /// Whether it touches no memory, has no effect and involves no other thread.
    pub fn only_computes(self) -> bool {
        unsafe { np_only_computes(self.raw()) }
    }

    /// Whether it may write memory, synchronise, throw or never end.
    pub fn is_observable(self) -> bool {
        unsafe { np_is_observable(self.raw()) }
    }

    /// Whether it starts or ends the life of a stack slot.
    pub fn marks_lifetime(self) -> bool {
        self.callee().and_then(|callee| callee.intrinsic_name()).is_some_and(|name| name.starts_with("llvm.lifetime."))
    }

    /// What an `alloca` holds one or more of.
    pub fn slot_type(self) -> Option<Type<'m>> {
        self.is(LLVMIsAAllocaInst).then(|| Type::wrap(unsafe { LLVMGetAllocatedType(self.raw()) }))
    }

    /// Whether this is an `alloca` that is part of its function's fixed frame.
    pub fn is_fixed_slot(self) -> bool {
        self.is(LLVMIsAAllocaInst) && unsafe { np_is_static_alloca(self.raw()) }
    }
}

impl Builder {
    /// How many bytes, as an `i64`, the `getelementptr`s and casts that make a pointer add to where they start.
    pub fn offset_in_object(&self, pointer: Value) -> Expr<'_> {
        pointer.derivation().filter(|step| step.indexed_type().is_some()).fold(self.i64(0), |sum, step| {
            sum + self
                .expr(Value::wrap(unsafe { np_build_offset(self.raw(), self.module().0, step.0) }))
                .convert_signed(sum.ty())
        })
    }
}

impl<'b> Expr<'b> {
    /// This pointer moved by a number of bytes.
    pub fn offset(self, bytes: Expr) -> Expr<'b> {
        assert!(self.ty().scalar().address_space().is_some() && bytes.ty().scalar().int_width().is_some());
        let (builder, mut index) = (self.builder, bytes.value.0);
        let byte = builder.module().int(8);
        builder.built(unsafe { LLVMBuildGEP2(builder.raw(), byte.0, self.value.0, &mut index, 1, UNNAMED) })
    }

    /// This pointer with the indices of a scalar `getelementptr`, whose own pointer may be in another space.
    pub fn indexed_like(self, model: Inst) -> Expr<'b> {
        let ty = model.indexed_type().expect("it is a getelementptr");
        assert!(self.ty().address_space().is_some() && model.ty().address_space().is_some());
        let mut indices: Vec<_> = model.operands().skip(1).map(|index| index.0).collect();
        let build = if unsafe { LLVMIsInBounds(model.raw()) } != 0 { LLVMBuildInBoundsGEP2 } else { LLVMBuildGEP2 };
        let (builder, count) = (self.builder, indices.len() as u32);
        builder.built(unsafe { build(builder.raw(), ty.0, self.value.0, indices.as_mut_ptr(), count, UNNAMED) })
    }

    /// Loads through this pointer, with the type's natural alignment.
    pub fn load(self, ty: Type) -> Expr<'b> {
        assert!(self.ty().address_space().is_some());
        self.builder.built(unsafe { LLVMBuildLoad2(self.builder.raw(), ty.0, self.value.0, UNNAMED) })
    }

    /// Loads the byte at an offset from this pointer.
    pub fn byte_at(self, index: Expr) -> Expr<'b> {
        self.offset(index).load(self.builder.module().int(8))
    }

    /// Stores through this pointer, with the type's natural alignment.
    pub fn store(self, value: Expr) -> Expr<'b> {
        assert!(self.ty().address_space().is_some());
        self.builder.built(unsafe { LLVMBuildStore(self.builder.raw(), value.value.0, self.value.0) })
    }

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

    /// The same value, or any one value if it is poison.
    pub fn frozen(self) -> Expr<'b> {
        self.builder.built(unsafe { LLVMBuildFreeze(self.builder.raw(), self.value.0, UNNAMED) })
    }

    /// Loads from memory that does not change while the kernel runs.
    pub fn load_invariant(self, ty: Type) -> Expr<'b> {
        let load = self.load(ty);
        Inst(load.value).mark_invariant();
        if ty.lanes().is_none() {
            return load;
        }
        // LLVM would split the load into its lanes and forget that they are invariant.
        load.frozen()
    }
}
