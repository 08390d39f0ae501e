//! Choices between groups of values.

use crate::llvm::Expr;

/// A branch, or only the side that a constant condition takes.
pub fn branch<'b, const N: usize>(
    condition: Expr<'b>,
    then: impl FnOnce() -> [Expr<'b>; N],
    otherwise: impl FnOnce() -> [Expr<'b>; N],
) -> [Expr<'b>; N] {
    match condition.value.as_int() {
        Some(0) => otherwise(),
        Some(_) => then(),
        None => condition.builder.branch(condition, then, otherwise),
    }
}

/// The same, for a condition that seldom holds.
pub fn rarely<'b, const N: usize>(
    condition: Expr<'b>,
    then: impl FnOnce() -> [Expr<'b>; N],
    otherwise: impl FnOnce() -> [Expr<'b>; N],
) -> [Expr<'b>; N] {
    match condition.value.as_int() {
        Some(_) => branch(condition, then, otherwise),
        None => condition.builder.rarely(condition, then, otherwise),
    }
}

/// Selects both parts of a complex number.
pub fn choose<'b>(condition: Expr<'b>, then: [Expr<'b>; 2], otherwise: [Expr<'b>; 2]) -> [Expr<'b>; 2] {
    [0, 1].map(|part| condition.select(then[part], otherwise[part]))
}
