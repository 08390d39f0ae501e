//! A copy that LLVM cannot see through, and that ptxas removes.

use crate::llvm::Expr;

/// Takes an integer or a floating-point number of 32 or 64 bits. LLVM does not run the copy ahead of its condition.
pub fn copy(value: Expr) -> Expr {
    let (text, constraints) = match (value.builder.module().bits_of(value.ty()), value.ty().is_real()) {
        (32, true) => ("mov.b32 $0, $1;", "=f,f"),
        (32, false) => ("mov.b32 $0, $1;", "=r,r"),
        (_, true) => ("mov.b64 $0, $1;", "=d,d"),
        (_, false) => ("mov.b64 $0, $1;", "=l,l"),
    };
    value.builder.asm(value.ty(), text, constraints, false, &[value])
}
