//! Numba puts each division behind a test of its divisor. In blocks of their own, the divisions that split an index would share
//! neither their reciprocals nor their test for large operands.
//!
//! ```c
//! q = d == 0 ? 0 : n / d;                     // before
//!
//! q = n / (d == 0 ? 1 : d), q = d == 0 ? 0 : q;  // after
//! ```

use super::{LONGEST_SEARCH, OPTIMIZED, divisor, is_division};
use crate::analysis::lanes::Lanes;
use crate::job::Job;
use crate::llvm::{Block, Builder, Function, Inst, IntPredicate};

/// A branch past a block that only computes, if the divisor of all that block's divisions is zero.
struct Guard<'m> {
    entry: Block<'m>,
    test: Inst<'m>,
    guarded: Block<'m>,
    exit: Block<'m>,
}

pub fn run(job: &mut Job, function: Function) {
    let mut guards: Vec<_> = function.blocks().filter_map(Guard::at_end_of).collect();
    if guards.len() < 2 {
        return;
    }
    let analyses = job.analyses(function);
    let lanes = Lanes::of(&analyses);
    // Where data decides, zeros may be common.
    guards.retain(|guard| analyses.is_reachable(guard.entry) && lanes.is_uniform(guard.test));
    for guard in &guards {
        OPTIMIZED.rewrote(job, guard.test, || "a division needs no branch for a divisor of zero".into());
        guard.flatten();
    }
    if !guards.is_empty() {
        job.run_function_passes(&[function], "simplifycfg,early-cse");
    }
}

impl<'m> Guard<'m> {
    fn at_end_of(entry: Block<'m>) -> Option<Self> {
        let (condition, [exit, guarded]) = entry.terminator().as_fork()?;
        let test = condition.as_inst().filter(|it| it.int_predicate() == Some(IntPredicate::EQ))?;
        let guard = Guard { entry, test, guarded, exit };
        let is_plain = |inst: Inst<'m>| guard.covers(inst) || inst.is_harmless() && !inst.is_convergent();
        let is_triangle = guarded.predecessors() == [entry] && guarded.successors().eq([exit]);
        // A way back to a loop's header carries that loop's hints.
        let is_forward = [entry, guarded].iter().all(|block| !block.terminator().has_mark("llvm.loop"));
        (test.operand(1).as_int() == Some(0)
            && is_triangle
            && is_forward
            && guarded.address().is_none()
            && guarded.phis().next().is_none()
            && guard.work().nth(LONGEST_SEARCH).is_none()
            && guard.work().any(is_division)
            && guard.work().all(is_plain))
        .then_some(guard)
    }

    fn work(&self) -> impl Iterator<Item = Inst<'m>> {
        self.guarded.instructions().filter(|&inst| inst != self.guarded.terminator())
    }

    fn covers(&self, inst: Inst<'m>) -> bool {
        is_division(inst) && divisor(inst) == self.test.operand(0)
    }

    fn flatten(&self) {
        let (before, after) = (Builder::before(self.entry.terminator()), Builder::before(self.guarded.terminator()));
        let tested = before.expr(self.test.operand(0));
        let safe = before.expr(self.test).select(tested.like(1), tested);
        for inst in self.work() {
            inst.drop_promises();
            if self.covers(inst) {
                inst.set_operand(1, safe);
            }
        }
        for phi in self.exit.phis() {
            let [if_zero, otherwise] = [self.entry, self.guarded].map(|from| after.expr(phi.input_from(from)));
            phi.set_input(after.expr(self.test).select(if_zero, otherwise).value, self.guarded);
        }
        self.exit.drop_inputs_from(self.entry);
        before.jump_instead(self.guarded);
    }
}
