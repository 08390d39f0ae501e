//! Lets the first warp finish a tree reduction alone. It takes the same steps in the same order, with its own barrier between
//! them, while the other warps wait once at the end.
//!
//! ```text
//! for (; s > 0; s /= 2) {
//!     if (s <= 32 && blockDim.y * blockDim.z == 1) {                                // added
//!         if (t < 32) for (; s > 0; s /= 2) { if (t < s) a[t] += a[t + s]; __syncwarp(); }
//!         __syncthreads();
//!         break;
//!     }
//!     if (t < s) a[t] += a[t + s];
//!     __syncthreads();
//! }
//! ```

mod steps;

use super::OPTIMIZED;
use crate::analysis::convergence;
use crate::analysis::lanes::WARP;
use crate::job::{Job, registers};
use crate::llvm::{Block, Builder, Expr, Function, Inst, Opcode, Value};
use std::collections::{HashMap, HashSet};
use steps::{Step, Tail};

/// Before this, a warp's barrier needs its lanes to be together already.
const FIRST_SM: u16 = 70;
/// Each one has the function analysed again.
const MOST_LOOPS: usize = 32;

pub fn run(job: &mut Job, function: Function) {
    let has_warp_barrier = job.target().is_some_and(|target| target.sm.number >= FIRST_SM);
    if !has_warp_barrier || !registers::may_grow(function) || !function.instructions().any(steps::is_barrier) {
        return;
    }
    if function.instructions().any(convergence::is_unique) {
        return;
    }
    let analyses = job.analyses(function);
    let branches: Vec<_> = function.blocks().filter(|&it| analyses.is_reachable(it)).map(Block::terminator).collect();
    let (mut taken, mut loops) = (HashSet::new(), 0..MOST_LOOPS);
    for branch in branches {
        let found = match Step::at(branch.block()).filter(|_| !taken.contains(&branch)) {
            Some(step) if step.repeats() => loops.next().and_then(|_| steps::looping(&job.analyses(function), step)),
            step => step.and_then(steps::unrolled).map(Ok),
        };
        match found {
            Some(Ok(tail)) => {
                OPTIMIZED.rewrote(job, tail.barrier, || {
                    "the first warp finishes this reduction alone, if the block has one dimension".into()
                });
                taken.extend(tail.steps.iter().map(|step| step.fork.terminator()));
                finish_in_warp(tail);
            }
            Some(Err(reason)) => {
                job.missed(branch, || format!("all warps stay in this reduction, since {reason} would free them"));
            }
            None => {}
        }
    }
}

/// A tail in blocks of its own, whose values leave it only through the `phi`s of its exit.
struct Region<'m> {
    /// The block before it. That of a loop holds the loop's `phi`s.
    head: Block<'m>,
    blocks: Vec<Block<'m>>,
    /// Those that a thread with no work goes through, in order.
    common: Vec<Block<'m>>,
    exit: Block<'m>,
    carried: Vec<Inst<'m>>,
    /// What the exit's `phi`s take from it.
    results: Vec<Value<'m>>,
}

fn finish_in_warp(tail: Tail) {
    let region = Region::of(&tail);
    let is_in_step = steps::follows_barrier(region.head.terminator());
    let builder = Builder::before(region.head.terminator());
    let special = |name: &str| builder.nvvm(&format!("read.ptx.sreg.{name}"), &[]);
    let is_flat = (special("ntid.y") | special("ntid.z")).eq(1);
    let is_time = tail.counter.map_or(is_flat, |(counter, most)| is_flat & builder.expr(counter).ult(most + 1));
    let mut end = None;
    let finish = || {
        if !is_in_step {
            builder.copy_of(tail.barrier);
        }
        let results = builder.branch(special("tid.x").ult(WARP), || region.work(builder), || region.skip(builder));
        end = Some((builder.copy_of(tail.barrier).block(), results));
        []
    };
    builder.branch(is_time, finish, || []);
    let (end, results) = end.expect("the branch has been built");
    Builder::before(end.terminator()).jump_instead(region.exit);
    region.exit.phis().zip(results).for_each(|(phi, result)| phi.add_input(result.value, end));
}

