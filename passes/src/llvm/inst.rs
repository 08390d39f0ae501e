//! Instructions, calls above all.

use super::sys::{core::*, prelude::*};
use super::{Block, Function, Type, Value, literal};
use std::ffi::c_char;

pub use inkwell::values::InstructionOpcode as Opcode;
pub use inkwell::{FloatPredicate, IntPredicate};

unsafe extern "C" {
    fn np_opcode_name(inst: LLVMValueRef) -> *const c_char;
    fn np_fold_with_operands(inst: LLVMValueRef, operands: *const Value) -> LLVMValueRef;
    fn np_invoke_to_call(invoke: LLVMValueRef) -> LLVMValueRef;
    fn np_set_callee(call: LLVMValueRef, callee: LLVMValueRef);
    fn np_inline(call: LLVMValueRef) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst(pub(super) Value);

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

impl Inst {
    pub(super) fn wrap(raw: LLVMValueRef) -> Inst {
        Inst(Value(raw))
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.0.0
    }

    pub fn opcode(self) -> Opcode {
        unsafe { LLVMGetInstructionOpcode(self.raw()) }.into()
    }

    pub fn block(self) -> Block {
        Block(unsafe { LLVMGetInstructionParent(self.raw()) })
    }

    pub fn function(self) -> Function {
        self.block().function()
    }

    pub fn next(self) -> Option<Inst> {
        Value::present(unsafe { LLVMGetNextInstruction(self.raw()) }).map(Inst)
    }

    pub fn operand(self, index: u32) -> Value {
        assert!((index as i32) < unsafe { LLVMGetNumOperands(self.raw()) });
        Value(unsafe { LLVMGetOperand(self.raw(), index) })
    }

    pub fn set_operand(self, index: u32, value: impl Into<Value>) {
        let value = value.into();
        assert!(self.operand(index).ty() == value.ty());
        unsafe { LLVMSetOperand(self.raw(), index, value.0) }
    }

    pub fn replace_operand(self, old: Value, new: impl Into<Value> + Copy) {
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

    /// Whether this is a call or an invoke.
    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Opcode::Call | Opcode::Invoke)
    }

    /// What a call or an invoke calls: a function, a pointer or inline assembly.
    pub fn called_value(self) -> Option<Value> {
        self.is_call().then(|| Value(unsafe { LLVMGetCalledValue(self.raw()) }))
    }

    pub fn callee(self) -> Option<Function> {
        self.called_value()?.as_function()
    }

    /// Whether it calls an intrinsic, named without its overloaded types.
    pub fn calls(self, intrinsic: &str) -> bool {
        self.callee().and_then(Function::intrinsic_name).is_some_and(|name| name == intrinsic)
    }

    /// The function type that a call gives its callee, which may differ from the callee's own.
    pub fn call_type(self) -> Type {
        assert!(self.is_call());
        Type(unsafe { LLVMGetCalledFunctionType(self.raw()) })
    }

    pub fn arguments(self) -> Vec<Value> {
        let count = if self.is_call() { unsafe { LLVMGetNumArgOperands(self.raw()) } } else { 0 };
        self.operands().take(count as usize).collect()
    }

    pub fn set_callee(self, callee: Function) {
        assert!(self.is_call());
        unsafe { np_set_callee(self.raw(), callee.raw()) }
    }

    /// Inlines a call to a defined function and says whether LLVM could. Each one splits its block, so take a block's
    /// calls from last to first to stay linear.
    pub fn inline(self) -> bool {
        assert!(self.is_call());
        unsafe { np_inline(self.raw()) }
    }

    /// Erases an instruction that nothing uses. An invoke leaves a branch to its normal destination.
    pub fn erase(self) {
        assert!(!self.is_used());
        unsafe {
            let plain = if self.opcode() == Opcode::Invoke { np_invoke_to_call(self.raw()) } else { self.raw() };
            LLVMInstructionEraseFromParent(plain);
        }
    }

    /// Erases the instruction and gives its uses to `value`.
    pub fn replace(self, value: impl Into<Value>) {
        if self.is_used() {
            self.replace_uses(value);
        }
        self.erase();
    }

    pub fn opcode_name(self) -> &'static str {
        unsafe { literal(np_opcode_name(self.raw())) }
    }

    /// The constant that this would give with other operands of the same types. It changes nothing.
    pub fn fold_with(self, operands: &[Value]) -> Option<Value> {
        assert!(self.operands().map(Value::ty).eq(operands.iter().map(|operand| operand.ty())));
        Value::present(unsafe { np_fold_with_operands(self.raw(), operands.as_ptr()) })
    }

    /// The instructions before this one in its block, nearest first.
    pub fn preceding(self) -> impl Iterator<Item = Inst> {
        super::walk(unsafe { LLVMGetPreviousInstruction(self.raw()) }, LLVMGetPreviousInstruction).map(Inst::wrap)
    }

    pub fn float_predicate(self) -> Option<FloatPredicate> {
        (self.opcode() == Opcode::FCmp).then(|| unsafe { LLVMGetFCmpPredicate(self.raw()) }.into())
    }

    /// Whether an addition or a shift is flagged as not wrapping, or an `or` as having no bits in common.
    pub fn never_wraps(self, signed: bool) -> bool {
        0 != match self.opcode() {
            Opcode::Add | Opcode::Shl if signed => unsafe { LLVMGetNSW(self.raw()) },
            Opcode::Add | Opcode::Shl => unsafe { LLVMGetNUW(self.raw()) },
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
