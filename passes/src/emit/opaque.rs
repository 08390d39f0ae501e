//! A copy that LLVM cannot see through, and that ptxas removes.

use crate::llvm::{Expr, Type, TypeKind};

/// Whether a value of this type can be copied.
pub fn takes(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Int(32 | 64) | TypeKind::Float | TypeKind::Double)
}

/// LLVM does not run the copy ahead of its condition.
pub fn copy(value: Expr) -> Expr {
    moved(value, false)
}

/// Makes LLVM compute a value no later than here.
pub fn pin(value: Expr) {
    moved(value, true);
}

fn moved(value: Expr, has_effects: bool) -> Expr {
    let (text, constraints) = match (value.builder.module().bits_of(value.ty()), value.ty().is_real()) {
        (32, true) => ("mov.b32 $0, $1;", "=f,f"),
        (32, false) => ("mov.b32 $0, $1;", "=r,r"),
        (_, true) => ("mov.b64 $0, $1;", "=d,d"),
        (_, false) => ("mov.b64 $0, $1;", "=l,l"),
    };
    value.builder.asm(value.ty(), text, constraints, has_effects, &[value])
}
