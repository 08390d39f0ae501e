//! Python's `range(start, stop, step)` divides to count its trips. A division of 64 bits is a call, which takes registers, and
//! a loop over a large grid has one trip to earn it back. So the loop adds up its steps instead.
//!
//! ```c
//! for (left = distance / step + (distance % step != 0); left > 0; left--)      // before
//!
//! for (gone = 0; gone < distance; gone += step)                                // after
//! ```

use crate::job::Job;
use crate::llvm::IntPredicate::{NE, SGT, SLT, UGT};
use crate::llvm::{Block, Builder, CLOSE_LOOPS, Function, Inst, IntPredicate, Loop, Opcode, Value};

struct Countdown<'m> {
    /// `distance / step`, rounded up.
    count: Inst<'m>,
    distance: Value<'m>,
    step: Value<'m>,
    preheader: Block<'m>,
    /// The counter, and its test at the latch.
    left: Inst<'m>,
    test: Inst<'m>,
}

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let all: Vec<_> = analyses.loops().filter_map(recognise).collect();
    for &Countdown { count, distance, step, preheader, left, test } in &all {
        super::TUNED.rewrote(job, test, || "the loop needs no division to count its trips".into());
        let builder = Builder::before(test);
        let (gone, whole) = (builder.expr(left) + builder.expr(step), builder.expr(left.input_from(preheader)));
        left.set_input(left.ty().zero(), preheader);
        left.set_input(gone.value, test.block());
        test.replace(gone.ult(whole));
        count.replace(distance);
    }
    if !all.is_empty() {
        job.run_function_passes(&[function], &format!("adce,simplifycfg,{CLOSE_LOOPS}"));
    }
}

fn recognise(it: Loop) -> Option<Countdown> {
    let (latch, preheader) = (it.latch()?, it.preheader()?);
    let (condition, [then, _]) = latch.terminator().as_fork()?;
    let left = compared(condition, UGT, 1).or(compared(condition, SGT, 1))?;
    let left = of_kind(left, Opcode::Phi).filter(|phi| phi.block() == it.header && then == it.header)?;
    let next = of_kind(left.input_from(latch), Opcode::Add)?;
    let counts_down = next.operand(0) == *left && next.operand(1).as_int() == Some(-1);
    (counts_down && next.only_user() == Some(*left) && left.users().len() == 2).then_some(())?;

    // The count is 0 where the distance is not positive, and nothing else needs more of it than that.
    let first = of_kind(left.input_from(preheader), Opcode::Phi)?;
    let is_test_for_trips = |user| compared(user, SGT, 0).or(compared(user, SLT, 1)).is_some();
    first.users().into_iter().all(|user| user == *left || is_test_for_trips(user)).then_some(())?;
    let [count] = first.operands().filter(|input| input.as_int() != Some(0)).collect::<Vec<_>>()[..] else {
        return None;
    };
    let count = of_kind(count, Opcode::Add).filter(|count| count.only_user() == Some(*first))?;
    let (distance, step) = rounded_up_quotient(count)?;
    // A count from an earlier trip of an outer loop may be of another step.
    let has_step = step.as_inst().is_none_or(|step| it.analyses.dominates(step.block(), preheader))
        && !it.analyses.dominates(first.block(), count.block());
    let test = condition.as_inst().filter(|test| test.block() == latch && test.only_user().is_some())?;
    (has_step && is_positive_at(distance, count)).then_some(Countdown { count, distance, step, preheader, left, test })
}

/// The `n` and `d` of `n / d + (n % d != 0)`.
fn rounded_up_quotient(sum: Inst) -> Option<(Value, Value)> {
    let part = |opcode| sum.operands().find_map(|it| of_kind(it, opcode));
    let (quotient, carry) = (part(Opcode::UDiv)?, part(Opcode::ZExt)?);
    let remainder = of_kind(compared(carry.operand(0), NE, 0)?, Opcode::URem)?;
    quotient.operands().eq(remainder.operands()).then(|| (quotient.operand(0), quotient.operand(1)))
}

/// Whether the only branch into the instruction's block shows it.
fn is_positive_at(value: Value, at: Inst) -> bool {
    let [from] = at.block().predecessors()[..] else { return false };
    from.terminator().as_fork().is_some_and(|(condition, [then, otherwise])| {
        then != otherwise
            && Some(value) == if then == at.block() { compared(condition, SGT, 0) } else { compared(condition, SLT, 1) }
    })
}

fn of_kind(value: Value, opcode: Opcode) -> Option<Inst> {
    value.as_inst().filter(|inst| inst.opcode() == opcode)
}

/// What a condition compares with this constant.
fn compared(condition: Value, predicate: IntPredicate, constant: i64) -> Option<Value> {
    let test = condition.as_inst().filter(|test| test.int_predicate() == Some(predicate))?;
    (test.operand(1).as_int() == Some(constant)).then(|| test.operand(0))
}
