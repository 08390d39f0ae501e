//! Declares and calls math functions in the form that LLVM understands best.

use crate::llvm::{Expr, Function, Module, Type};
use crate::tables::math::{FUNCTIONS, MathFunction, Precision, Slot};

pub fn function_type(module: Module, function: &MathFunction, precision: Precision) -> Type {
    let of_slot = |slot: &Slot| match slot {
        Slot::Void => module.void(),
        Slot::Real => precision.ty(module),
        Slot::Int => module.int(32),
        Slot::Long => module.int(64),
        Slot::Pointer => module.pointer(0),
    };
    let types: Vec<_> = function.signature.iter().map(of_slot).collect();
    types[0].function(&types[1..])
}

/// Declares a function under one of its names. The device has no `errno`, so one that takes no pointer is pure.
pub fn declare(module: Module, name: &str, function: &MathFunction, precision: Precision) -> Option<Function> {
    let symbol = module.declare(name, function_type(module, function, precision))?;
    if symbol.is_declaration() && !function.signature.contains(&Slot::Pointer) {
        symbol.mark_pure();
    }
    Some(symbol)
}

/// The intrinsic or the C function, whichever LLVM does more with. `None` if neither is to be had.
pub fn canonical_callee(module: Module, function: &MathFunction, precision: Precision) -> Option<Function> {
    let mut overloads = function_type(module, function, precision).subtypes();
    overloads.dedup();
    let by_name = || declare(module, &function.c_name(precision), function, precision).filter(|it| it.is_declaration());
    let intrinsic = || module.intrinsic(function.intrinsic?, &overloads);
    if function.folds_by_name { by_name().or_else(intrinsic) } else { intrinsic().or_else(by_name) }
}

/// Calls the table's function of this name, in the precision of the first floating-point argument.
pub fn call<'b>(name: &str, arguments: &[Expr<'b>]) -> Expr<'b> {
    let function = FUNCTIONS.iter().find(|function| function.name == name).expect("the table has the function");
    let precision = arguments.iter().find_map(|argument| Precision::of(argument.ty())).expect("an argument is real");
    let builder = arguments[0].builder;
    let module = builder.module();
    let callee = canonical_callee(module, function, precision)
        .or_else(|| declare(module, &function.libdevice_name(precision), function, precision));
    builder.call(callee.expect("one of its names is free"), arguments)
}
