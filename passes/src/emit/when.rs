//! A branch with one side, which gives no value.

use crate::llvm::Expr;

pub fn when(condition: Expr, then: impl FnOnce()) {
    let then = || {
        then();
        []
    };
    condition.builder.branch(condition, then, || []);
}
