//! Declares and calls math functions in the form that LLVM understands best.

use crate::llvm::{Expr, Function, Module, Type, TypeKind};
use crate::tables::math::{MathFunction, Precision, Slot};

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

/// Calls the table's function of this name, in the precision of the first floating-point argument.
pub fn call<'b>(name: &str, arguments: &[Expr<'b>]) -> Expr<'b> {
    let function = MathFunction::named(name).expect("the table has the function");
    let precision = arguments.iter().find_map(|argument| Precision::of(argument.ty())).expect("an argument is real");
    call_in(function, precision, arguments)
}

pub(super) fn call_in<'b>(function: &MathFunction, precision: Precision, arguments: &[Expr<'b>]) -> Expr<'b> {
    let builder = arguments[0].builder;
    let module = builder.module();
    let callee =
        canonical_callee(module, function, precision).or_else(|| libdevice_callee(module, function, precision));
    builder.call(callee.expect("one of its names is free"), arguments)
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
