//! Unrolls small loops that hold guards, which then share a branch across iterations.

use super::{guard, rules, site};
use crate::job::Job;
use crate::llvm::{Analyses, Block, FastMath, Function, Inst};

/// The most instructions that a loop grows to.
const BUDGET: usize = 320;

pub fn run(job: &mut Job) {
    let mut changed = Vec::new();
    for function in super::candidates(job) {
        let loops: Vec<_> = function.blocks().filter_map(|block| Some((block, count(block)?))).collect();
        if !loops.is_empty() && request(function, &loops) {
            changed.push(function);
        }
    }
    if !changed.is_empty() {
        job.changed();
        job.module.run_function_passes(
            &changed,
            &job.cpu(),
            "loop-unroll<O3>,instcombine<no-verify-fixpoint>,simplifycfg",
        );
    }
}

/// How many copies to make of a loop of one block.
fn count(block: Block) -> Option<u32> {
    if !block.successors().any(|next| next == block) || block.function().has_attribute("optsize") {
        return None;
    }
    let is_division = |operation| rules::DIVISIONS.iter().any(|rule| rule.operations.contains(&operation));
    let will_branch = |inst: Inst| {
        inst.callee().is_some_and(guard::is_guard)
            || (site::operation(inst).is_some_and(is_division) && !inst.fast_math().contains(FastMath::AFN))
    };
    let size =
        block.instructions().filter(|inst| !inst.callee().is_some_and(|it| it.name().starts_with("llvm.dbg."))).count();
    [4, 2].into_iter().find(|&count| count as usize * size <= BUDGET && block.instructions().any(will_branch))
}

/// Loops that are unrolled already, or that carry a pragma, are left as they are.
fn request(function: Function, loops: &[(Block, u32)]) -> bool {
    let analyses = Analyses::of(function);
    loops.iter().filter(|&&(block, count)| analyses.request_unrolling(block, count)).count() > 0
}
