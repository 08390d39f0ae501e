//! Calls that only NVIDIA's libNVVM takes become calls that LLVM does.

use crate::emit::nvvm_ir::Intrinsic;
use crate::emit::toolkit::{Call, Device};
use crate::job::{Job, libdevice};
use crate::llvm::{Builder, Function, Inst};

pub fn lower_nvvm_intrinsics(job: &mut Job) {
    drop_pointer_results(job);
    let found: Vec<_> = job.module.functions().filter_map(|symbol| Some((symbol, Intrinsic::of(symbol)?))).collect();
    for (symbol, intrinsic) in &found {
        let name = symbol.name();
        for inst in symbol.calls().into_iter().rev() {
            match fault(inst, &name, intrinsic) {
                Some((message, help)) => refuse(job, inst, message, help),
                None => lower(job, inst, &name, intrinsic),
            }
        }
    }
    if !found.is_empty() {
        super::drop_unused_and_mark_convergent(job);
    }
}

/// Numba writes `void` as a pointer, and libNVVM overlooks that. No function of libdevice's returns one.
fn drop_pointer_results(job: &mut Job) {
    let is_misdeclared = |function: &Function| {
        let ty = function.value_type();
        function.is_declaration()
            && ty.result().address_space().is_some()
            && function.name().starts_with(libdevice::PREFIX)
            && function.calls().iter().all(|call| !call.is_used() && call.call_type() == ty)
            && ty.parameters().first().is_some_and(|first| first.is_real())
    };
    for function in job.module.functions().filter(is_misdeclared).collect::<Vec<_>>() {
        let ty = function.value_type().with_signature(job.module.void(), &function.value_type().parameters());
        for call in function.calls() {
            Builder::before(call).call_with_signature(ty, &call.arguments());
            call.erase();
        }
        function.move_to_signature(ty);
        function.erase_moved();
        job.changed();
    }
}

/// What is wrong with a call, and how to fix it.
fn fault(call: Inst, name: &str, intrinsic: &Intrinsic) -> Option<(String, String)> {
    if !intrinsic.fits(call.call_type()) {
        let message = format!("{name} is called as '{}', which is not its type", call.call_type());
        return Some((message, format!("declare it as '{}'", intrinsic.ty)));
    }
    let constant = |at: usize| call.arguments()[at].as_int();
    if let Some(at) = intrinsic.zero.filter(|&at| constant(at) != Some(0)) {
        return Some((format!("operand {} of {name} is not 0", at + 1), "pass 0; NVVM IR has no saturation".into()));
    }
    let mode = constant(intrinsic.mode?).filter(|mode| intrinsic.forms.iter().all(|(known, _)| known != mode))?;
    let choices: Vec<_> = intrinsic.forms.iter().map(|(mode, form)| format!("{mode} for {form}")).collect();
    Some((format!("{name} has no mode {mode}"), format!("pass {}", choices.join(", "))))
}

/// The call goes, or `nvptx-verify-sm` would add that there is no such intrinsic.
fn refuse(job: &mut Job, call: Inst, message: String, help: String) {
    job.error(call, message, help);
    if call.is_used() {
        call.replace_uses(call.ty().poison());
    }
    call.erase();
    job.changed();
}

fn lower(job: &mut Job, inst: Inst, name: &str, intrinsic: &Intrinsic) {
    job.rewrote(inst, || format!("{name} is lowered"));
    let builder = Builder::before(inst);
    let (device, arguments) = (Device { builder, target: job.target() }, builder.arguments_of(inst));
    match intrinsic.build(&Call { device, arguments, signs: Vec::new(), result: inst.ty() })[..] {
        [] => inst.erase(),
        [value] => inst.replace(value),
        ref parts => inst.replace(builder.aggregate(inst.ty(), parts)),
    }
}
