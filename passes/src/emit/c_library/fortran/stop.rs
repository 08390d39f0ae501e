//! `STOP` and `ERROR STOP`. The last two arguments say whether it is the latter, and whether it is quiet.

use crate::emit::c_library::bytes::{byte, copy, generic, size};
use crate::emit::c_library::stops::{stop, text};
use crate::emit::when;
use crate::llvm::{Builder, Expr};

/// A longer message is cut, since it needs a copy on the stack to end in a NUL.
const MESSAGE_BYTES: i64 = 120;

pub fn with_code<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    let code = x[0].convert_signed(builder.module().int(32));
    // A plain STOP in every thread would flood the output.
    when(code.ne(0) & !x[2], || announce("Fortran %sSTOP: code %d\n", x[1], code));
    stop(code.ne(0) | x[1])
}

pub fn with_text<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    when(!x[3], || {
        let message = builder.stack_slot(builder.module().int(8).array(MESSAGE_BYTES as u64 + 1), 1);
        let count = size(x[1]).umin(MESSAGE_BYTES);
        copy(message, x[0], count).offset(count).store(byte(builder.i32(0)));
        announce("Fortran %sSTOP: %s\n", x[2], generic(message));
    });
    stop(x[2])
}

fn announce(format: &str, is_error: Expr, detail: Expr) {
    let (builder, module) = (detail.builder, detail.builder.module());
    let values = generic(builder.stack_slot(module.int(64).array(2), 8));
    values.store(is_error.select(text(builder, "ERROR "), text(builder, "")));
    values.offset(builder.i64(8)).store(detail);
    if let Some(print) = module.declare("vprintf", module.int(32).function(&[values.ty(); 2])) {
        builder.call(print, &[text(builder, format), values]);
    }
}
