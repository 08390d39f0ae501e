//! Unrolls loops of constant or bounded trips to the end, to about twice the size that LLVM allows. It goes further where that
//! makes the indices of an array constant, so that the array leaves the stack.

use crate::analysis::cost;
use crate::analysis::loops::{self, Trips};
use crate::job::Job;
use crate::llvm::{CLOSE_LOOPS, Function, Inst, Loop, Remainder, Unrolling};

const LARGEST: u32 = 500;
const LARGEST_FREEING_STACK: u32 = 1_500;
/// With more words than this, an array would not stay in registers.
const MOST_STACK_WORDS: u64 = 32;
/// Each copy of a bounded loop keeps its test.
const HIGHEST_BOUND: u32 = 8;
const LARGEST_BOUNDED: u32 = 160;
const MOST_TRIPS: u32 = 64;
/// What one function may gain in all.
const BUDGET: u32 = 6_000;
/// How many levels of a nest are unrolled.
const ROUNDS: usize = 3;

const SIMPLIFY: &str = "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg";

pub fn run(job: &mut Job, function: Function) {
    let mut budget = BUDGET;
    for _ in 0..ROUNDS {
        let analyses = job.analyses(function);
        let mut plans = Vec::new();
        for it in analyses.loops().filter(|&it| loops::is_ours_to_unroll(it)) {
            let Some((copies, size)) = choose(it).filter(|&(_, size)| size <= budget) else { continue };
            budget -= size;
            super::TUNED
                .rewrote(job, it.place(), || format!("a loop of at most {copies} trips is unrolled to the end"));
            plans.push(Unrolling { of: it, copies, remainder: Remainder::None });
        }
        if plans.is_empty() {
            return;
        }
        analyses.unroll(&plans);
        job.run_function_passes(&[function], &format!("{SIMPLIFY},{}", CLOSE_LOOPS));
    }
}

/// The number of copies, and their size.
fn choose(it: Loop) -> Option<(u32, u32)> {
    let trips = Trips::of(it);
    let copies = trips.most.filter(|&most| most <= if trips.exact.is_some() { MOST_TRIPS } else { HIGHEST_BOUND })?;
    let size = copies.saturating_mul(cost::of_one_copy(it));
    let largest = match trips.exact {
        None => LARGEST_BOUNDED,
        Some(_) if it.instructions().any(|inst| walks_small_array(it, inst)) => LARGEST_FREEING_STACK,
        Some(_) => LARGEST,
    };
    (size <= largest).then_some((copies, size))
}

/// Whether it accesses a small array on the stack at a place that only the trip decides.
fn walks_small_array(it: Loop, access: Inst) -> bool {
    let Some(pointer) = access.accessed_pointer() else { return false };
    let (module, object) = (access.function().module(), pointer.pointed_object());
    let size = object.as_inst().and_then(Inst::slot_type).and_then(|ty| module.size_of(ty));
    size.is_some_and(|size| size <= 4 * MOST_STACK_WORDS)
        && loops::stride(it, pointer).is_some_and(|stride| stride.as_int().is_some_and(|it| it != 0))
}
