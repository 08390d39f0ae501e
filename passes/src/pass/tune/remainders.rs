//! Keeps `i % 3` in 32 bits. Where the result is widened, llc's strength reduction divides the widened counter instead, which
//! takes five times the instructions.

use crate::job::Job;
use crate::llvm::{Builder, Function, Inst, Opcode};

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let is_at_risk = |inst: &Inst| {
        inst.opcode() == Opcode::URem
            && inst.ty().int_width().is_some_and(|width| width < 64)
            && inst.operand(1).as_int().is_some()
            && inst.users().iter().any(|user| matches!(user.operator(), Some(Opcode::ZExt | Opcode::SExt)))
            && analyses.loop_of(inst.block()).is_some()
    };
    for remainder in function.instructions().filter(is_at_risk).collect::<Vec<_>>() {
        super::rewrote(job, remainder, || "a remainder is kept from being computed in 64 bits".into());
        let builder = Builder::after(remainder);
        let opaque = builder.expr(*remainder).frozen().value;
        remainder.replace_uses(opaque);
        opaque.as_inst().expect("an instruction is not folded").set_operand(0, remainder);
    }
}
