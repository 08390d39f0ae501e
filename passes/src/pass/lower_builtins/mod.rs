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
mod nvvm_ir;
mod opencl_library;

pub use header::print_header;
pub use nvvm_ir::lower_nvvm_intrinsics;
pub use opencl_library::lower_opencl_library;

use crate::analysis::builtins::Candidates;
use crate::analysis::convergence;
use crate::emit::fallbacks::Replacement;
use crate::emit::toolkit::Device;
use crate::job::Job;
use crate::job::front_end;
use crate::llvm::{Builder, Function, Inst, Module, Value};
use crate::tables::builtins::{depends_on_sign, is_reserved};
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
        drop_unused_and_mark_convergent(job);
    }
}

fn lower_call<'m>(job: &mut Job, call: Inst<'m>, candidates: &Candidates) {
    let site = Site::of_call(call);
    let Some(overload) = site.choose(&candidates.overloads) else {
        if is_reserved(&candidates.name) {
            let message = format!("{} is called as '{}', which is not its type", candidates.name, call.call_type());
            job.error(call, message, candidates.help());
        }
        return;
    };
    if refuse_open_sign(job, call.into(), &site, candidates) {
        return;
    }
    job.rewrote(call, || format!("{} is lowered", overload.builtin));
    let builder = Builder::before(call);
    call.replace(site.lower(builder, overload, job.target(), &builder.arguments_of(call)));
}

/// A compiler drops the signs from the user's declaration of a C name. Whoever writes IR knows that it means signed.
fn refuse_open_sign<'m>(job: &mut Job, at: Value<'m>, site: &Site<'m>, candidates: &Candidates) -> bool {
    let is_open = depends_on_sign(&candidates.name)
        && front_end::is_from_source(job.module)
        && site.leaves_sign_open(&candidates.overloads);
    if is_open {
        let message = format!("{} is declared by its C name, which does not say whether it is signed", candidates.name);
        let help = "include nvptx_builtins.h, or use a name that says: __dp4a_ss or _uu, __iAtomicMax or __uAtomicMax, \
                    __reduce_max_sync_s or _u, and so on";
        job.error(at, message, help);
    }
    is_open
}

/// Gives a body to a builtin whose address is taken.
fn define<'m>(job: &mut Job, symbol: Function<'m>, candidates: &Candidates) {
    let site = Site::of_function(symbol);
    let Some(overload) = site.choose(&candidates.overloads).filter(|_| !symbol.value_type().is_variadic()) else {
        return;
    };
    if refuse_open_sign(job, symbol.into(), &site, candidates) {
        return;
    }
    let target = job.target();
    symbol.clear_metadata();
    symbol.define(|builder, parameters| site.lower(builder, overload, target, parameters));
    job.changed();
}

fn well_typed_calls(intrinsic: Function) -> impl DoubleEndedIterator<Item = Inst> {
    intrinsic.calls().into_iter().filter(move |call| call.call_type() == intrinsic.value_type())
}

/// Replaces the intrinsics that this LLVM would refuse or get wrong.
fn add_stand_ins(job: &mut Job) {
    for intrinsic in job.module.functions().filter(|function| function.needs_stand_in()) {
        for inst in well_typed_calls(intrinsic) {
            job.rewrote(inst, || format!("{} becomes assembly, for this LLVM", intrinsic.name()));
            let builder = Builder::before(inst);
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
    let lacking: Vec<_> = intrinsics.filter_map(|it| Some((it, Replacement::of(it, target)?))).collect();
    for (intrinsic, replacement) in &lacking {
        for inst in well_typed_calls(*intrinsic).rev() {
            job.rewrote(inst, || format!("{} is expanded, because {target} lacks it", intrinsic.name()));
            let builder = Builder::before(inst);
            inst.replace(replacement.build(
                Device { builder, target: Some(target) },
                builder.arguments_of(inst),
                inst.ty(),
            ));
        }
    }
    if !lacking.is_empty() {
        drop_unused_and_mark_convergent(job);
    }
}

/// Erases the declarations that fallbacks stood in for, and keeps LLVM from moving what now reaches a barrier.
fn drop_unused_and_mark_convergent(job: &mut Job) {
    for intrinsic in nvvm_intrinsics(job.module) {
        if intrinsic.erase_if_unused() {
            job.changed();
        }
    }
    for it in convergence::unmarked(job.module) {
        it.mark_convergent();
        job.changed();
    }
}

fn nvvm_intrinsics(module: Module) -> Vec<Function> {
    module.functions().filter(|function| function.name().starts_with("llvm.nvvm.")).collect()
}
