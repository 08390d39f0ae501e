//! The parts of the C library and of the compiler's runtime that front ends call without being asked, and their close kin.

use crate::llvm::{Builder, Expr, Module, Type};
use crate::tables::address_spaces::GENERIC;
use Slot::*;

/// The type of a result or a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Void,
    Pointer,
    /// Of any width.
    Int,
    Int128,
    Float,
    Double,
}

type Body = for<'b> fn(&'b Builder, &[Expr<'b>]) -> Expr<'b>;

pub struct Row {
    pub name: &'static str,
    /// The result, then the parameters.
    pub signature: &'static [Slot],
    pub body: Body,
    /// Whether the body calls one of [`HEAP`].
    pub needs_heap: bool,
}

const fn row(name: &'static str, signature: &'static [Slot], body: Body) -> Row {
    Row { name, signature, body, needs_heap: false }
}

const fn on_heap(name: &'static str, signature: &'static [Slot], body: Body) -> Row {
    Row { needs_heap: true, ..row(name, signature, body) }
}

pub type HeapFunction = (&'static str, fn(Module) -> Type);

const MALLOC: HeapFunction = ("malloc", |module| module.pointer(GENERIC).function(&[module.int(64)]));
const FREE: HeapFunction = ("free", |module| module.void().function(&[module.pointer(GENERIC)]));
pub const HEAP: [HeapFunction; 2] = [MALLOC, FREE];

pub const FUNCTIONS: &[Row] = &[
    row("abort", &[Void], trap),
    row("__cxa_pure_virtual", &[Void], trap),
    row("__cxa_deleted_virtual", &[Void], trap),
    // C++'s new and delete, for objects and arrays. Every virtual destructor refers to delete.
    on_heap("_Znwm", &[Pointer, Int], allocate),
    on_heap("_Znam", &[Pointer, Int], allocate),
    on_heap("_ZdlPv", &[Void, Pointer], release),
    on_heap("_ZdaPv", &[Void, Pointer], release),
    on_heap("_ZdlPvm", &[Void, Pointer, Int], release),
    on_heap("_ZdaPvm", &[Void, Pointer, Int], release),
    row("memcpy", &[Pointer, Pointer, Pointer, Int], |_, x| transfer("llvm.memcpy", x[0], x[1], x[2])),
    row("memmove", &[Pointer, Pointer, Pointer, Int], |_, x| transfer("llvm.memmove", x[0], x[1], x[2])),
    row("mempcpy", &[Pointer, Pointer, Pointer, Int], |_, x| {
        transfer("llvm.memcpy", x[0], x[1], x[2]).offset(size(x[2]))
    }),
    row("memset", &[Pointer, Pointer, Int, Int], |_, x| fill(x[0], x[1], x[2])),
    row("bzero", &[Void, Pointer, Int], |b, x| fill(x[0], b.i32(0), x[1])),
    row("memcmp", &[Int, Pointer, Pointer, Int], |_, x| compare(x[0], x[1], Some(x[2]), false)),
    row("bcmp", &[Int, Pointer, Pointer, Int], |_, x| compare(x[0], x[1], Some(x[2]), false)),
    row("strcmp", &[Int, Pointer, Pointer], |_, x| compare(x[0], x[1], None, true)),
    row("strncmp", &[Int, Pointer, Pointer, Int], |_, x| compare(x[0], x[1], Some(x[2]), true)),
    row("strlen", &[Int, Pointer], |_, x| length(x[0], None)),
    row("strnlen", &[Int, Pointer, Int], |_, x| length(x[0], Some(x[1]))),
    row("memchr", &[Pointer, Pointer, Int, Int], |_, x| {
        let at = first(x[0].builder, Some(x[2]), |at| x[0].byte_at(at).eq(byte(x[1])));
        at.ult(size(x[2])).select(x[0].offset(at), null(x[0]))
    }),
    row("strchr", &[Pointer, Pointer, Int], |b, x| {
        let at = first(b, None, |at| x[0].byte_at(at).eq(byte(x[1])) | x[0].byte_at(at).eq(0));
        x[0].byte_at(at).eq(byte(x[1])).select(x[0].offset(at), null(x[0]))
    }),
    row("strcpy", &[Pointer, Pointer, Pointer], |_, x| transfer("llvm.memcpy", x[0], x[1], length(x[1], None) + 1)),
    row("strncpy", &[Pointer, Pointer, Pointer, Int], |b, x| {
        let copied = length(x[1], Some(x[2]));
        fill(x[0].offset(copied), b.i32(0), size(x[2]) - copied);
        transfer("llvm.memcpy", x[0], x[1], copied)
    }),
    row("strcat", &[Pointer, Pointer, Pointer], |_, x| {
        transfer("llvm.memcpy", x[0].offset(length(x[0], None)), x[1], length(x[1], None) + 1);
        x[0]
    }),
    row("__multi3", &[Int128, Int128, Int128], |_, x| x[0] * x[1]),
    row("__divti3", &[Int128, Int128, Int128], |_, x| x[0].sdiv(x[1])),
    row("__modti3", &[Int128, Int128, Int128], |_, x| x[0].srem(x[1])),
    row("__udivti3", &[Int128, Int128, Int128], |_, x| x[0].udiv(x[1])),
    row("__umodti3", &[Int128, Int128, Int128], |_, x| x[0].urem(x[1])),
    row("__ashlti3", &[Int128, Int128, Int], |_, x| x[0] << x[1].convert_signed(x[0].ty())),
    row("__ashrti3", &[Int128, Int128, Int], |_, x| x[0].ashr(x[1].convert_signed(x[0].ty()))),
    row("__lshrti3", &[Int128, Int128, Int], |_, x| x[0].lshr(x[1].convert_signed(x[0].ty()))),
    row("__floattisf", &[Float, Int128], |b, x| x[0].convert_signed(b.module().float())),
    row("__floattidf", &[Double, Int128], |b, x| x[0].convert_signed(b.module().double())),
    row("__floatuntisf", &[Float, Int128], |b, x| x[0].convert_unsigned(b.module().float())),
    row("__floatuntidf", &[Double, Int128], |b, x| x[0].convert_unsigned(b.module().double())),
    row("__fixsfti", &[Int128, Float], |b, x| x[0].convert_signed(b.module().int(128))),
    row("__fixdfti", &[Int128, Double], |b, x| x[0].convert_signed(b.module().int(128))),
    row("__fixunssfti", &[Int128, Float], |b, x| x[0].convert_unsigned(b.module().int(128))),
    row("__fixunsdfti", &[Int128, Double], |b, x| x[0].convert_unsigned(b.module().int(128))),
];

/// Whether a function of this name is supplied where it is undefined.
pub fn supplies(name: &str) -> bool {
    FUNCTIONS.iter().any(|row| row.name == name)
}

fn trap<'b>(builder: &'b Builder, _: &[Expr<'b>]) -> Expr<'b> {
    builder.intrinsic("llvm.trap", &[], &[])
}

fn call_heap<'b>((name, ty): HeapFunction, argument: Expr<'b>) -> Expr<'b> {
    let (builder, module) = (argument.builder, argument.builder.module());
    match module.declare(name, ty(module)) {
        Some(function) => builder.call(function, &[argument]),
        // A variable has the name.
        None => {
            trap(builder, &[]);
            builder.expr(module.pointer(GENERIC).zero())
        }
    }
}

/// Where the host would throw, this traps.
fn allocate<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    let memory = call_heap(MALLOC, size(x[0]).eq(0).select(builder.i64(1), size(x[0])));
    let stop = || {
        trap(builder, &[]);
        [memory]
    };
    builder.branch(memory.convert(builder.module().int(64)).eq(0), stop, || [memory])[0]
}

