//! A call that is being replaced by code.

use super::Device;
use crate::llvm::{Expr, Signedness, Type};

/// `call[0]` is the first argument.
pub struct Call<'b> {
    pub device: Device<'b>,
    pub arguments: Vec<Expr<'b>>,
    /// For each argument, that of its C type or of what it points to. Empty for an intrinsic.
    pub signs: Vec<Signedness>,
    pub result: Type<'b>,
}

impl<'b> std::ops::Deref for Call<'b> {
    type Target = Device<'b>;
    fn deref(&self) -> &Device<'b> {
        &self.device
    }
}

impl<'b> std::ops::Index<usize> for Call<'b> {
    type Output = Expr<'b>;
    fn index(&self, index: usize) -> &Expr<'b> {
        &self.arguments[index]
    }
}

impl<'b> Call<'b> {
    /// An argument that C++ lets the caller leave out.
    pub fn argument_or(&self, index: usize, default: i64) -> Expr<'b> {
        self.arguments.get(index).copied().unwrap_or_else(|| self.i32(default))
    }

    /// An integer of any width, or a value with the result's bits, in the type of the result.
    pub fn as_result(&self, value: Expr<'b>) -> Expr<'b> {
        if self.result == self.module().void() {
            value
        } else if self.result.int_width().is_some() && value.ty().int_width().is_some() {
            value.convert_unsigned(self.result)
        } else {
            value.bitcast(self.result)
        }
    }
}
