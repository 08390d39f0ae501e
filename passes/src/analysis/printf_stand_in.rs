//! The variadic function that stands for `printf` in the calls that a front end had already turned into `vprintf`.

use crate::analysis::calls::reachable;
use crate::llvm::{Function, Inst, Module, Type};

pub const STAND_IN: &str = "__nvptx_passes_printf";

pub fn ty(module: Module) -> Type {
    module.int(32).variadic_function(&[module.pointer(0)])
}

/// Those of the calls that belong to the user's own `printf`, as a linker would have it on any other target. The ones
/// that it makes itself stay the device's.
pub fn calls_meant_for(printf: Function) -> Vec<Inst> {
    let stand_in = printf.module().function(STAND_IN).filter(|it| it.value_type() == printf.value_type());
    let (mut calls, implementation) = (stand_in.map_or(Vec::new(), Function::calls), reachable([printf]));
    calls.retain(|call| !implementation.contains(&call.function()));
    calls
}
