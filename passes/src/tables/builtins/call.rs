//! What a lowering or a fallback works with.

use super::{CType, fallbacks};
use crate::llvm::{Builder, Expr, Module, StandIn, Type};
use crate::target::Target;
use crate::target::denormals;

/// `call[0]` is the first argument.
#[derive(Clone)]
pub struct Call<'b> {
    pub builder: &'b Builder,
    pub target: Option<Target>,
    pub name: String,
    pub arguments: Vec<Expr<'b>>,
    /// Empty for an intrinsic.
    pub parameters: Vec<CType>,
    pub result: Type<'b>,
}

impl<'b> std::ops::Index<usize> for Call<'b> {
    type Output = Expr<'b>;
    fn index(&self, index: usize) -> &Expr<'b> {
        &self.arguments[index]
    }
}

impl<'b> Call<'b> {
    pub(super) fn module(&self) -> Module<'b> {
        self.builder.module()
    }

    pub(super) fn i32(&self, value: i64) -> Expr<'b> {
        self.builder.i32(value)
    }

    pub(super) fn bool(&self, value: bool) -> Expr<'b> {
        self.builder.bool(value)
    }

    /// An argument that C++ lets the caller leave out.
    pub(super) fn argument_or(&self, index: usize, default: i64) -> Expr<'b> {
        self.arguments.get(index).copied().unwrap_or_else(|| self.i32(default))
    }

    pub(super) fn is_signed(&self, index: usize) -> bool {
        self.parameters[index].is_signed()
    }

    /// Whether an intrinsic's name has this between its dots.
    pub(super) fn has(&self, modifier: &str) -> bool {
        self.name.split('.').any(|part| part == modifier)
    }

    /// The word at this position after `llvm.nvvm.`.
    pub(super) fn word(&self, index: usize) -> &str {
        self.name.split('.').nth(index + 2).unwrap_or_default()
    }

    /// Whether the calling function flushes float subnormals.
    pub(super) fn flushes(&self) -> bool {
        denormals::library_flushes(self.builder.function())
    }

    /// The modifier that makes a float instruction follow the calling function.
    pub(super) fn ftz(&self) -> &'static str {
        if self.flushes() { ".ftz" } else { "" }
    }

    /// Whether the target is known to have `llvm.nvvm.NAME`.
    pub(super) fn supports(&self, name: &str) -> bool {
        self.target.is_some_and(|target| target.supports_intrinsic(&format!("llvm.nvvm.{name}")))
    }

    /// Whether the target is known to have a PTX instruction.
    pub(super) fn has_instruction(&self, mnemonic: &str) -> bool {
        self.target.is_some_and(|target| target.supports_instruction(mnemonic))
    }

    /// `llvm.nvvm.NAME`, or its fallback. An overloaded one takes the type of its first argument.
    pub(super) fn nvvm(&self, name: impl AsRef<str>, arguments: &[Expr<'b>]) -> Expr<'b> {
        let name = format!("llvm.nvvm.{}", name.as_ref());
        let overloads: Vec<_> = arguments.iter().take(1).map(|first| first.ty()).collect();
        let (full_name, result) = match self.module().intrinsic(&name, &overloads) {
            Some(intrinsic) => (intrinsic.name(), intrinsic.value_type().result()),
            None if StandIn::of(&name).is_some_and(|it| it.returns_nothing) => (name.clone(), self.module().void()),
            // Those that have both a stand-in and a fallback work on words.
            None => (format!("{name}.i32"), self.module().int(32)),
        };
        let Some(expand) = self.target.and_then(|target| fallbacks::find(&full_name, target)) else {
            return self.builder.intrinsic(&name, &overloads, arguments);
        };
        Call { name: full_name, arguments: arguments.to_vec(), parameters: Vec::new(), result, ..*self }
            .lowered_by(expand)
    }

    /// `llvm.nvvm.NAME` on this call's own arguments.
    pub(super) fn forward(&self, name: impl AsRef<str>) -> Expr<'b> {
        self.nvvm(name, &self.arguments)
    }

    pub(super) fn register(&self, name: impl AsRef<str>) -> Expr<'b> {
        self.nvvm(format!("read.ptx.sreg.{}", name.as_ref()), &[])
    }

    /// What `lower` builds, in the type of the result.
    pub fn lowered_by(&self, lower: impl FnOnce(&Call<'b>) -> Expr<'b>) -> Expr<'b> {
        let value = lower(self);
        if self.result == self.module().void() {
            value
        } else if self.result.int_width().is_some() && value.ty().int_width().is_some() {
            value.convert_unsigned(self.result)
        } else {
            value.bitcast(self.result)
        }
    }
}

/// A number or a vector as one integer.
pub(super) fn packed(value: Expr) -> Expr {
    let module = value.builder.module();
    value.bitcast(module.int(module.size_of(value.ty()).expect("a number has a size") as u32 * 8))
}

pub(super) fn vector<'b>(lanes: &[Expr<'b>]) -> Expr<'b> {
    lanes[0].builder.aggregate(lanes[0].ty().vector(lanes.len() as u32), lanes)
}

/// Applies `operation` to numbers, or to each lane of vectors.
pub(super) fn each_lane<'b, const N: usize>(
    operands: [Expr<'b>; N],
    operation: impl Fn([Expr<'b>; N]) -> Expr<'b>,
) -> Expr<'b> {
    let Some(lanes) = operands[0].ty().lanes() else { return operation(operands) };
    vector(&(0..lanes).map(|lane| operation(operands.map(|operand| operand.part(lane)))).collect::<Vec<_>>())
}

/// `min` or `max` of integers.
pub(super) fn extreme<'b>(which: &str, signed: bool, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
    a.apply(&format!("llvm.{}{which}", if signed { 's' } else { 'u' }), &[b])
}

pub(super) fn trailing_zeros(value: Expr) -> Expr {
    value.apply("llvm.cttz", &[value.builder.bool(false)])
}
