//! Counts of bits, parity and narrowing.

use crate::llvm::{Expr, Type};

/// The width, for zero.
pub fn leading_zeros(value: Expr) -> Expr {
    value.apply("llvm.ctlz", &[value.builder.bool(false)])
}

/// The width, for zero.
pub fn trailing_zeros(value: Expr) -> Expr {
    value.apply("llvm.cttz", &[value.builder.bool(false)])
}

pub fn is_odd(n: Expr) -> Expr {
    (n & 1).ne(0)
}

/// Converts an exponent. One that does not fit stays huge and keeps its sign and parity.
pub fn saturate<'b>(n: Expr<'b>, to: Type<'b>) -> Expr<'b> {
    if n.ty().int_width() <= to.int_width() {
        return n.convert_signed(to);
    }
    let limit = i64::MAX >> (64 - to.int_width().expect("it is an integer type"));
    ((n.smax(-limit - 1).smin(limit) & -2) | (n & 1)).convert(to)
}
