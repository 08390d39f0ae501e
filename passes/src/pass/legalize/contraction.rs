//! Under CUDA's default flags the back end fuses a product into a sum that does not allow it. LLVM makes such sums
//! late, of an `fma` in a math function whose factor turns out to be 1.

use crate::emit::math::steps;
use crate::job::Job;
use crate::llvm::{FastMath, Inst, Opcode, Value};

pub fn run<'m>(job: &mut Job<'m>) {
    let is_at_risk = |inst: &Inst| {
        matches!(inst.opcode(), Opcode::FAdd | Opcode::FSub)
            && !inst.fast_math().contains(FastMath::CONTRACT)
            && inst.operands().any(is_free_product)
    };
    for sum in super::find(job.module, |inst| Some(inst).filter(is_at_risk)) {
        if steps::fix_step(sum) {
            job.changed();
        }
    }
}

fn is_free_product<'m>(value: Value<'m>) -> bool {
    let without_sign = |inst: &Inst<'m>| {
        (inst.opcode() == Opcode::FNeg || inst.calls("llvm.fabs")).then(|| inst.operand(0).as_inst()).flatten()
    };
    let inner = std::iter::successors(value.as_inst(), without_sign).take(3).last();
    inner.is_some_and(|inst| inst.opcode() == Opcode::FMul && inst.fast_math().contains(FastMath::CONTRACT))
}
