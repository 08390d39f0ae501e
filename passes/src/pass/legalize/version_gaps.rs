//! Instructions that only older back ends fail on.

use crate::emit::toolkit::each_lane;
use crate::job::Job;
use crate::llvm::{Builder, Inst, JUMP_TABLES_HEED_PTX, NARROWS_PAIRS, Opcode, SUBTRACTS_SHORT_PAIRS};
use crate::tables::capabilities::{Requirement, construct};
use crate::target::Ptx;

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
    if !JUMP_TABLES_HEED_PTX && job.target().is_none_or(|target| target.ptx < Ptx(60)) {
        forbid_jump_tables(job);
    }
    rename_extremes(job);
}

fn forbid_jump_tables(job: &mut Job) {
    for function in job.module.definitions() {
        if function.blocks().any(|block| block.terminator().opcode() == Opcode::Switch) {
            function.set_attribute("no-jump-tables", "true");
            job.changed();
        }
    }
}

/// PTX's `min` and `max` already order zeros and pass over any NaN.
fn rename_extremes(job: &mut Job) {
    for function in job.module.functions() {
        let replacement = match function.intrinsic_name().as_deref() {
            Some("llvm.minimumnum") => "llvm.minnum",
            Some("llvm.maximumnum") => "llvm.maxnum",
            _ => continue,
        };
        for call in function.calls().into_iter().filter(|_| construct("llvm.minimumnum.f32") == Requirement::NEVER) {
            job.rewrote(call, || format!("{} becomes {replacement}", function.name()));
            let builder = Builder::before(call);
            call.replace(builder.expr(call.operand(0)).apply(replacement, &[builder.expr(call.operand(1))]));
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
    let is_on_shorts = |inst: &Inst| {
        matches!(inst.opcode(), Opcode::Sub | Opcode::SRem | Opcode::URem)
            && inst.ty().lanes().is_some()
            && inst.ty().scalar().int_width() == Some(16)
    };
    for inst in super::find(job.module, |inst| Some(inst).filter(is_on_shorts)) {
        job.rewrote(inst, || format!("{} on {} is done lane by lane", inst.opcode_name(), inst.ty()));
        let builder = Builder::before(inst);
        let [left, right] = [0, 1].map(|at| builder.expr(inst.operand(at)));
        let operation = inst.binary_operation().expect("it is a sum or a difference");
        inst.replace(each_lane([left, right], |[left, right]| left.binary(operation, right)));
    }
}

fn narrow_lane_by_lane<'m>(job: &mut Job<'m>) {
    let module = job.module;
    let is_from_floats = |inst: &Inst| {
        inst.opcode() == Opcode::FPTrunc
            && inst.ty().lanes().is_some()
            && inst.operand(0).ty().scalar() == module.float()
    };
    for inst in super::find(module, |inst| Some(inst).filter(is_from_floats)) {
        job.changed();
        let floats = Builder::before(inst).expr(inst.operand(0));
        inst.replace(each_lane([floats], |[float]| float.convert(inst.ty().scalar())));
    }
}
