//! Before the optimiser: every spelling becomes an intrinsic or a pure C function.

use super::shape::Shape;
use super::{constants, redirect, reshape};
use crate::analysis::calls;
use crate::analysis::math::{self, Call, Callee, Spelling, Symbol};
use crate::emit;
use crate::job::Job;
use crate::job::{libdevice, registers};
use crate::llvm::{FastMath, Function, Inst};
use crate::tables::capabilities::{self, Requirement};
use crate::tables::math::{Math, Precision, Supplier};

pub fn raise(job: &mut Job) {
    honour_definitions(job);
    bound_integer_powers(job);
    let mut symbols = math::symbols(job.module);
    keep_prelinked_without_libdevice(job, &mut symbols);
    // The runtime wraps these, and under libdevice's names they keep libdevice's meaning.
    symbols.retain(|it| {
        it.spelling != Spelling::Libdevice || ![Math::Jn, Math::Yn, Math::Remquo].contains(&it.function.id)
    });
    reshape::reshape(job, &symbols, |inst| !math::is_opaque(inst));
    for callee in symbols.iter().filter_map(|symbol| symbol.as_callee()) {
        let mut calls = callee.calls();
        calls.retain(|call| !call.is_opaque());
        if calls.is_empty() || (callee.spelling == Spelling::Intrinsic && !callee.function.prefers_name) {
            continue;
        }
        let Some(canonical) = emit::math::canonical_callee(job.module, callee.function, callee.precision) else {
            continue;
        };
        job.changed();
        calls.into_iter().for_each(|call| redirect(job, call, canonical));
    }
    constants::fold_calls(job);
    for symbol in symbols {
        if symbol.symbol.erase_if_unused() {
            job.changed();
        }
    }
    super::keep_behind_conditions(job);
    fix_steps_of_prelinked(job);
    approximate_in_prelinked(job);
}

/// clang's CUDA header makes `pow(x, n)` with an `int` exponent repeated multiplication, whose error grows with `n`.
fn bound_integer_powers(job: &mut Job) {
    let wrappers = ["_ZL3powfi", "_ZL3powdi"].into_iter().filter_map(|name| job.module.function(name));
    let is_repeated =
        |call: &Inst| call.callee().is_some_and(|it| ["_ZL5powiffi", "_ZL4powidi"].contains(&&*it.name()));
    let calls: Vec<_> = wrappers.flat_map(Function::instructions).filter(is_repeated).collect();
    for call in calls {
        let types: Vec<_> = call.arguments().iter().map(|argument| argument.ty()).collect();
        if let Some(shape) = Shape::of(Math::Pown.row(), Spelling::C, None, call.ty(), &types) {
            registers::note_change(job, call.function());
            reshape::write_out(job, call, &shape, &call.arguments());
        }
    }
}

/// The copies of libdevice's functions that stay must keep their steps too.
fn fix_steps_of_prelinked(job: &mut Job) {
    let prelinked = job.module.definitions().filter(|&function| math::is_prelinked(function));
    let reached = calls::reachable(prelinked);
    for function in job.module.definitions().filter(|function| reached.contains(function)) {
        if emit::math::steps::fix_steps_of(function) {
            emit::math::steps::honour_nan_and_infinity(function);
            job.changed();
        }
    }
}

/// A copy that stays takes the `afn` flag from its calls, as a function that we link does.
fn approximate_in_prelinked(job: &mut Job) {
    for function in job.module.definitions().filter(|&it| math::is_prelinked(it) && !it.is_address_taken()) {
        let calls = function.calls();
        if function.is_local() && !calls.is_empty() && calls.into_iter().all(math::may_approximate) {
            emit::math::steps::approximate_divisions_of(function);
            job.changed();
        }
    }
}

/// Gives the passes in the middle of the pipeline plain calls again, with those on constants folded.
pub fn raise_and_fold(job: &mut Job) {
    let mut symbols = math::symbols(job.module);
    symbols.retain(|symbol| symbol.spelling != Spelling::Libdevice);
    reshape::reshape(job, &symbols, |inst| !math::is_opaque(inst));
    constants::fold_calls(job);
}

