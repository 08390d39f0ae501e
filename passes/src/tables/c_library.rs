//! The parts of the C library and of the compiler's runtime that front ends call without being asked, and their close kin.

use super::address_spaces::GENERIC;
use crate::llvm::{Binary, Builder, Expr, Module, Type};

pub type Body = for<'b> fn(&'b Builder, &[Expr<'b>]) -> Expr<'b>;

/// A name, its result and parameters (`p`ointer, `i`nteger of any width, `w`ide integer, `f`loat, `d`ouble or
/// `v`oid), and its body.
pub type Row = (&'static str, &'static str, Body);

pub type HeapFunction = (&'static str, fn(Module) -> Type);

const MALLOC: HeapFunction = ("malloc", |module| module.pointer(GENERIC).function(&[module.int(64)]));
const FREE: HeapFunction = ("free", |module| module.void().function(&[module.pointer(GENERIC)]));
pub const HEAP: [HeapFunction; 2] = [MALLOC, FREE];

pub const FUNCTIONS: &[Row] = &[
    ("abort", "v", trap),
    ("__cxa_pure_virtual", "v", trap),
    ("__cxa_deleted_virtual", "v", trap),
    // C++'s new and delete, for objects and arrays. Every virtual destructor refers to delete.
    ("_Znwm", "pi", allocate),
    ("_Znam", "pi", allocate),
    ("_ZdlPv", "vp", release),
    ("_ZdaPv", "vp", release),
    ("_ZdlPvm", "vpi", release),
    ("_ZdaPvm", "vpi", release),
    ("memcpy", "pppi", |_, x| transfer("llvm.memcpy", x[0], x[1], x[2])),
    ("memmove", "pppi", |_, x| transfer("llvm.memmove", x[0], x[1], x[2])),
    ("mempcpy", "pppi", |_, x| transfer("llvm.memcpy", x[0], x[1], x[2]).offset(size(x[2]))),
    ("memset", "ppii", |_, x| fill(x[0], x[1], x[2])),
    ("bzero", "vpi", |b, x| fill(x[0], b.i32(0), x[1])),
    ("memcmp", "ippi", |_, x| compare(x[0], x[1], Some(x[2]), false)),
    ("bcmp", "ippi", |_, x| compare(x[0], x[1], Some(x[2]), false)),
    ("strcmp", "ipp", |_, x| compare(x[0], x[1], None, true)),
    ("strncmp", "ippi", |_, x| compare(x[0], x[1], Some(x[2]), true)),
    ("strlen", "ip", |_, x| length(x[0], None)),
    ("strnlen", "ipi", |_, x| length(x[0], Some(x[1]))),
    ("memchr", "ppii", |_, x| {
        let at = first(x[0].builder, Some(x[2]), |at| x[0].byte_at(at).eq(byte(x[1])));
        at.below(size(x[2])).select(x[0].offset(at), null(x[0]))
    }),
    ("strchr", "ppi", |b, x| {
        let at = first(b, None, |at| x[0].byte_at(at).eq(byte(x[1])) | x[0].byte_at(at).eq(0));
        x[0].byte_at(at).eq(byte(x[1])).select(x[0].offset(at), null(x[0]))
    }),
    ("strcpy", "ppp", |_, x| transfer("llvm.memcpy", x[0], x[1], length(x[1], None) + 1)),
    ("strncpy", "pppi", |b, x| {
        let copied = length(x[1], Some(x[2]));
        fill(x[0].offset(copied), b.i32(0), size(x[2]) - copied);
        transfer("llvm.memcpy", x[0], x[1], copied)
    }),
    ("strcat", "ppp", |_, x| {
        transfer("llvm.memcpy", x[0].offset(length(x[0], None)), x[1], length(x[1], None) + 1);
        x[0]
    }),
    ("__multi3", "www", |_, x| x[0] * x[1]),
    ("__divti3", "www", |_, x| x[0] / x[1]),
    ("__modti3", "www", |_, x| x[0].binary(Binary::SRem, x[1])),
    ("__udivti3", "www", |_, x| x[0].binary(Binary::UDiv, x[1])),
    ("__umodti3", "www", |_, x| x[0].binary(Binary::URem, x[1])),
    ("__ashlti3", "wwi", |_, x| x[0] << x[1].convert(x[0].ty())),
    ("__ashrti3", "wwi", |_, x| x[0].binary(Binary::AShr, x[1].convert(x[0].ty()))),
    ("__lshrti3", "wwi", |_, x| x[0].lshr(x[1].convert(x[0].ty()))),
    ("__floattisf", "fw", |b, x| x[0].convert(b.module().float())),
    ("__floattidf", "dw", |b, x| x[0].convert(b.module().double())),
    ("__floatuntisf", "fw", |b, x| x[0].convert_unsigned(b.module().float())),
    ("__floatuntidf", "dw", |b, x| x[0].convert_unsigned(b.module().double())),
    ("__fixsfti", "wf", |b, x| x[0].convert(b.module().int(128))),
    ("__fixdfti", "wd", |b, x| x[0].convert(b.module().int(128))),
    ("__fixunssfti", "wf", |b, x| x[0].convert_unsigned(b.module().int(128))),
    ("__fixunsdfti", "wd", |b, x| x[0].convert_unsigned(b.module().int(128))),
];

/// Whether a function of this name is supplied where it is undefined.
pub fn supplies(name: &str) -> bool {
    FUNCTIONS.iter().any(|row| row.0 == name)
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
        Some(limit) => builder.branch(at.below(limit), || [!stops(at)], || [no])[0],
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
        Some(limit) => builder.branch(at.below(size(limit)), difference, || [builder.i32(0)])[0],
        None => difference()[0],
    }
}
