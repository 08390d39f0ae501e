//! Inserts instructions. Arithmetic is in `expr`, branches and loops in `control_flow`.

use super::sys::{LLVMInlineAsmDialect, core::*, debuginfo::*, prelude::*};
use super::{Expr, FastMath, Function, Global, Inst, Module, Type, UNNAMED, Value, scope};
use std::cell::{Cell, RefCell};

// SAFETY: the builder owns LLVM's, `raw` checks its position, and a call's arguments are checked against its type.

/// It lives as long as handles do. Its own are raw, so that it needs no lifetime.
pub struct Builder {
    raw: LLVMBuilderRef,
    /// New instructions go before this one.
    position: Cell<LLVMValueRef>,
    location: LLVMMetadataRef,
    fast_math: Cell<FastMath>,
    real_operations: RefCell<Vec<LLVMValueRef>>,
}

impl Builder {
    /// Inserts before `inst`, with its source location.
    pub fn before(inst: Inst<'_>) -> &Builder {
        let builder = Builder {
            raw: unsafe { LLVMCreateBuilderInContext(inst.function().module().context()) },
            position: Cell::new(inst.raw()),
            location: unsafe { LLVMInstructionGetDebugLoc(inst.raw()) },
            fast_math: Cell::default(),
            real_operations: RefCell::default(),
        };
        builder.move_before(inst);
        scope::keep(builder, *inst)
    }

    /// Inserts after an instruction that is neither a phi nor a terminator, with its source location.
    pub fn after(inst: Inst<'_>) -> &Builder {
        let builder = Builder::before(inst);
        builder.move_before(inst.next().expect("it is not a terminator"));
        builder
    }

    /// LLVM's builder, to insert with.
    pub(super) fn raw(&self) -> LLVMBuilderRef {
        assert!(!self.position().is_erased(), "a builder is used after its position was erased");
        scope::note_edit();
        self.raw
    }

