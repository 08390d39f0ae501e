//! Merges repeated calls, and hoists those that a loop does not change.
//!
//! A call leaves the loop from behind a condition too, unless it is slow or one of many alternatives: a `switch` runs
//! one arm, and hoisting would run them all.

use crate::analysis::math;
use crate::emit::opaque;
use crate::job::Job;
use crate::llvm::{Builder, Function, Inst};
use std::collections::{HashMap, HashSet};

/// With calls in more of its blocks than this, a loop's calls stay where they are.
const MOST_BLOCKS: usize = 4;

pub fn run(job: &mut Job) {
    let mut calls = HashMap::<Function, HashSet<Inst>>::new();
    for callee in math::callees(job.module).into_iter().filter(|callee| callee.is_costly_and_pure()) {
        for call in callee.calls().into_iter().filter(|call| !call.is_opaque()) {
            calls.entry(call.inst.function()).or_default().insert(call.inst);
        }
        callee.mark_pure();
        job.changed();
    }
    for function in job.module.definitions() {
        if let Some(calls) = calls.get(&function).filter(|calls| calls.len() > MOST_BLOCKS) {
            alternatives(job, function, calls).into_iter().for_each(pin);
        }
    }
    let callers: Vec<_> = super::candidates(job).filter(|function| calls.contains_key(function)).collect();
    job.run_function_passes(&callers, super::SHARE_AND_HOIST);
}

fn alternatives<'m>(job: &Job, function: Function<'m>, calls: &HashSet<Inst<'m>>) -> Vec<Inst<'m>> {
    let analyses = job.analyses(function);
    let in_loop = |call: Inst<'m>| Some((call, analyses.loop_of(call.block())?.header));
    let in_loops: Vec<_> = function.instructions().filter(|inst| calls.contains(inst)).filter_map(in_loop).collect();
    let mut blocks = HashMap::<_, HashSet<_>>::new();
    in_loops.iter().for_each(|&(call, header)| _ = blocks.entry(header).or_default().insert(call.block()));
    in_loops.into_iter().filter(|(_, header)| blocks[header].len() > MOST_BLOCKS).map(|(call, _)| call).collect()
}

/// Passes the operands through a copy that LLVM will not run early, so neither the call nor its later code moves.
fn pin(call: Inst) {
    let builder = Builder::before(call);
    for (operand, index) in builder.arguments_of(call).into_iter().zip(0..) {
        let is_pinned = operand.value.as_inst().and_then(Inst::assembly).is_some();
        if operand.ty().is_real() && !operand.value.is_constant() && !is_pinned {
            call.set_operand(index, opaque::copy(operand));
        }
    }
}
