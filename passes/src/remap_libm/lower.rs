//! After the optimiser: every math call becomes an exact instruction or a call to libdevice.

use super::redirect;
use crate::job::Job;
use crate::llvm::{FastMath, Function};
use crate::math::{self, Call, Callee, Spelling};
use crate::tables::math::{MathFunction, Precision};

pub fn lower(job: &mut Job) {
    let module = job.module;
    for callee in math::callees(module).into_iter().filter(|callee| callee.spelling == Spelling::C) {
        if refuse_odd_calls(job, callee) {
            define_if_address_is_taken(job, callee);
        }
    }
    for callee in math::callees(module).into_iter().filter(|callee| callee.symbol.is_declaration()) {
        callee.calls().into_iter().for_each(|call| lower_call(job, call));
    }
    for callee in math::callees(module) {
        if callee.symbol.erase_if_unused() {
            job.changed();
        }
    }
}

/// Returns whether all calls are well typed.
fn refuse_odd_calls(job: &mut Job, callee: Callee) -> bool {
    let expected = math::function_type(job.module, callee.function, callee.precision);
    let mut odd = callee.symbol.calls();
    odd.retain(|&inst| callee.call(inst).is_none());
    for &inst in &odd {
        let message =
            format!("{} is called as '{}', but its type is '{expected}'", callee.symbol.name(), inst.call_type());
        job.error(inst, message, "declare it as <math.h> does, or give your own function another name");
    }
    odd.is_empty()
}

fn define_if_address_is_taken(job: &mut Job, callee: Callee) {
    let Callee { symbol, function, precision, .. } = callee;
    let is_direct_call = |user| Call::of(user).is_some_and(|call| !call.inst.arguments().contains(&symbol));
    if symbol.users().into_iter().all(is_direct_call) {
        return;
    }
    callee.calls().into_iter().for_each(|call| lower_call(job, call));
    let Some(target) = lowered_callee(job, callee.function, precision, FastMath::empty()) else { return };
    let wrapper = job
        .module
        .add_function(&format!("__nvptx_{}", symbol.name()), math::function_type(job.module, function, precision));
    wrapper.define(|builder, parameters| builder.call(target, parameters));
    symbol.replace_uses(wrapper);
    job.changed();
}

fn lower_call(job: &mut Job, call: Call) {
    let flags = if call.is_opaque() { FastMath::empty() } else { call.inst.fast_math() };
    match lowered_callee(job, call.function, call.precision, flags) {
        Some(target) => redirect(job, call, target),
        None if call.spelling == Spelling::Libdevice => {}
        None => {
            let taken = call.function.libdevice_name(call.precision);
            let message = format!("{} needs libdevice's {taken}, but this module has another", call.function.name);
            job.error(call.inst, message, "declare it with libdevice's type, or rename it");
        }
    }
}

fn lowered_callee(job: &Job, function: &MathFunction, precision: Precision, flags: FastMath) -> Option<Function> {
    if function.native {
        return math::canonical_callee(job.module, function, precision);
    }
    let mut name = function.libdevice_name(precision);
    if function.fast && precision == Precision::Float && flags.contains(FastMath::AFN) {
        name = name.replacen("__nv_", "__nv_fast_", 1);
    }
    math::declare(job.module, &name, function, precision)
}
