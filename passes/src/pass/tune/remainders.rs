//! Keeps `i % 3` in 32 bits. Where the result is widened, llc's strength reduction divides the widened counter instead, which
//! takes three times the instructions.

use crate::emit::opaque;
use crate::job::Job;
use crate::llvm::{Builder, Form, Function, Inst, Opcode};

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let is_counter =
        |inst: &Inst| analyses.formula_of(inst.operand(0)).is_some_and(|it| matches!(it.form(), Form::Affine { .. }));
    let is_at_risk = |inst: &Inst| {
        inst.opcode() == Opcode::URem
            && inst.ty().int_width() == Some(32)
            && inst.operand(1).as_int().is_some()
            && is_counter(inst)
            && inst.users().iter().any(|user| matches!(user.operator(), Some(Opcode::ZExt | Opcode::SExt)))
    };
    for remainder in function.instructions().filter(is_at_risk).collect::<Vec<_>>() {
        super::TUNED.rewrote(job, remainder, || "a remainder is kept from being computed in 64 bits".into());
        let copy = opaque::copy(Builder::after(remainder).expr(*remainder)).value;
        remainder.replace_uses(copy);
        copy.as_inst().expect("it is a call").set_operand(0, remainder);
    }
}
