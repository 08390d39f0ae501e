//! The variadic function that stands for `printf` in the calls that a front end had already turned into `vprintf`.

use crate::call_graph::reachable;
use crate::llvm::{Function, Module, Type};

pub const STAND_IN: &str = "__nvptx_passes_printf";

pub fn ty(module: Module) -> Type {
    module.int(32).variadic_function(&[module.pointer(0)])
}

/// Gives those calls to the user's own `printf`, as a linker would on any other target. The ones that it makes itself
/// stay the device's.
pub fn hand_calls_to(printf: Function) {
    let Some(stand_in) = printf.module().function(STAND_IN).filter(|it| it.value_type() == printf.value_type()) else {
        return;
    };
    let implementation = reachable([printf]);
    for call in stand_in.calls().into_iter().filter(|call| !implementation.contains(&call.function())) {
        call.redirect(printf);
    }
}
