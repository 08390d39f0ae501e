//! Instructions, calls above all.

use super::sys::{core::*, prelude::*};
use super::value::InlineAssembly;
use super::{Block, FloatPredicate, Function, IntPredicate, Opcode, Signedness, Type, Value, literal, scope};
use std::ffi::c_char;

// SAFETY: each wrapper tests or asserts the opcode that LLVM casts to, and an operand's index and type.
unsafe extern "C" {
    fn np_clear_fast_math(inst: LLVMValueRef);
    fn np_opcode_name(inst: LLVMValueRef) -> *const c_char;
    fn np_fold_with_operands(inst: LLVMValueRef, operands: *const Value) -> LLVMValueRef;
    fn np_set_callee(call: LLVMValueRef, callee: LLVMValueRef);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst<'m>(pub(super) Value<'m>);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FastMath: u32 {
        const REASSOC = super::sys::LLVMFastMathAllowReassoc;
        const NNAN = super::sys::LLVMFastMathNoNaNs;
        const NINF = super::sys::LLVMFastMathNoInfs;
        const NSZ = super::sys::LLVMFastMathNoSignedZeros;
        const ARCP = super::sys::LLVMFastMathAllowReciprocal;
        const CONTRACT = super::sys::LLVMFastMathAllowContract;
        const AFN = super::sys::LLVMFastMathApproxFunc;
    }
}

