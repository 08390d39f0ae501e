//! Small device functions for the repairs that need work at run time. Each is added when it is first called.

use super::device::{Device, StackArea};
use crate::emit::toolkit::leading_zeros;
use crate::llvm::{Builder, Expr, Function, Type};
use std::cell::RefCell;
use std::collections::HashMap;

/// How many bytes of a string with no NUL are copied to the stack at a time.
pub const CHUNK: u32 = 256;

/// A dot and the digits of any `int`.
pub const PRECISION_LENGTH: u64 = 11;

/// 64 digits and a NUL.
pub const BINARY_LENGTH: u64 = 65;

#[derive(Default)]
pub struct TextFunctions<'m> {
    defined: RefCell<HashMap<&'static str, Function<'m>>>,
}

pub(super) fn byte<'b>(builder: &'b Builder, value: u8) -> Expr<'b> {
    builder.expr(builder.module().int(8).int(value.into()))
}

fn store_digit<'b>(text: Expr<'b>, index: Expr<'b>, digit: Expr<'b>) {
    text.offset(index).store(digit.convert(text.builder.module().int(8)) + i64::from(b'0'));
}

impl<'b> TextFunctions<'b> {
    pub(super) fn call(
        &self,
        name: &'static str,
        result: Type<'b>,
        arguments: &[Expr<'b>],
        body: impl FnOnce(&'b Builder, &[Expr<'b>]) -> Expr<'b>,
    ) -> Expr<'b> {
        let builder = arguments[0].builder;
        let known = self.defined.borrow().get(name).copied();
        let function = known.unwrap_or_else(|| {
            let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
            let function =
                builder.module().add_function(&format!("__nvptx_passes_{name}"), result.function(&parameters));
            function.add_attribute("nounwind");
            function.define(body);
            self.defined.borrow_mut().insert(name, function);
            function
        });
        builder.call(function, arguments)
    }

    /// `strnlen`, with an i64 limit.
    pub fn length(&self, text: Expr<'b>, limit: Expr<'b>) -> Expr<'b> {
        self.call("text_length", limit.ty(), &[text, limit], |builder, parameters| {
            let (text, limit) = (parameters[0], parameters[1]);
            let goes_on = |[at]: [_; 1]| {
                builder.return_if(limit.eq(at), || at);
                text.byte_at(at).ne(0)
            };
            builder.repeat_while([builder.i64(0)], goes_on, |[at]| [at + 1])[0]
        })
    }

    /// Copies an i64 number of bytes, adds a NUL and returns its address.
    pub fn copy(&self, to: Expr<'b>, from: Expr<'b>, length: Expr<'b>) -> Expr<'b> {
        self.call("copy_text", to.ty(), &[to, from, length], |builder, parameters| {
            let (to, from, length) = (parameters[0], parameters[1], parameters[2]);
            let step = |[at]: [_; 1]| {
                to.offset(at).store(from.byte_at(at));
                [at + 1]
            };
            builder.repeat_while([builder.i64(0)], |[at]| at.ult(length), step);
            let end = to.offset(length);
            end.store(byte(builder, 0));
            end
        })
    }

    /// Spells an i32 precision in a format, a negative one as nothing, and returns the end.
    pub fn spell_precision(&self, to: Expr<'b>, precision: Expr<'b>) -> Expr<'b> {
        self.call("spell_precision", to.ty(), &[to, precision], |builder, parameters| {
            let (to, precision, length) = (parameters[0], parameters[1], builder.i64(PRECISION_LENGTH as i64));
            builder.return_if(precision.slt(0), || to);
            to.store(byte(builder, b'.'));
            let step = |[at, rest]: [_; 2]| {
                store_digit(to, at, rest.srem(10));
                [at - 1, rest.sdiv(10)]
            };
            builder.repeat_while([length - 1, precision], |[at, _]| at.sgt(0), step);
            to.offset(length)
        })
    }

    /// Spells the binary digits of an i64 after its first, and returns how many they are, as an i32.
    pub fn spell_binary_tail(&self, to: Expr<'b>, value: Expr<'b>) -> Expr<'b> {
        let int = to.builder.module().int(32);
        self.call("spell_binary_tail", int, &[to, value], |builder, parameters| {
            let (to, value) = (parameters[0], parameters[1]);
            let count = 63 - leading_zeros(value | 1);
            let step = |[at]: [_; 1]| {
                store_digit(to, at, value.lshr(count - 1 - at) & 1);
                [at + 1]
            };
            builder.repeat_while([builder.i64(0)], |[at]| at.slt(count), step);
            to.offset(count).store(byte(builder, 0));
            count.convert(int)
        })
    }

    /// Prints an i64 number of bytes, NULs too, padded to an i32 width that is negative for the left.
    pub fn write(&self, device: &Device<'b>, data: Expr<'b>, length: Expr<'b>, width: Expr<'b>) -> Expr<'b> {
        self.call("write_bytes", width.ty(), &[data, length, width], |builder, parameters| {
            let (data, length, width) =
                (parameters[0], parameters[1], parameters[2].convert_signed(parameters[1].ty()));
            let (buffer, int, zero) = (StackArea::default(), builder.module().int(32), builder.i64(0));
            let chunk = builder.stack_slot(builder.module().int(8).array(u64::from(CHUNK) + 1), 1);
            let print = |format, arguments: &[_]| [device.print(&buffer, device.string(builder, format), arguments)];
            let pad = |spaces: Expr| {
                let arguments = [builder.expr(spaces).convert(int), device.string(builder, b"")];
                builder.branch(spaces.sgt(0), || print(b"%*s", &arguments), || [builder.i32(0)])[0]
            };
            let step = |[done]: [_; 1]| {
                let rest = data.offset(done);
                let run = self.length(rest, (length - done).smin(i64::from(CHUNK)));
                self.copy(chunk, rest, run);
                builder.branch(run.eq(0), || print(b"%c", &[builder.i32(0)]), || print(b"%s", &[chunk]));
                [done + run.smax(1)]
            };
            pad(width - length);
            builder.repeat_while([zero], |[done]| done.ult(length), step);
            let status = pad(-width - length);
            buffer.finish("arguments");
            status
        })
    }
}
