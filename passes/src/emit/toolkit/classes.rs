//! Infinities and NaNs.

use crate::llvm::Expr;

pub fn is_finite(x: Expr) -> Expr {
    x.abs().lt(f64::INFINITY)
}

pub fn is_infinite(x: Expr) -> Expr {
    x.abs().eq(f64::INFINITY)
}

pub fn nan_if<'b>(condition: Expr<'b>, otherwise: Expr<'b>) -> Expr<'b> {
    condition.select(otherwise.like(f64::NAN), otherwise)
}