impl<'m> Inst<'m> {
    pub(super) fn wrap(raw: LLVMValueRef) -> Inst<'m> {
        Inst(Value::wrap(raw))
    }

    pub fn opcode(self) -> Opcode {
        unsafe { LLVMGetInstructionOpcode(self.0.0) }.into()
    }

    pub fn block(self) -> Block<'m> {
        Block::wrap(unsafe { LLVMGetInstructionParent(self.raw()) })
    }

    pub fn function(self) -> Function<'m> {
        self.block().function()
    }

    pub fn next(self) -> Option<Inst<'m>> {
        Value::present(unsafe { LLVMGetNextInstruction(self.raw()) }).map(Inst)
    }

    pub fn operand(self, index: u32) -> Value<'m> {
        assert!((index as i32) < unsafe { LLVMGetNumOperands(self.raw()) });
        Value::wrap(unsafe { LLVMGetOperand(self.raw(), index) })
    }

    pub fn set_operand(self, index: u32, value: impl Into<Value<'m>>) {
        let value = value.into();
        assert!(self.operand(index).ty() == value.ty());
        scope::note_edit();
        unsafe { LLVMSetOperand(self.raw(), index, value.raw()) }
    }

    pub fn replace_operand(self, old: Value<'m>, new: impl Into<Value<'m>> + Copy) {
        for (_, index) in self.operands().zip(0..).filter(|&(operand, _)| operand == old) {
            self.set_operand(index, new);
        }
    }

    pub fn fast_math(self) -> FastMath {
        match unsafe { LLVMCanValueUseFastMathFlags(self.raw()) } {
            0 => FastMath::empty(),
            _ => FastMath::from_bits_truncate(unsafe { LLVMGetFastMathFlags(self.raw()) }),
        }
    }

    /// Adds flags, if this instruction takes any.
    pub fn add_fast_math(self, flags: FastMath) {
        if !flags.is_empty() && unsafe { LLVMCanValueUseFastMathFlags(self.raw()) } != 0 {
            unsafe { LLVMSetFastMathFlags(self.raw(), (self.fast_math() | flags).bits()) }
        }
    }

    pub fn remove_fast_math(self, flags: FastMath) {
        let old = self.fast_math();
        if old.intersects(flags) {
            unsafe { np_clear_fast_math(self.raw()) }
            self.add_fast_math(old - flags);
        }
    }

    /// Whether this is a call or an invoke.
    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Opcode::Call | Opcode::Invoke)
    }

    /// The inline assembly that a call runs.
    pub fn assembly(self) -> Option<InlineAssembly> {
        self.called_value()?.as_inline_assembly()
    }

    /// What a call or an invoke calls: a function, a pointer or inline assembly.
    pub fn called_value(self) -> Option<Value<'m>> {
        self.is_call().then(|| Value::wrap(unsafe { LLVMGetCalledValue(self.raw()) }))
    }

    pub fn callee(self) -> Option<Function<'m>> {
        self.called_value()?.as_function()
    }

    /// Whether it calls an intrinsic, named without its overloaded types.
    pub fn calls(self, intrinsic: &str) -> bool {
        self.callee().and_then(Function::intrinsic_name).is_some_and(|name| name == intrinsic)
    }

    /// The function type that a call gives its callee, which may differ from the callee's own.
    pub fn call_type(self) -> Type<'m> {
        assert!(self.is_call());
        Type::wrap(unsafe { LLVMGetCalledFunctionType(self.raw()) })
    }

    pub fn arguments(self) -> Vec<Value<'m>> {
        let count = if self.is_call() { unsafe { LLVMGetNumArgOperands(self.raw()) } } else { 0 };
        self.operands().take(count as usize).collect()
    }

    pub fn set_callee(self, callee: Function) {
        assert!(self.is_call());
        scope::note_edit();
        unsafe { np_set_callee(self.raw(), callee.raw()) }
    }

    pub fn opcode_name(self) -> &'static str {
        unsafe { literal(np_opcode_name(self.raw())) }
    }

    /// The constant that this would give with other operands of the same types. It changes nothing.
    pub fn fold_with(self, operands: &[Value]) -> Option<Value<'m>> {
        assert!(self.operands().map(Value::ty).eq(operands.iter().map(|operand| operand.ty())));
        Value::present(unsafe { np_fold_with_operands(self.raw(), operands.as_ptr()) })
    }

    /// The instructions before this one in its block, nearest first.
    pub fn preceding(self) -> impl Iterator<Item = Inst<'m>> {
        super::walk(unsafe { LLVMGetPreviousInstruction(self.raw()) }, LLVMGetPreviousInstruction).map(Inst::wrap)
    }

    pub fn int_predicate(self) -> Option<IntPredicate> {
        (self.opcode() == Opcode::ICmp).then(|| unsafe { LLVMGetICmpPredicate(self.raw()) }.into())
    }

    /// Whether it is a call that may not be moved to other threads' paths, such as a barrier.
    pub fn is_convergent(self) -> bool {
        self.has_call_attribute("convergent") || self.callee().is_some_and(|it| it.has_attribute("convergent"))
    }

    pub fn float_predicate(self) -> Option<FloatPredicate> {
        (self.opcode() == Opcode::FCmp).then(|| unsafe { LLVMGetFCmpPredicate(self.raw()) }.into())
    }

    /// Whether an addition, a product or a shift is flagged as not wrapping, or an `or` as having no bits in common.
    pub fn never_wraps(self, sign: Signedness) -> bool {
        0 != match self.opcode() {
            Opcode::Add | Opcode::Mul | Opcode::Shl if sign.is_signed() => unsafe { LLVMGetNSW(self.raw()) },
            Opcode::Add | Opcode::Mul | Opcode::Shl => unsafe { LLVMGetNUW(self.raw()) },
            Opcode::Or => unsafe { LLVMGetIsDisjoint(self.raw()) },
            _ => 0,
        }
    }

    /// Whether a `zext` is flagged as never given a negative number.
    pub fn is_never_negative(self) -> bool {
        self.opcode() == Opcode::ZExt && unsafe { LLVMGetNNeg(self.raw()) } != 0
    }

    /// Makes a call go through another pointer, in the convention of device functions.
    pub fn redirect_through(self, pointer: Value) {
        assert!(self.is_call());
        self.set_operand(self.operands().count() as u32 - 1, pointer);
        unsafe { LLVMSetInstructionCallConv(self.raw(), super::sys::LLVMCallConv::LLVMCCallConv as u32) }
    }

    /// Makes a call go to `callee` in its calling convention, keeping the call's own type.
    pub fn redirect(self, callee: Function) {
        self.redirect_through(callee.into());
        unsafe { LLVMSetInstructionCallConv(self.raw(), LLVMGetFunctionCallConv(callee.raw())) }
    }

    /// Whether it calls `callee` and does not also pass its address.
    pub fn only_calls(self, callee: Value) -> bool {
        self.called_value() == Some(callee) && !self.arguments().contains(&callee)
    }
}