/// What a C name that the module defines for itself stands for, if it has C's type.
fn redefined_by(definition: Function) -> Option<Callee> {
    let callee = Symbol::by_name(definition)?.as_callee()?;
    let same_type =
        definition.value_type() == emit::math::function_type(definition.module(), callee.function, callee.precision);
    (same_type && definition.name() == callee.function.c_name(callee.precision)).then_some(callee)
}

/// Before an LTO link: calls that the front end has turned into intrinsics get their C names back, so that the link
/// can resolve them. Those that the back end compiles stay, since the link may run without the plugin.
pub fn defer_to_link(job: &mut Job) {
    honour_definitions(job);
    let intrinsics = math::callees(job.module).into_iter().filter(|callee| callee.spelling == Spelling::Intrinsic);
    for callee in intrinsics.filter(|callee| callee.function.supplier != Supplier::Native) {
        let (name, ty) = (callee.function.c_name(callee.precision), callee.symbol.value_type());
        let is_same_function = emit::math::function_type(job.module, callee.function, callee.precision) == ty;
        let named = is_same_function.then(|| job.module.declare(&name, ty)).flatten();
        let Some(named) = named.filter(|named| named.is_declaration()) else { continue };
        for call in callee.calls().into_iter().filter(|&call| stops_back_end(call)) {
            redirect(job, call, named);
        }
        named.erase_if_unused();
    }
}

fn stops_back_end(call: Call) -> bool {
    let width = if call.precision == Precision::Float { 32 } else { 64 };
    let key = format!("{}.f{width}", call.function.intrinsic.unwrap_or_default());
    let is_approximate = call.inst.fast_math().contains(FastMath::AFN);
    let is_multiplied_out = call.function.id == Math::Powi && call.inst.operand(1).is_constant();
    let look_up = if is_approximate { capabilities::approximate_construct } else { capabilities::construct };
    !is_multiplied_out && look_up(&key) == Requirement::NEVER
}

/// Keeps LLVM from taking a user's `sinf` for the library's, and gives it back the calls that the front end has
/// turned into `llvm.sin`, as a linker would on any other target.
fn honour_definitions(job: &mut Job) {
    let exported = job.module.definitions().filter(|definition| !definition.is_local());
    let redefined: Vec<_> =
        exported.filter_map(|symbol| redefined_by(symbol).map(|it| (symbol, (it.function, it.precision)))).collect();
    if redefined.is_empty() {
        return;
    }
    // Inside those definitions an intrinsic means the library's function; anything else would recurse.
    let implementation = calls::reachable(redefined.iter().map(|&(symbol, _)| symbol));
    let intrinsics = math::callees(job.module).into_iter().filter(|callee| callee.spelling == Spelling::Intrinsic);
    for callee in intrinsics.filter(|callee| callee.function.supplier != Supplier::Native) {
        let Some(&(own, _)) = redefined.iter().find(|(_, row)| *row == (callee.function, callee.precision)) else {
            continue;
        };
        for call in callee.calls().into_iter().filter(|call| !implementation.contains(&call.inst.function())) {
            redirect(job, call, own);
        }
    }
    for (symbol, _) in redefined {
        symbol.add_attribute("nobuiltin");
        if job.defers_to_link() {
            // Other units' intrinsics do not name it yet.
            symbol.keep_through_link();
        }
        job.changed();
    }
}

/// Raising gives up the copies that clang's CUDA mode linked, so they stay when there is nothing to link in their place.
fn keep_prelinked_without_libdevice(job: &mut Job, callees: &mut Vec<Symbol>) {
    let needs_libdevice =
        |callee: &Symbol| !callee.symbol.is_declaration() && callee.function.supplier != Supplier::Native;
    let Some(first) = callees.iter().find(|callee| needs_libdevice(callee)) else { return };
    if !libdevice::is_at_hand(job.options) {
        for call in first.symbol.calls().into_iter().take(1) {
            job.missed(call, || format!("math calls are left unoptimised without libdevice: {}", libdevice::help()));
        }
        callees.retain(|callee| !needs_libdevice(callee));
    }
}
