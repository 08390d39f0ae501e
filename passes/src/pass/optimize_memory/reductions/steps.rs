//! Finds the steps of a tree reduction in which only the first warp has work.

use crate::analysis::cost;
use crate::analysis::lanes::{self, Lanes, WARP};
use crate::analysis::uses::is_plain_copy_or_fill;
use crate::llvm::{Analyses, Block, Inst, IntPredicate, Opcode, Value};

const MOST_BLOCKS_IN_A_STEP: usize = 16;
const FEWEST_STEPS: usize = 3;
const MOST_STEPS: usize = 16;
/// How many conditions, or blocks before a step, are looked through.
const DEEPEST: u32 = 4;

/// `if (threadIdx.x < bound) { … }`, with nothing inside that involves other threads.
pub struct Step<'m> {
    pub fork: Block<'m>,
    pub guarded: Vec<Block<'m>>,
    pub join: Block<'m>,
    bound: Value<'m>,
}

pub struct Tail<'m> {
    /// One for a loop. Otherwise each one's join is the next one's fork.
    pub steps: Vec<Step<'m>>,
    /// The last of its barriers.
    pub barrier: Inst<'m>,
    /// A loop's counter, and the greatest value from which on only the first warp has work.
    pub counter: Option<(Inst<'m>, i64)>,
}

pub fn is_barrier(inst: Inst) -> bool {
    inst.calls("llvm.nvvm.barrier0")
        || inst.calls("llvm.nvvm.barrier.cta.sync.aligned.all") && inst.operand(0).as_int() == Some(0)
}

pub fn is_idle(inst: Inst) -> bool {
    inst.only_computes() || cost::is_note(inst)
}

/// Whether on every way here a thread has done nothing since a barrier.
pub fn follows_barrier(inst: Inst) -> bool {
    fn look(inst: Inst, depth: u32) -> bool {
        let before = inst.block().predecessors();
        match inst.preceding().find(|&it| !is_idle(it)) {
            Some(last) => is_barrier(last),
            None => depth > 0 && !before.is_empty() && before.iter().all(|it| look(it.terminator(), depth - 1)),
        }
    }
    look(inst, DEEPEST)
}

impl<'m> Step<'m> {
    pub fn at(fork: Block<'m>) -> Option<Self> {
        let (condition, [then, join]) = fork.terminator().as_fork()?;
        let (bound, mut guarded, mut done) = (bound_in(condition, DEEPEST)?, vec![then], 0);
        while let Some(&block) = guarded.get(done).filter(|_| done < MOST_BLOCKS_IN_A_STEP) {
            done += 1;
            for next in block.successors() {
                guarded.extend((next != join && !guarded.contains(&next)).then_some(next));
            }
        }
        let is_solitary = |inst: Inst| {
            is_idle(inst) && inst.opcode() != Opcode::Return
                || inst.accessed_pointer().is_some()
                || is_plain_copy_or_fill(inst)
        };
        let is_enclosed = |block: &Block| block.incoming().all(|from| from == fork || guarded.contains(&from));
        let fits = done == guarded.len()
            && !guarded.contains(&fork)
            && ![then, fork].contains(&join)
            && guarded.iter().chain([&join]).all(is_enclosed)
            && guarded.iter().flat_map(|block| block.instructions()).all(is_solitary);
        fits.then_some(Step { fork, guarded, join, bound })
    }

    /// Whether it is the whole body of a loop.
    pub fn repeats(&self) -> bool {
        self.join.terminator().as_fork().is_some_and(|(_, [one, other])| (one == self.fork) != (other == self.fork))
    }

