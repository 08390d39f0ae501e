//! Any value: its type, its uses and what constant it is.

use super::scope::{self, Scoped};
use super::sys::{core::*, prelude::*};
use super::{Function, Global, Inst, Opcode, Type, copy_bytes, copy_text, take_message, walk};
use std::collections::HashSet;
use std::ffi::c_char;
use std::fmt;
use std::marker::PhantomData;

// SAFETY: these read only the value's own fields, which an erased one keeps, or else go through `raw`. Kinds are tested first.
unsafe extern "C" {
    fn np_constant_string(pointer: LLVMValueRef, length: *mut usize) -> *const c_char;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'m>(pub(super) LLVMValueRef, Scoped<'m>);

impl Value<'_> {
    pub(super) fn wrap(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }
}

pub struct InlineAssembly {
    pub text: String,
    pub constraints: String,
    pub is_volatile: bool,
}

impl<'m> Value<'m> {
    pub(super) fn present(raw: LLVMValueRef) -> Option<Value<'m>> {
        (!raw.is_null()).then_some(Value::wrap(raw))
    }

    pub(super) fn is(self, test: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
        !unsafe { test(self.0) }.is_null()
    }

    pub fn ty(self) -> Type<'m> {
        Type::wrap(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetValueName2(self.0, &mut length), length) }
    }

    /// Renames the value. LLVM adds a number if the name is taken.
    pub fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()) }
    }

    pub fn as_inst(self) -> Option<Inst<'m>> {
        self.is(LLVMIsAInstruction).then_some(Inst(self))
    }

    /// A function, a variable or an alias.
    pub fn as_global(self) -> Option<Global<'m>> {
        self.is(LLVMIsAGlobalValue).then_some(Global(self))
    }

    pub fn as_function(self) -> Option<Function<'m>> {
        self.is(LLVMIsAFunction).then_some(Function(Global(self)))
    }

    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    /// The sign-extended value of an integer constant of at most 64 bits.
    pub fn as_int(self) -> Option<i64> {
        (self.is(LLVMIsAConstantInt) && self.ty().int_width()? <= 64)
            .then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    /// The value of a scalar floating-point constant, if a double holds it exactly.
    pub fn as_real(self) -> Option<f64> {
        if !self.is(LLVMIsAConstantFP) || !self.ty().is_real() {
            return None;
        }
        let mut inexact = 0;
        let value = unsafe { LLVMConstRealGetDouble(self.0, &mut inexact) };
        (inexact == 0).then_some(value)
    }

    /// The bytes before the first NUL, if this points into a constant string.
    pub fn as_c_string(self) -> Option<Vec<u8>> {
        self.ty().address_space()?;
        let mut length = 0;
        let start = unsafe { np_constant_string(self.raw(), &mut length) };
        (!start.is_null()).then(|| unsafe { copy_bytes(start, length) })
    }

    /// The operands of an instruction or a constant.
    pub fn operands(self) -> impl Iterator<Item = Value<'m>> {
        let count = if self.is(LLVMIsAUser) { unsafe { LLVMGetNumOperands(self.0) } } else { 0 };
        (0..count as u32).filter_map(move |index| Value::present(unsafe { LLVMGetOperand(self.0, index) }))
    }

    pub fn is_used(self) -> bool {
        !unsafe { LLVMGetFirstUse(self.0) }.is_null()
    }

    /// Each user once, oldest use first. Plain constants such as numbers do not track theirs.
    pub fn users(self) -> Vec<Value<'m>> {
        let uses = walk(unsafe { LLVMGetFirstUse(self.0) }, LLVMGetNextUse);
        let mut seen = HashSet::new();
        let mut users: Vec<_> = uses.map(|used| Value::wrap(unsafe { LLVMGetUser(used) })).collect();
        users.reverse();
        users.retain(|&user| seen.insert(user));
        users
    }

    /// The user of a value that has exactly one use.
    pub fn only_user(self) -> Option<Value<'m>> {
        let mut uses = walk(unsafe { LLVMGetFirstUse(self.0) }, LLVMGetNextUse);
        uses.next().filter(|_| uses.next().is_none()).map(|used| Value::wrap(unsafe { LLVMGetUser(used) }))
    }

    /// A number to sort by. It differs from run to run, so no output may depend on it.
    pub fn identity(self) -> usize {
        self.0.addr()
    }

    pub fn replace_uses(self, with: impl Into<Value<'m>>) {
        let with = with.into();
        assert!(self.ty() == with.ty(), "a {} cannot replace a {}", with.ty(), self.ty());
        scope::note_edit();
        unsafe { LLVMReplaceAllUsesWith(self.raw(), with.raw()) }
    }

    /// Whether it is an `alloca`.
    pub fn is_stack_slot(self) -> bool {
        self.is(LLVMIsAAllocaInst)
    }

    pub fn as_inline_assembly(self) -> Option<InlineAssembly> {
        let (mut text, mut constraints) = (0, 0);
        self.is(LLVMIsAInlineAsm).then(|| unsafe {
            InlineAssembly {
                text: copy_text(LLVMGetInlineAsmAsmString(self.0, &mut text), text),
                constraints: copy_text(LLVMGetInlineAsmConstraintString(self.0, &mut constraints), constraints),
                is_volatile: LLVMGetInlineAsmHasSideEffects(self.0) != 0,
            }
        })
    }

    /// The function of which this is a parameter.
    pub fn parameter_of(self) -> Option<Function<'m>> {
        self.is(LLVMIsAArgument).then(|| Function::wrap(unsafe { LLVMGetParamParent(self.0) }))
    }

    /// The opcode of an instruction or of a constant expression.
    pub fn operator(self) -> Option<Opcode> {
        let constant = || self.is(LLVMIsAConstantExpr).then(|| unsafe { LLVMGetConstOpcode(self.0) }.into());
        self.as_inst().map(Inst::opcode).or_else(constant)
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        unsafe { LLVMIsUndef(self.0) != 0 }
    }

    pub fn is_all_zeros(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(unsafe { take_message(LLVMPrintValueToString(self.raw())) }.trim())
    }
}

/// Makes a handle usable wherever the one it wraps is.
macro_rules! refines {
    ($narrow:ident => $wide:ident) => {
        impl<'m> std::ops::Deref for $narrow<'m> {
            type Target = $wide<'m>;
            fn deref(&self) -> &$wide<'m> {
                &self.0
            }
        }

        impl<'m> From<$narrow<'m>> for Value<'m> {
            fn from(handle: $narrow<'m>) -> Value<'m> {
                handle.0.into()
            }
        }
    };
}

refines!(Inst => Value);

refines!(Global => Value);

refines!(Function => Global);
