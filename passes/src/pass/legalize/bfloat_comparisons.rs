//! Where floats flush to zero, llc gives a comparison of bfloats a `.ftz` that PTX does not have.

use crate::job::Job;
use crate::llvm::{Builder, Inst, TypeKind};
use crate::target::denormals;

pub fn widen<'m>(job: &mut Job<'m>) {
    let module = job.module;
    let is_faulty = |inst: Inst| {
        inst.operand(0).ty().scalar().kind() == TypeKind::BFloat && denormals::arithmetic_flushes(inst.function())
    };
    for (inst, predicate) in
        super::find(module, |inst| Some((inst, inst.float_predicate().filter(|_| is_faulty(inst))?)))
    {
        job.changed();
        let builder = Builder::before(inst);
        // By their bits, since llc would undo an `fpext`.
        let [left, right] = [0, 1].map(|index| {
            let value = builder.expr(inst.operand(index));
            let of = |scalar| value.ty().with_scalar(scalar);
            (value.bitcast(of(module.int(16))).convert_unsigned(of(module.int(32))) << 16).bitcast(of(module.float()))
        });
        inst.replace(left.fcmp(predicate, right));
    }
}