impl<'m> Region<'m> {
    fn of(tail: &Tail<'m>) -> Self {
        let (first, last) = (&tail.steps[0], &tail.steps[tail.steps.len() - 1]);
        let carried: Vec<_> = first.fork.phis().filter(|_| tail.counter.is_some()).collect();
        let (start, exit) = match carried.last() {
            Some(phi) => (phi.next(), last.join.successors().find(|&next| next != first.fork)),
            None => (Some(first.fork.terminator()), Some(Builder::after(tail.barrier).split().1)),
        };
        let (head, entry) = Builder::before(start.expect("a terminator follows")).split();
        let common: Vec<_> = [entry].into_iter().chain(tail.steps.iter().map(|step| step.join)).collect();
        let parts = tail.steps.iter().flat_map(|step| step.guarded.iter().copied().chain([step.join]));
        let (blocks, exit): (Vec<_>, _) = ([entry].into_iter().chain(parts).collect(), exit.expect("the loop ends"));

        let is_closed = |user: &Inst| {
            let is_at_edge = user.opcode() == Opcode::Phi && user.block() == exit || carried.contains(user);
            is_at_edge || blocks.contains(&user.block())
        };
        for inst in carried.iter().copied().chain(common.iter().flat_map(|block| block.instructions())) {
            let users: Vec<_> =
                inst.users().into_iter().filter_map(Value::as_inst).filter(|it| !is_closed(it)).collect();
            if !users.is_empty() {
                let phi = phi_in(exit, inst);
                let input = |from| if from == last.join { *inst } else { inst.ty().poison() };
                exit.predecessors().into_iter().for_each(|from| phi.add_input(input(from), from));
                users.into_iter().for_each(|user| user.replace_operand(*inst, phi));
            }
        }
        let results = exit.phis().map(|phi| phi.input_from(last.join)).collect();
        Region { head, blocks, common, exit, carried, results }
    }

    /// Inserts a copy that has the warp's barriers, and gives its results.
    fn work(&self, builder: &'m Builder) -> Vec<Expr<'m>> {
        let ((before, after), copies) = (builder.split(), Block::copy_all(&self.blocks));
        let all = |blocks: &[Block<'m>]| blocks.iter().flat_map(|block| block.instructions()).collect::<Vec<_>>();
        let (originals, copied) = (all(&self.blocks), all(&copies));
        let mut copy_of: HashMap<_, _> = originals.iter().zip(&copied).map(|(old, new)| (**old, **new)).collect();
        let (entry, last) = (copies[0], copies[copies.len() - 1]);
        before.terminator().retarget(after, entry);
        last.terminator().retarget(self.exit, after);
        last.terminator().retarget(self.head, entry);
        let phis: Vec<_> = self.carried.iter().map(|&old| (old, phi_in(entry, old))).collect();
        copy_of.extend(phis.iter().map(|(old, new)| (**old, **new)));
        let copy = |value| copy_of.get(&value).copied().unwrap_or(value);
        for (old, new) in phis {
            copied.iter().for_each(|inst| inst.replace_operand(*old, new));
            new.add_input(*old, before);
            new.add_input(copy(old.input_from(self.blocks[self.blocks.len() - 1])), last);
        }
        for barrier in copied.into_iter().filter(|&inst| steps::is_barrier(inst)) {
            let builder = Builder::before(barrier);
            builder.intrinsic("llvm.nvvm.bar.warp.sync", &[], &[builder.i32(-1)]);
            barrier.erase();
        }
        copies.iter().rev().for_each(|block| block.move_after(before));
        self.results.iter().map(|&result| builder.expr(copy(result))).collect()
    }

    /// Computes the results for a thread that has no work.
    fn skip(&self, builder: &'m Builder) -> Vec<Expr<'m>> {
        let mut values = HashMap::new();
        for pair in [[self.head, self.common[0]].as_slice()].into_iter().chain(self.common.windows(2)) {
            for inst in pair[1].instructions().filter(|inst| inst.only_computes() && inst.is_used()) {
                let known = |value| values.get(&value).copied();
                let value = match inst.opcode() {
                    Opcode::Phi => known(inst.input_from(pair[0])).unwrap_or(inst.input_from(pair[0])),
                    _ => *builder.copy_with(inst, known),
                };
                values.insert(*inst, value);
            }
        }
        self.results.iter().map(|result| builder.expr(*values.get(result).unwrap_or(result))).collect()
    }
}

fn phi_in<'m>(block: Block<'m>, like: Inst<'m>) -> Inst<'m> {
    let first = block.instructions().next().expect("a block ends in a terminator");
    Builder::before(first).phi(like.ty()).value.as_inst().expect("it is a phi")
}