    /// What a value is for a thread that skips the step.
    fn if_skipped(&self, value: Value<'m>) -> Value<'m> {
        let phi = value.as_inst().filter(|inst| inst.opcode() == Opcode::Phi && inst.block() == self.join);
        phi.map_or(value, |phi| phi.input_from(self.fork))
    }
}

/// What `threadIdx.x` is below if the condition holds.
fn bound_in(condition: Value, depth: u32) -> Option<Value> {
    use IntPredicate::*;
    let inst = condition.as_inst().filter(|_| depth > 0)?;
    let is_thread = |at| lanes::thread_axis(inst.operand(at)) == Some(0);
    match (inst.int_predicate(), inst.opcode()) {
        (Some(ULT | SLT), _) if is_thread(0) => Some(inst.operand(1)),
        (Some(UGT | SGT), _) if is_thread(1) => Some(inst.operand(0)),
        (Some(EQ), _) if is_thread(0) && inst.operand(1).as_int() == Some(0) => Some(inst.operand(1).ty().int(1)),
        (_, opcode) if opcode == Opcode::And || opcode == Opcode::Select && inst.operand(2).as_int() == Some(0) => {
            inst.operands().take(2).find_map(|part| bound_in(part, depth - 1))
        }
        _ => None,
    }
}

/// The steps from this one on, of a reduction that has been unrolled.
pub fn unrolled(first: Step) -> Option<Tail> {
    let (mut steps, mut last, mut next) = (Vec::new(), None, Some(first));
    let is_narrow = |step: &Step| step.bound.as_int().is_some_and(|bound| (0..=WARP).contains(&bound));
    while let Some(step) = next.take().filter(|step| is_narrow(step) && steps.len() < MOST_STEPS) {
        let mut busy = step.join.instructions().filter(|&inst| !is_idle(inst));
        let Some(barrier) = busy.next().filter(|&inst| is_barrier(inst)) else { break };
        next = Step::at(step.join).filter(|_| busy.next().is_none());
        last = Some(barrier);
        steps.push(step);
    }
    let is_straight = steps.iter().all(|step: &Step| step.join != steps[0].fork);
    (steps.len() >= FEWEST_STEPS && is_straight).then_some(Tail { steps, barrier: last?, counter: None })
}

/// The last trips of a loop whose bound shrinks. `Err` says what keeps the other warps in it.
pub fn looping<'m>(analyses: &Analyses, step: Step<'m>) -> Option<Result<Tail<'m>, &'static str>> {
    let (counter, most) = step.fork.phis().filter(|phi| phi.ty().int_width() >= Some(32)).find_map(|phi| {
        divisor(phi.input_from(step.join), phi)?;
        Some((phi, WARP * if step.bound == *phi { 1 } else { divisor(step.bound, phi)? }))
    })?;
    let common = || [step.fork, step.join].into_iter().flat_map(Block::instructions);
    let barrier = common().filter(|&inst| is_barrier(inst)).last()?;
    // The first warp's results are merged at the exit, which must not start another loop.
    let exit = step.join.successors().find(|&next| next != step.fork)?;
    if exit.incoming().any(|from| from != step.join && analyses.dominates(step.fork, from)) {
        return None;
    }
    let is_inside = |value: Value| {
        value
            .as_inst()
            .map(Inst::block)
            .is_some_and(|it| it == step.fork || it == step.join || step.guarded.contains(&it))
    };
    let stays_if_skipped = |value: Value<'m>| {
        let value = step.if_skipped(value);
        !is_inside(value)
            || step.fork.phis().any(|phi| *phi == value && step.if_skipped(phi.input_from(step.join)) == value)
    };
    let lanes = Lanes::of(analyses);
    Some(if !common().all(|inst| is_idle(inst) || is_barrier(inst)) {
        Err("they have work outside its test of threadIdx.x; moving that work inside the test, or out of the loop,")
    } else if !common().all(|inst| inst.users().into_iter().all(is_inside) || stays_if_skipped(*inst)) {
        Err("they compute a value in it that is used later; computing that value outside the loop")
    } else if !lanes.is_uniform(counter) || !lanes.is_uniform(step.join.terminator()) {
        Err("its trips may differ between threads; starting it from blockDim.x or a kernel's parameter")
    } else {
        Ok(Tail { steps: vec![step], barrier, counter: Some((counter, most)) })
    })
}

/// What the counter is divided by to give this value.
fn divisor(value: Value, counter: Inst) -> Option<i64> {
    let inst = value.as_inst().filter(|inst| inst.binary_operation().is_some() && inst.operand(0) == *counter)?;
    let number = inst.operand(1).as_int().filter(|number| (1..=16).contains(number))?;
    match inst.opcode() {
        Opcode::LShr | Opcode::AShr => Some(1 << number),
        Opcode::UDiv | Opcode::SDiv => Some(number),
        _ => None,
    }
}