    pub(super) fn position(&self) -> Inst<'_> {
        Inst::wrap(self.position.get())
    }

    pub(super) fn move_before(&self, inst: Inst) {
        self.position.set(inst.raw());
        unsafe {
            LLVMPositionBuilderBefore(self.raw, inst.raw());
            LLVMSetCurrentDebugLocation2(self.raw, self.location);
        }
    }

    /// Gives these flags to the floating-point instructions that follow, and returns the previous ones.
    pub fn set_fast_math(&self, flags: FastMath) -> FastMath {
        self.fast_math.replace(flags)
    }

    pub fn function(&self) -> Function<'_> {
        self.position().function()
    }

    pub fn module(&self) -> Module<'_> {
        self.function().module()
    }

    /// An existing value, to build on.
    pub fn expr<'v>(&self, value: impl Into<Value<'v>>) -> Expr<'_> {
        let value = value.into();
        let function = value.as_inst().map(Inst::function).or(value.parameter_of());
        let owner = function.map(|function| *function).or(value.as_global()).map(Global::module);
        // Being in the builder's module, it lives as long as that does.
        assert!(owner.is_none_or(|owner| owner == self.module()));
        Expr { builder: self, value: Value::wrap(value.0) }
    }

    pub fn bool(&self, value: bool) -> Expr<'_> {
        self.expr(self.module().int(1).int(value.into()))
    }

    pub fn i32(&self, value: i64) -> Expr<'_> {
        self.expr(self.module().int(32).int(value))
    }

    pub fn i64(&self, value: i64) -> Expr<'_> {
        self.expr(self.module().int(64).int(value))
    }

    pub(super) fn built(&self, raw: LLVMValueRef) -> Expr<'_> {
        if let Some(inst) = Value::wrap(raw).as_inst() {
            inst.add_fast_math(self.fast_math.get());
            // A call on constants is about to be folded.
            if inst.ty().is_real() && !inst.operands().all(Value::is_constant) {
                self.real_operations.borrow_mut().push(inst.raw());
            }
        }
        self.expr(Value::wrap(raw))
    }

    /// The instructions with a scalar floating-point result that it has inserted since this was last asked.
    pub fn take_real_operations(&self) -> Vec<Inst<'_>> {
        self.real_operations.take().into_iter().map(Inst::wrap).filter(|inst| !inst.is_erased()).collect()
    }

    /// Calls anything as a function of this type.
    pub fn call_as(&self, ty: Type, callee: Value, arguments: &[Expr]) -> Expr<'_> {
        let (expected, mut raw) = (ty.parameters(), arguments.iter().map(|each| each.value.0).collect::<Vec<_>>());
        let fixed = if ty.is_variadic() { expected.len() } else { arguments.len() };
        assert!(arguments.iter().take(fixed).map(|each| each.ty()).eq(expected), "bad call to {}", callee.name());
        self.built(unsafe { LLVMBuildCall2(self.raw(), ty.0, callee.0, raw.as_mut_ptr(), raw.len() as u32, UNNAMED) })
    }

    pub fn call(&self, callee: Function, arguments: &[Expr]) -> Expr<'_> {
        self.call_as(callee.value_type(), callee.into(), arguments)
    }

    /// Calls an intrinsic by its base name and overloaded types.
    pub fn intrinsic(&self, name: &str, overloads: &[Type], arguments: &[Expr]) -> Expr<'_> {
        if let Some(stand_in) = super::StandIn::of(name) {
            return stand_in.build(self, name, arguments);
        }
        self.call(self.module().intrinsic(name, overloads).unwrap_or_else(|| panic!("LLVM lacks {name}")), arguments)
    }

    /// Calls `llvm.nvvm.NAME`. An overloaded one takes the type of its first argument.
    pub fn nvvm(&self, name: &str, arguments: &[Expr]) -> Expr<'_> {
        self.intrinsic(&format!("llvm.nvvm.{name}"), arguments.first().map(|first| first.ty()).as_slice(), arguments)
    }

    /// Inline assembly. Without `has_effects` LLVM may move, merge and delete it.
    pub fn asm(&self, result: Type, text: &str, constraints: &str, has_effects: bool, arguments: &[Expr]) -> Expr<'_> {
        let ty = result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
        let code = unsafe {
            LLVMGetInlineAsm(
                ty.0,
                text.as_ptr().cast(),
                text.len(),
                constraints.as_ptr().cast(),
                constraints.len(),
                has_effects.into(),
                0,
                LLVMInlineAsmDialect::LLVMInlineAsmDialectATT,
                0,
            )
        };
        let call = self.call_as(ty, Value::wrap(code), arguments);
        let attributes: &[_] = if has_effects { &["nounwind"] } else { &["memory", "nounwind", "willreturn"] };
        for attribute in attributes {
            Inst(call.value).add_call_attribute(attribute);
        }
        call
    }

    /// A stack slot in the entry block, so that a loop does not grow the stack.
    pub fn stack_slot(&self, ty: Type, align: u32) -> Expr<'_> {
        let entry = Builder::before(self.function().instructions().next().expect("the function has a body"));
        unsafe {
            LLVMSetCurrentDebugLocation2(entry.raw(), std::ptr::null_mut());
            let slot = LLVMBuildAlloca(entry.raw(), ty.0, UNNAMED);
            LLVMSetAlignment(slot, align);
            self.built(slot)
        }
    }

    /// A struct, an array or a vector of these parts.
    pub fn aggregate<'b>(&'b self, ty: Type, parts: &[Expr<'b>]) -> Expr<'b> {
        parts.iter().zip(0..).fold(self.expr(ty.poison()), |whole, (&part, index)| whole.with_part(index, part))
    }

    /// Inserts a copy of an instruction, with the same operands and source location.
    pub fn copy_of(&self, inst: Inst) -> Inst<'_> {
        unsafe {
            let copy = LLVMInstructionClone(inst.raw());
            LLVMInsertIntoBuilder(self.raw(), copy);
            let location = LLVMInstructionGetDebugLoc(inst.raw());
            LLVMInstructionSetDebugLoc(copy, location);
            Inst::wrap(copy)
        }
    }

    /// The same, with each operand that `replacement` knows replaced.
    pub fn copy_with<'m>(&'m self, inst: Inst<'m>, replacement: impl Fn(Value<'m>) -> Option<Value<'m>>) -> Inst<'m> {
        let copy = self.copy_of(inst);
        for (operand, index) in inst.operands().zip(0..) {
            replacement(operand).inspect(|&new| copy.set_operand(index, new));
        }
        copy
    }

    /// A call's arguments, to build on.
    pub fn arguments_of(&self, call: Inst) -> Vec<Expr<'_>> {
        call.arguments().into_iter().map(|argument| self.expr(argument)).collect()
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}
