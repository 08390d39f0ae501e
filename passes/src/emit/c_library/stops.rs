//! Ways to stop. A launch fails where a program on the host would end with a status other than zero.

use super::bytes::generic;
use super::row::{Row, Slot::*, row};
use crate::emit::when;
use crate::llvm::{Builder, Expr};
use crate::tables::address_spaces::GLOBAL;

pub const FUNCTIONS: &[Row] = &[
    row("abort", &[Void], |b, _| trap(b)).never_lent(),
    row("__cxa_pure_virtual", &[Void], |b, _| trap(b)).never_lent(),
    row("__cxa_deleted_virtual", &[Void], |b, _| trap(b)).never_lent(),
    row("exit", &[Void, Int], |_, x| stop(x[0].ne(0))).never_lent(),
    row("_Exit", &[Void, Int], |_, x| stop(x[0].ne(0))).never_lent(),
];

pub fn trap(builder: &Builder) -> Expr<'_> {
    builder.intrinsic("llvm.trap", &[], &[])
}

/// Only a trap ends the other threads, and it also loses their results. So success ends this thread alone.
pub fn stop(has_failed: Expr) -> Expr {
    let builder = has_failed.builder;
    when(has_failed, || _ = trap(builder));
    builder.asm(builder.module().void(), "exit;", "~{memory}", true, &[])
}

pub fn text<'b>(builder: &'b Builder, text: &str) -> Expr<'b> {
    let module = builder.module();
    generic(builder.expr(module.add_constant("message", module.terminated_text(text.as_bytes()), GLOBAL)))
}

/// The place in the source that a failure is reported at.
#[derive(Clone, Copy)]
pub struct Place<'b> {
    pub file: Expr<'b>,
    pub line: Expr<'b>,
    pub function: &'static str,
}

impl Place<'_> {
    /// Fails as `assert` does, whose message reaches the host though the launch is lost.
    pub fn assert(self, holds: Expr, claim: &str) {
        let (builder, module) = (holds.builder, holds.builder.module());
        when(!holds, || {
            let (file, line) = (generic(self.file), self.line.convert_signed(module.int(32)));
            let arguments = [text(builder, claim), file, line, text(builder, self.function), builder.i64(1)];
            if let Some(report) = module.declare("__assertfail", module.void().function(&arguments.map(Expr::ty))) {
                builder.call(report, &arguments);
            }
            trap(builder);
        });
    }
}
