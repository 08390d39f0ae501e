//! From sm_100 llc keeps a `<2 x i32>` in one register, and then cannot truncate it to bits.

use crate::job::Job;
use crate::llvm::{Builder, Inst, Opcode};

pub fn run<'m>(job: &mut Job<'m>) {
    let module = job.module;
    let is_faulty = |inst: &Inst| {
        inst.opcode() == Opcode::Trunc
            && inst.ty() == module.int(1).vector(2)
            && inst.operand(0).ty() == module.int(32).vector(2)
    };
    for inst in super::find(module, |inst| Some(inst).filter(is_faulty)) {
        job.changed();
        let builder = Builder::before(inst);
        inst.replace((builder.expr(inst.operand(0)) & 1).ne(0));
    }
}