fn release<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    call_heap(FREE, x[0].convert(builder.module().pointer(GENERIC)))
}

fn size(count: Expr) -> Expr {
    count.convert_unsigned(count.builder.module().int(64))
}

fn byte(value: Expr) -> Expr {
    value.convert(value.builder.module().int(8))
}

fn null(like: Expr) -> Expr {
    like.builder.expr(like.ty().zero())
}

fn transfer<'b>(intrinsic: &str, to: Expr<'b>, from: Expr, count: Expr) -> Expr<'b> {
    let is_volatile = to.builder.bool(false);
    to.builder.intrinsic(intrinsic, &[to.ty(), from.ty(), count.ty()], &[to, from, count, is_volatile]);
    to
}

fn fill<'b>(to: Expr<'b>, value: Expr, count: Expr) -> Expr<'b> {
    let is_volatile = to.builder.bool(false);
    to.builder.intrinsic("llvm.memset", &[to.ty(), count.ty()], &[to, byte(value), count, is_volatile]);
    to
}

/// The first index at which `stops` holds, or `limit`. Nothing at or past the limit is read.
fn first<'b>(builder: &'b Builder, limit: Option<Expr<'b>>, stops: impl Fn(Expr<'b>) -> Expr<'b>) -> Expr<'b> {
    let (limit, no) = (limit.map(size), builder.bool(false));
    let goes_on = |[at]: [Expr<'b>; 1]| match limit {
        Some(limit) => builder.branch(at.ult(limit), || [!stops(at)], || [no])[0],
        None => !stops(at),
    };
    builder.repeat_while([builder.i64(0)], goes_on, |[at]| [at + 1])[0]
}

fn length<'b>(text: Expr<'b>, limit: Option<Expr<'b>>) -> Expr<'b> {
    first(text.builder, limit, |at| text.byte_at(at).eq(0))
}

fn compare<'b>(left: Expr<'b>, right: Expr<'b>, limit: Option<Expr<'b>>, is_text: bool) -> Expr<'b> {
    let (builder, int) = (left.builder, left.builder.module().int(32));
    let at = first(builder, limit, |at| {
        let (left, right) = (left.byte_at(at), right.byte_at(at));
        if is_text { left.ne(right) | left.eq(0) } else { left.ne(right) }
    });
    let difference = || [left.byte_at(at).convert_unsigned(int) - right.byte_at(at).convert_unsigned(int)];
    match limit {
        Some(limit) => builder.branch(at.ult(size(limit)), difference, || [builder.i32(0)])[0],
        None => difference()[0],
    }
}
