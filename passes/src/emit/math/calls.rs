//! Declares and calls math functions in the form that LLVM understands best.

use crate::llvm::{Expr, Function, Module, Type, TypeKind};
use crate::tables::math::{Math, MathFunction, Precision, Slot};

/// The type that clang gives the C function.
pub fn function_type<'m>(module: Module<'m>, function: &MathFunction, precision: Precision) -> Type<'m> {
    let real = precision.ty(module);
    let of_slot = |(at, slot): (usize, &Slot)| match slot {
        Slot::Void => module.void(),
        Slot::Real => real,
        Slot::Wide => module.double(),
        Slot::Int | Slot::Flag => module.int(32),
        Slot::Long => module.int(64),
        Slot::Complex if at == 0 => module.structure(&[real, real]),
        Slot::Complex | Slot::Pointer | Slot::RealOut | Slot::IntOut => module.pointer(0),
    };
    let types: Vec<_> = function.signature.iter().enumerate().map(of_slot).collect();
    types[0].function(&types[1..])
}

/// Declares a function under one of its names. The device has no `errno`, so one that takes no pointer is pure.
pub fn declare<'m>(
    module: Module<'m>,
    name: &str,
    function: &MathFunction,
    precision: Precision,
) -> Option<Function<'m>> {
    let ty = function_type(module, function, precision);
    let symbol = module.declare(name, ty)?;
    if symbol.is_declaration() && !ty.parameters().contains(&module.pointer(0)) {
        mark_pure(symbol, function);
    }
    Some(symbol)
}

pub fn mark_pure(symbol: Function, function: &MathFunction) {
    symbol.mark_pure();
    if function.is_slow {
        symbol.remove_attribute("speculatable");
    }
}

/// `None` if libdevice lacks the function, or the module uses its name for something else.
pub fn libdevice_callee<'m>(module: Module<'m>, function: &MathFunction, precision: Precision) -> Option<Function<'m>> {
    declare(module, &function.libdevice_name(precision)?, function, precision)
}

/// The intrinsic or the C function, whichever LLVM does more with. `None` if neither is to be had.
pub fn canonical_callee<'m>(module: Module<'m>, function: &MathFunction, precision: Precision) -> Option<Function<'m>> {
    let mut overloads = function_type(module, function, precision).subtypes();
    overloads.dedup();
    let by_name = || declare(module, &function.c_name(precision), function, precision).filter(|it| it.is_declaration());
    let intrinsic = || module.intrinsic(function.intrinsic?, &overloads);
    if function.prefers_name { by_name().or_else(intrinsic) } else { intrinsic().or_else(by_name) }
}

/// Calls a function in the precision of the first floating-point argument.
pub fn call<'b>(function: Math, arguments: &[Expr<'b>]) -> Expr<'b> {
    call_in(function.row(), precision_of(arguments), arguments)
}

pub(super) fn call_in<'b>(function: &MathFunction, precision: Precision, arguments: &[Expr<'b>]) -> Expr<'b> {
    let builder = arguments[0].builder;
    match canonical_callee(builder.module(), function, precision) {
        Some(callee) => builder.call(callee, arguments),
        None => call_libdevice_in(function, precision, arguments),
    }
}

/// Calls libdevice's own version of a function, in the precision of the first floating-point argument.
pub(super) fn call_libdevice<'b>(function: Math, arguments: &[Expr<'b>]) -> Expr<'b> {
    call_libdevice_in(function.row(), precision_of(arguments), arguments)
}

fn call_libdevice_in<'b>(function: &MathFunction, precision: Precision, arguments: &[Expr<'b>]) -> Expr<'b> {
    let (builder, module) = (arguments[0].builder, arguments[0].builder.module());
    // Where the module has the name with another type, the call gets the right one, and linking libdevice reports it.
    let name = function.libdevice_name(precision).expect("libdevice has the function");
    let ty = function_type(module, function, precision);
    let callee = libdevice_callee(module, function, precision).or_else(|| module.function(&name));
    builder.call_as(ty, callee.unwrap_or_else(|| module.add_function(&name, ty)).into(), arguments)
}

fn precision_of(arguments: &[Expr]) -> Precision {
    arguments.iter().find_map(|argument| Precision::of(argument.ty())).expect("narrow types are widened first")
}

impl Precision {
    pub fn of(ty: Type) -> Option<Precision> {
        Precision::BOTH.into_iter().find(|precision| precision.kind() == ty.kind())
    }

    pub fn ty(self, module: Module) -> Type {
        if self == Precision::Float { module.float() } else { module.double() }
    }

    pub fn kind(self) -> TypeKind {
        if self == Precision::Float { TypeKind::Float } else { TypeKind::Double }
    }
}
