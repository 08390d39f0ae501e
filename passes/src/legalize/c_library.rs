//! The parts of the C library and of the compiler's runtime that front ends call without being asked, and their close kin.

use crate::job::Job;
use crate::llvm::{Builder, Expr, Function, Linkage, Module, Opcode, Type, TypeKind};
use crate::tables::address_spaces::GENERIC;
use std::collections::HashMap;

type Body = for<'b> fn(&'b Builder, &[Expr<'b>]) -> Expr<'b>;

/// A name, its result and parameters (`p`ointer, `i`nteger of any width, `w`ide integer, `f`loat, `d`ouble or
/// `v`oid), and its body.
type Row = (&'static str, &'static str, Body);

type HeapFunction = (&'static str, fn(Module) -> Type);

const MALLOC: HeapFunction = ("malloc", |module| module.pointer(GENERIC).function(&[module.int(64)]));
const FREE: HeapFunction = ("free", |module| module.void().function(&[module.pointer(GENERIC)]));
const HEAP: [HeapFunction; 2] = [MALLOC, FREE];

const FUNCTIONS: &[Row] = &[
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
    ("__modti3", "www", |_, x| x[0].binary(Opcode::SRem, x[1])),
    ("__udivti3", "www", |_, x| x[0].binary(Opcode::UDiv, x[1])),
    ("__umodti3", "www", |_, x| x[0].binary(Opcode::URem, x[1])),
    ("__ashlti3", "wwi", |_, x| x[0] << x[1].convert(x[0].ty())),
    ("__ashrti3", "wwi", |_, x| x[0].binary(Opcode::AShr, x[1].convert(x[0].ty()))),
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

/// Lends the optimiser bodies to inline. The symbols stay undefined, so a link may still define them.
pub fn offer(job: &mut Job) {
    if !job.optimize || job.before_link {
        return;
    }
    for (function, row) in wanted(job).into_iter().filter(|(function, _)| function.is_declaration()) {
        let is_users_own = function.calls().iter().any(|call| call.has_call_attribute("nobuiltin"));
        // A runtime may have its own way to stop.
        let stops = function.parameters().is_empty();
        if !is_users_own && !stops && !function.has_attribute("nobuiltin") {
            define(job, function, row);
            function.set_linkage(Linkage::LLVMAvailableExternallyLinkage);
            function.add_attribute("inlinehint");
        }
    }
}

/// Defines those that are still called.
pub fn supply(job: &mut Job) {
    FUNCTIONS.iter().for_each(|&row| supply_unprototyped(job, row));
    for (function, row) in wanted(job) {
        define(job, function, row);
        // On a CPU, `llvm.memcpy` inside a function named memcpy would call itself.
        function.set_name(&format!("{}.supplied", function.name()));
    }
}

/// With no prototype, as in `int strlen();`, each call has a type of its own.
fn supply_unprototyped(job: &mut Job, row: Row) {
    let (module, (name, shape, _)) = (job.module, row);
    let Some(declared) = module.function(name).filter(|it| it.is_declaration() && it.value_type().is_variadic()) else {
        return;
    };
    let mut supplied = HashMap::new();
    for call in declared.calls() {
        let arguments = call.arguments();
        let ty = call.ty().function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
        if fits(module, ty, shape) {
            let function = *supplied.entry(ty).or_insert_with(|| {
                let function = module.add_function(&format!("{name}.supplied"), ty);
                define(job, function, row);
                function
            });
            let builder = Builder::before(call);
            call.replace(builder.call(function, &builder.arguments_of(call)));
        }
    }
}

/// Whether a function of this name is supplied where it is undefined.
pub fn supplies(name: &str) -> bool {
    FUNCTIONS.iter().any(|row| row.0 == name)
}

fn wanted(job: &Job) -> Vec<(Function, Row)> {
    let is_wanted = |&(function, (name, shape, _)): &(Function, Row)| {
        let has_heap = || {
            HEAP.iter().all(|&(name, ty)| job.module.function(name).is_none_or(|it| it.value_type() == ty(job.module)))
        };
        let is_undefined = function.is_declaration() || function.linkage() == Linkage::LLVMAvailableExternallyLinkage;
        is_undefined
            && function.is_used()
            && fits(job.module, function.value_type(), shape)
            && (!name.starts_with("_Z") || has_heap())
    };
    FUNCTIONS.iter().filter_map(|&row| Some((job.module.function(row.0)?, row))).filter(is_wanted).collect()
}

/// Some front ends pass a pointer as an integer, or declare a result that they never use as `void`.
fn fits(module: Module, ty: Type, shape: &str) -> bool {
    let fits = |(part, letter): (Type, char)| match (part.kind(), letter) {
        (TypeKind::Void, _) | (TypeKind::Pointer { .. }, 'p') | (TypeKind::Int(8..), 'i') => true,
        (TypeKind::Int(128), 'w') | (TypeKind::Float, 'f') | (TypeKind::Double, 'd') => true,
        (TypeKind::Int(width), 'p') => width == module.word_bits(),
        _ => false,
    };
    !ty.is_variadic() && ty.subtypes().len() == shape.len() && ty.subtypes().into_iter().zip(shape.chars()).all(fits)
}

fn define(job: &mut Job, function: Function, (_, shape, body): Row) {
    let (result, generic) = (function.value_type().result(), job.module.pointer(GENERIC));
    // This also drops a declaration's debug information, which a definition may not have.
    function.delete_body();
    function.define(|builder, parameters| {
        let typed = parameters.iter().zip(shape[1..].chars()).map(|(&parameter, letter)| {
            if letter == 'p' && parameter.ty().int_width().is_some() { parameter.convert(generic) } else { parameter }
        });
        let value = body(builder, &typed.collect::<Vec<_>>());
        if result.kind() == TypeKind::Void { value } else { value.convert(result) }
    });
    function.add_attribute("nounwind");
    job.changed();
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
