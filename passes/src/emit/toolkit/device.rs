//! What the card and the surrounding function allow.

use crate::llvm::{Builder, Expr, Inst, Module};
use crate::target::{Target, denormals};

/// A place to build at, and the card that will run the code.
#[derive(Clone, Copy)]
pub struct Device<'b> {
    pub builder: &'b Builder,
    pub target: Option<Target>,
}

impl<'b> Device<'b> {
    pub fn module(&self) -> Module<'b> {
        self.builder.module()
    }

    pub fn i32(&self, value: i64) -> Expr<'b> {
        self.builder.i32(value)
    }

    pub fn bool(&self, value: bool) -> Expr<'b> {
        self.builder.bool(value)
    }

    /// Whether the calling function flushes float subnormals.
    pub fn flushes(&self) -> bool {
        denormals::library_flushes(self.builder.function())
    }

    /// The modifier that makes a float instruction follow the calling function.
    pub fn ftz(&self) -> &'static str {
        if self.flushes() { ".ftz" } else { "" }
    }

    /// Whether the target is known to have `llvm.nvvm.NAME`.
    pub fn supports(&self, name: &str) -> bool {
        self.target.is_some_and(|target| target.supports_intrinsic(&format!("llvm.nvvm.{name}")))
    }

    /// Whether the target is known to have a PTX instruction.
    pub fn has_instruction(&self, mnemonic: &str) -> bool {
        self.target.is_some_and(|target| target.supports_instruction(mnemonic))
    }
}

/// Lets LLVM hoist a call to an intrinsic, and all others to it, out of a conditional.
pub fn hoistable(call: Expr) -> Expr {
    call.value.as_inst().and_then(Inst::callee).inspect(|callee| callee.add_attribute("speculatable"));
    call
}
