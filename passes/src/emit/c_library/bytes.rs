//! Sizes, pointers and runs of bytes.

use crate::llvm::{Builder, Expr};
use crate::tables::address_spaces::GENERIC;

pub fn size(count: Expr) -> Expr {
    count.convert_unsigned(count.builder.module().int(64))
}

pub fn byte(value: Expr) -> Expr {
    value.convert(value.builder.module().int(8))
}

pub fn null(like: Expr) -> Expr {
    like.builder.expr(like.ty().zero())
}

pub fn transfer<'b>(intrinsic: &str, to: Expr<'b>, from: Expr, count: Expr) -> Expr<'b> {
    let is_volatile = to.builder.bool(false);
    to.builder.intrinsic(intrinsic, &[to.ty(), from.ty(), count.ty()], &[to, from, count, is_volatile]);
    to
}

pub fn fill<'b>(to: Expr<'b>, value: Expr, count: Expr) -> Expr<'b> {
    let is_volatile = to.builder.bool(false);
    to.builder.intrinsic("llvm.memset", &[to.ty(), count.ty()], &[to, byte(value), count, is_volatile]);
    to
}

pub fn copy<'b>(to: Expr<'b>, from: Expr, count: Expr) -> Expr<'b> {
    transfer("llvm.memcpy", to, from, count)
}

pub fn generic(pointer: Expr) -> Expr {
    pointer.convert(pointer.builder.module().pointer(GENERIC))
}

pub fn is_null(pointer: Expr) -> Expr {
    pointer.eq(null(pointer))
}

/// Runs `body` on each `i64` from 0 up to `count`.
pub fn each<'b>(count: Expr<'b>, body: impl FnOnce(Expr<'b>)) {
    fold(count, count, |unused, at| {
        body(at);
        unused
    });
}

pub fn fold<'b>(count: Expr<'b>, start: Expr<'b>, step: impl FnOnce(Expr<'b>, Expr<'b>) -> Expr<'b>) -> Expr<'b> {
    let builder = count.builder;
    builder.repeat_while([builder.i64(0), start], |[at, _]| at.slt(count), |[at, value]| [at + 1, step(value, at)])[1]
}

/// The first index at which `stops` holds, or `limit`. Nothing at or past the limit is read.
pub fn first<'b>(builder: &'b Builder, limit: Option<Expr<'b>>, stops: impl Fn(Expr<'b>) -> Expr<'b>) -> Expr<'b> {
    let (limit, no) = (limit.map(size), builder.bool(false));
    let goes_on = |[at]: [Expr<'b>; 1]| match limit {
        Some(limit) => builder.branch(at.ult(limit), || [!stops(at)], || [no])[0],
        None => !stops(at),
    };
    builder.repeat_while([builder.i64(0)], goes_on, |[at]| [at + 1])[0]
}
