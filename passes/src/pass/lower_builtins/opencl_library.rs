//! Writes out the calls to OpenCL's generic functions.

use crate::analysis::math::is_opaque;
use crate::analysis::opencl_library::Overload;
use crate::emit::opencl_library::Generic;
use crate::emit::toolkit::{Call, Device};
use crate::job::Job;
use crate::llvm::{Builder, Expr, FastMath, Type};
use crate::target::Target;

pub fn lower_opencl_library(job: &mut Job) {
    let (module, target) = (job.module, job.target());
    let declared = module.functions().filter(|symbol| symbol.is_declaration());
    let found: Vec<_> = declared.filter_map(|symbol| Some((symbol, Overload::of(symbol)?))).collect();
    for (symbol, overload) in &found {
        // From the last to the first, so that splitting a block moves each instruction once.
        for call in symbol.calls().into_iter().rev() {
            if !overload.is_called_as(call.call_type(), module) {
                continue;
            }
            job.rewrote(call, || format!("{} is lowered", symbol.demangled_name()));
            let builder = Builder::before(call);
            let flags = if is_opaque(call) { FastMath::empty() } else { call.fast_math() };
            call.replace(build(overload, builder, target, flags, builder.arguments_of(call), call.ty()));
        }
        let ty = symbol.value_type();
        if symbol.erase_if_unused() {
            job.changed();
        } else if symbol.calls().is_empty() && overload.is_called_as(ty, module) {
            symbol.clear_metadata();
            symbol.define(|builder, parameters| {
                build(overload, builder, target, FastMath::empty(), parameters.to_vec(), ty.result())
            });
            job.changed();
        }
    }
    if !found.is_empty() {
        super::drop_unused_and_mark_convergent(job);
    }
}

fn build<'b>(
    overload: &Overload,
    builder: &'b Builder,
    target: Option<Target>,
    flags: FastMath,
    arguments: Vec<Expr<'b>>,
    result: Type<'b>,
) -> Expr<'b> {
    // What a call promises about its own values does not hold for the steps between them.
    builder.set_fast_math(flags & (FastMath::AFN | FastMath::ARCP | FastMath::CONTRACT));
    let call = Call { device: Device { builder, target }, arguments, signs: Vec::new(), result };
    let is_relaxed = flags.contains(FastMath::AFN | FastMath::NINF);
    (overload.row.lower)(&Generic { call, ty: overload.ty, is_relaxed })
}
