//! `nvptx-lower-builtins`: a call to a declared CUDA device function becomes its instruction, and an instruction that
//! the target lacks becomes code with the same result.
//!
//! ```llvm
//! %r = call i32 @_Z6__dp4aiii(i32 %a, i32 %b, i32 %c)         ; before, or @__dp4a
//! %r = call i32 @llvm.nvvm.idp4a.s.s(i32 %a, i32 %b, i32 %c)  ; after; below sm_61, four products
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-lower-builtins<sm=52>'`

mod abi;
mod header;

pub use header::print_header;

use crate::job::Job;
use crate::llvm::{Builder, Function, Inst, Module};
use crate::tables::builtins::{Call, Candidates, fallbacks, is_reserved};
use abi::Site;

pub fn lower_names(job: &mut Job) {
    let declared = job.module.functions().filter(|symbol| symbol.is_declaration() && !symbol.is_intrinsic());
    let found: Vec<_> = declared.filter_map(|symbol| Some((symbol, Candidates::of(symbol)?))).collect();
    for (symbol, candidates) in &found {
        // From the last to the first, so that splitting a block moves each instruction once.
        for call in symbol.calls().into_iter().rev() {
            lower_call(job, call, candidates);
        }
        if symbol.erase_if_unused() {
            job.changed();
        } else if symbol.calls().is_empty() {
            define(job, *symbol, candidates);
        }
    }
    if !found.is_empty() {
        tidy_intrinsics(job);
    }
}

fn lower_call(job: &mut Job, call: Inst, candidates: &Candidates) {
    let site = Site::of_call(call);
    let Some(overload) = site.choose(&candidates.overloads) else {
        if is_reserved(&candidates.name) {
            let message = format!("{} is called as '{}', which is not its type", candidates.name, call.call_type());
            job.error(call, message, candidates.help());
        }
        return;
    };
    job.rewrote(call, || format!("{} is lowered", overload.builtin));
    let builder = Builder::before(call);
    call.replace(site.lower(&builder, overload, job.target(), &builder.arguments_of(call)));
}

/// Gives a body to a builtin whose address is taken.
fn define(job: &mut Job, symbol: Function, candidates: &Candidates) {
    let site = Site::of_function(symbol);
    let Some(overload) = site.choose(&candidates.overloads).filter(|_| !symbol.value_type().is_variadic()) else {
        return;
    };
    let target = job.target();
    symbol.clear_metadata();
    symbol.define(|builder, parameters| site.lower(builder, overload, target, parameters));
    job.changed();
}

/// Replaces the intrinsics that this LLVM would refuse or get wrong.
fn add_stand_ins(job: &mut Job) {
    for intrinsic in job.module.functions().filter(|function| function.needs_stand_in()) {
        for inst in intrinsic.calls().into_iter().filter(|call| call.call_type() == intrinsic.value_type()) {
            job.rewrote(inst, || format!("{} becomes assembly, for this LLVM", intrinsic.name()));
            let builder = &Builder::before(inst);
            inst.replace(builder.intrinsic(&intrinsic.name(), &[], &builder.arguments_of(inst)));
        }
        if intrinsic.erase_if_unused() {
            job.changed();
        }
    }
}

pub fn add_fallbacks(job: &mut Job) {
    add_stand_ins(job);
    let Some(target) = job.target() else { return };
    let intrinsics = job.module.functions().filter(|function| function.is_intrinsic());
    let lacking: Vec<_> = intrinsics.filter_map(|it| Some((it, fallbacks::find(&it.name(), target)?))).collect();
    for &(intrinsic, expand) in &lacking {
        for inst in intrinsic.calls().into_iter().rev() {
            job.rewrote(inst, || format!("{} is expanded, because {target} lacks it", intrinsic.name()));
            let builder = &Builder::before(inst);
            let (name, arguments) = (intrinsic.name(), builder.arguments_of(inst));
            let call =
                Call { builder, target: Some(target), name, arguments, parameters: Vec::new(), result: inst.ty() };
            inst.replace(call.lowered_by(expand));
        }
    }
    if !lacking.is_empty() {
        tidy_intrinsics(job);
    }
}

/// Erases the declarations that fallbacks stood in for, and keeps LLVM from moving what now reaches a barrier.
fn tidy_intrinsics(job: &mut Job) {
    let mut convergent = Vec::new();
    for intrinsic in nvvm_intrinsics(job.module) {
        if intrinsic.erase_if_unused() {
            job.changed();
        } else if intrinsic.has_attribute("convergent") {
            convergent.push(intrinsic);
        }
    }
    while let Some(callee) = convergent.pop() {
        for caller in callee.calls().into_iter().map(Inst::function) {
            if !caller.has_attribute("convergent") {
                caller.add_attribute("convergent");
                convergent.push(caller);
                job.changed();
            }
        }
    }
}

fn nvvm_intrinsics(module: Module) -> Vec<Function> {
    module.functions().filter(|function| function.name().starts_with("llvm.nvvm.")).collect()
}
