//! After the optimiser: every math call becomes exact instructions, the runtime's code or a call to libdevice.

use super::shape::Shape;
use super::{constants, constrained, pairs, redirect, refuse_long_double, reshape};
use crate::analysis::math::{self, Call, Spelling, Symbol};
use crate::emit;
use crate::job::Job;
use crate::llvm::{Builder, Function, TypeKind};
use crate::tables::math::{Math, Origin, Precision, Supplier};

pub fn lower(job: &mut Job) {
    let module = job.module;
    let not_lowered =
        || -> Vec<_> { math::symbols(module).into_iter().filter(|it| it.spelling != Spelling::Libdevice).collect() };
    constrained::relax(job);
    for symbol in not_lowered() {
        define_if_address_is_taken(job, symbol);
    }
    reshape::reshape(job, &not_lowered(), |_| true);
    constants::fold_calls(job);
    for symbol in not_lowered().into_iter().filter(|symbol| symbol.function.supplier == Supplier::Runtime) {
        for call in symbol.as_callee().into_iter().flat_map(|callee| callee.calls()).rev() {
            let shape = Shape::of_call(symbol, call.inst).expect("the call is well typed");
            reshape::write_out(job, call.inst, &shape, &call.inst.arguments());
        }
    }
    pairs::pair(job);
    for callee in math::callees(module).into_iter().filter(|callee| callee.symbol.is_declaration()) {
        callee.calls().into_iter().for_each(|call| lower_call(job, call));
    }
    not_lowered().into_iter().for_each(|symbol| refuse_what_is_left(job, symbol));
    for inst in reshape::remainders(job) {
        reshape::remainder_shape(inst).into_iter().for_each(|shape| refuse_long_double(job, inst, "frem", &shape));
    }
    for symbol in math::symbols(module) {
        if symbol.symbol.erase_if_unused() {
            job.changed();
        }
    }
    super::keep_behind_conditions(job);
}

fn refuse_what_is_left<'m>(job: &mut Job, symbol: Symbol<'m>) {
    let (name, function) = (symbol.symbol.name(), symbol.function);
    if symbol.spelling == Spelling::Intrinsic && function.supplier == Supplier::Native {
        return;
    }
    for inst in symbol.symbol.calls() {
        match Shape::of_call(symbol, inst) {
            Some(shape) if shape.real.kind() == TypeKind::LongDouble => refuse_long_double(job, inst, &name, &shape),
            None if function.origin == Origin::C99 => {
                let Some(precision) = Precision::BOTH.into_iter().find(|&it| function.c_name(it) == name) else {
                    continue;
                };
                let expected = emit::math::function_type(job.module, function, precision);
                let message = format!("{name} is called as '{}', but its type is '{expected}'", inst.call_type());
                job.error(inst, message, "declare it as <math.h> does, or give your own function another name");
            }
            _ => {}
        }
    }
}

/// The declaration itself gets the body, because its parameters' attributes are part of how it is called.
fn define_if_address_is_taken(job: &mut Job, symbol: Symbol) {
    let (declared, name) = (symbol.symbol, symbol.symbol.name());
    if !declared.is_address_taken() {
        return;
    }
    let unprototyped = symbol.as_callee().filter(|_| declared.value_type().is_variadic());
    let ty = unprototyped
        .map_or(declared.value_type(), |it| emit::math::function_type(job.module, it.function, it.precision));
    let shape = Shape::of(symbol.function, symbol.spelling, symbol.real, ty.result(), &ty.parameters());
    if shape.is_none_or(|shape| shape.real.kind() == TypeKind::LongDouble) {
        return;
    }
    let calls = declared.calls();
    declared.set_name("");
    let direct = job.module.add_function(&name, ty);
    let wrapper = if unprototyped.is_some() { job.module.add_function("", ty) } else { declared };
    wrapper.set_name(&format!("__nvptx_{name}"));
    emit::wrapper::forward(wrapper, direct, calls.into_iter().filter(|call| call.call_type() == ty));
    if wrapper != declared {
        declared.replace_uses(wrapper);
        declared.erase_if_unused();
    }
    job.changed();
}

fn lower_call<'m>(job: &mut Job, call: Call<'m>) {
    // Even a call that stays as it is gets its callee marked as pure.
    job.changed();
    if is_one_tanh_instruction(job, call) {
        job.rewrote(call.inst, || "tanhf becomes tanh.approx.f32".into());
        let builder = Builder::before(call.inst);
        let arguments = builder.arguments_of(call.inst);
        return call.inst.replace(builder.asm(call.inst.ty(), "tanh.approx.f32 $0, $1;", "=f,f", false, &arguments));
    }
    match lowered_callee(job, call) {
        Some(target) => redirect(job, call, target),
        None if call.spelling == Spelling::Libdevice => {}
        None => {
            let taken = call.function.libdevice_name(call.precision).unwrap_or_default();
            let message = format!("{} needs libdevice's {taken}, but this module has another", call.function.name);
            job.error(call.inst, message, "declare it with libdevice's type, or rename it");
        }
    }
}

/// Only recent versions of libdevice have a fast `tanhf`.
fn is_one_tanh_instruction(job: &Job, call: Call) -> bool {
    let has_instruction = || job.target().is_some_and(|target| target.supports_instruction("tanh.approx.f32"));
    call.function.id == Math::Tanh && math::may_approximate(call.inst) && has_instruction()
}

fn lowered_callee<'m>(job: &Job<'m>, call: Call<'m>) -> Option<Function<'m>> {
    let Call { function, precision, .. } = call;
    if function.supplier == Supplier::Native {
        return emit::math::canonical_callee(job.module, function, precision);
    }
    let mut name = function.libdevice_name(precision)?;
    if function.fast && math::may_approximate(call.inst) {
        name = name.replacen("__nv_", "__nv_fast_", 1);
    }
    emit::math::declare(job.module, &name, function, precision)
}
