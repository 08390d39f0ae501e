//! Arithmetic that only older back ends fail on.

use crate::job::Job;
use crate::llvm::{Builder, Inst, NARROWS_PAIRS, Opcode, SUBTRACTS_SHORT_PAIRS};
use crate::tables::capabilities::{Requirement, construct};

pub fn run(job: &mut Job) {
    if construct("sdiv.i128") == Requirement::NEVER {
        expand_wide_divisions(job);
    }
    if !SUBTRACTS_SHORT_PAIRS {
        subtract_lane_by_lane(job);
    }
    if !NARROWS_PAIRS {
        narrow_lane_by_lane(job);
    }
    rename_extremes(job);
}

/// PTX's `min` and `max` already order zeros and pass over any NaN.
fn rename_extremes(job: &mut Job) {
    for function in job.module.functions() {
        let older = match function.intrinsic_name().as_deref() {
            Some("llvm.minimumnum") => "llvm.minnum",
            Some("llvm.maximumnum") => "llvm.maxnum",
            _ => continue,
        };
        for call in function.calls().into_iter().filter(|_| construct("llvm.minimumnum.f32") == Requirement::NEVER) {
            job.rewrote(call, || format!("{} becomes {older}", function.name()));
            let builder = Builder::before(call);
            call.replace(builder.expr(call.operand(0)).apply(older, &[builder.expr(call.operand(1))]));
        }
    }
}

fn expand_wide_divisions<'m>(job: &mut Job<'m>) {
    let is_wide_division = |inst: &Inst| {
        matches!(inst.opcode(), Opcode::SDiv | Opcode::UDiv | Opcode::SRem | Opcode::URem)
            && inst.ty().int_width().is_some_and(|width| width > 64)
    };
    for inst in super::find(job.module, |inst| Some(inst).filter(is_wide_division)) {
        job.rewrote(inst, || format!("{} on {} becomes a loop", inst.opcode_name(), inst.ty()));
        inst.expand_division();
    }
}

/// The back end makes a subtraction of a remainder too.
fn subtract_lane_by_lane<'m>(job: &mut Job<'m>) {
    let on_shorts = |inst: Inst<'m>| {
        let lanes = inst.ty().lanes().filter(|_| matches!(inst.opcode(), Opcode::Sub | Opcode::SRem | Opcode::URem))?;
        (inst.ty().scalar().int_width() == Some(16)).then_some((inst, lanes))
    };
    for (inst, lanes) in super::find(job.module, on_shorts) {
        job.rewrote(inst, || format!("{} on {} is done lane by lane", inst.opcode_name(), inst.ty()));
        let builder = Builder::before(inst);
        let [left, right] = [0, 1].map(|at| builder.expr(inst.operand(at)));
        let operation = inst.binary_operation().expect("it is a sum or a difference");
        let results: Vec<_> = (0..lanes).map(|lane| left.part(lane).binary(operation, right.part(lane))).collect();
        inst.replace(builder.aggregate(inst.ty(), &results));
    }
}

fn narrow_lane_by_lane<'m>(job: &mut Job<'m>) {
    let module = job.module;
    let from_floats = |inst: Inst<'m>| {
        let lanes = inst.ty().lanes().filter(|_| inst.opcode() == Opcode::FPTrunc)?;
        (inst.operand(0).ty().scalar() == module.float()).then_some((inst, lanes))
    };
    for (inst, lanes) in super::find(module, from_floats) {
        job.changed();
        let builder = Builder::before(inst);
        let narrow = |lane| builder.expr(inst.operand(0)).part(lane).convert(inst.ty().scalar());
        inst.replace(builder.aggregate(inst.ty(), &(0..lanes).map(narrow).collect::<Vec<_>>()));
    }
}
