//! Unrolls loops that stay loops, so that several trips' loads are in flight at once.
//!
//! Four copies are enough: ptxas unrolls a small body by four again. LLVM would make eight of a small body, which a short loop
//! never enters, and none of a larger one.

use super::{assembly, strided};
use crate::analysis::cost;
use crate::analysis::loops::{self, Trips};
use crate::job::Job;
use crate::job::registers::has_room;
use crate::llvm::{CLOSE_LOOPS, Function, Inst, Loop, Opcode, Remainder, Unrolling};
use crate::transform::batches::IS_SHORT;

/// A number of copies, and the largest body that gets it.
const SIZES: [(u32, u32); 2] = [(4, 44), (2, 100)];
const LARGEST_OF_CONSTANT_TRIPS: u32 = 200;
/// A short loop runs only its remainder, and a small body is mostly the counting.
const LARGEST_WITH_UNROLLED_REMAINDER: u32 = 16;
/// The words that all copies together may load, since they wait in registers.
const MOST_LOADED_WORDS: u32 = 32;

/// Keeps LLVM's unroller away. Unlike a ban on all unrolling, it is not passed on to ptxas.
const DECIDED: &str = "llvm.loop.unroll.runtime.disable";

pub fn run(job: &mut Job) {
    let mut functions = super::TUNED.candidates(job);
    functions.retain(|&function| !function.has_attribute("optsize") && loops::has_loop(job, function));
    functions.retain(|&function| loops::has_few_loops(job, function));
    job.run_function_passes(&functions, CLOSE_LOOPS);
    for function in functions {
        job.changed();
        if has_room(function) {
            assembly::run(job, function);
            unroll_counted(job, function);
            unroll_uncounted(job, function);
        } else {
            unroll_counted(job, function);
        }
    }
}

/// Whether LLVM and ptxas would make more copies of it than we do.
fn gets_fewer_copies(it: Loop) -> bool {
    is_deep(it) && it.exact_trips().is_none() && cost::of_all(it.instructions()) <= LARGEST_WITH_UNROLLED_REMAINDER
}

fn unroll_counted(job: &mut Job, function: Function) {
    let (analyses, has_room) = (job.analyses(function), has_room(function));
    let mut plans = Vec::new();
    for it in analyses.loops().filter(|&it| is_open(it) && (has_room || gets_fewer_copies(it))) {
        let trips = Trips::of(it);
        let leaves_at_end =
            it.exits().len() == 1 && it.latch().is_some_and(|latch| it.exits()[0].predecessors() == [latch]);
        let copies = match trips.exact {
            Some(exact) => copies_dividing(it, exact),
            None if trips.is_cheap_to_count && leaves_at_end => {
                it.set_hint(DECIDED, 1);
                copies_of(it, trips)
            }
            None => None,
        };
        if let Some(copies) = copies {
            super::TUNED.rewrote(job, it.place(), || format!("the loop is unrolled by {copies}"));
            let remainder = match trips.exact {
                Some(_) => Remainder::None,
                None if cost::of_all(it.instructions()) <= LARGEST_WITH_UNROLLED_REMAINDER => Remainder::Unrolled,
                None => Remainder::Loop,
            };
            // ptxas's copies would take much of its time, and never run.
            if !has_room || it.has_hint(IS_SHORT) {
                it.forbid_unrolling();
            }
            plans.push(Unrolling { of: it, copies, remainder });
        }
    }
    if !plans.is_empty() {
        analyses.unroll(&plans);
    }
}

/// Counting the trips of `i += step` takes a division, which a loop of one trip would not earn back.
fn unroll_uncounted(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let mut plans = Vec::new();
    for it in
        analyses.loops().filter(|&it| is_open(it) && loads_can_overlap(it) && !it.instructions().any(cost::is_long))
    {
        let trips = Trips::of(it);
        let copies = copies_of(it, trips).filter(|_| !trips.is_cheap_to_count);
        if let Some((copies, plan)) = copies.and_then(|copies| Some((copies, strided::Plan::of(it)?))) {
            super::TUNED
                .rewrote(job, it.place(), || format!("the loop runs {copies} trips at once while as many are left"));
            it.forbid_unrolling();
            plans.push((plan, copies));
        }
    }
    plans.into_iter().for_each(|(plan, copies)| plan.unroll(copies));
}

/// The innermost of three loops is often short, and ptxas's 16 copies of it would only take registers.
fn is_deep(it: Loop) -> bool {
    // A loop over the grid often has one trip.
    let outer = std::iter::successors(it.parent(), |outer| outer.parent());
    outer.filter(|&outer| Trips::of(outer).is_cheap_to_count).nth(1).is_some()
}

fn is_open(it: Loop) -> bool {
    // Threads with different counts would no longer meet at a barrier.
    loops::is_ours_to_unroll(it) && !it.has_hint(DECIDED) && !it.instructions().any(Inst::is_convergent)
}

fn copies_of(it: Loop, trips: Trips) -> Option<u32> {
    let (size, words) = (cost::of_all(it.instructions()), loaded_words(it));
    let fits = |&(copies, largest): &(u32, u32)| {
        size <= largest && words * copies <= MOST_LOADED_WORDS && trips.most.is_none_or(|most| most >= 2 * copies)
    };
    SIZES.into_iter().find(fits).map(|(copies, _)| copies)
}

/// ptxas does not unroll a loop of many constant trips again, and LLVM stops at 8 copies.
fn copies_dividing(it: Loop, trips: u32) -> Option<u32> {
    let (size, words) = (cost::of_one_copy(it), loaded_words(it));
    let fits = |&copies: &u32| {
        trips.is_multiple_of(copies)
            && size.saturating_mul(copies) <= LARGEST_OF_CONSTANT_TRIPS
            && words * copies <= MOST_LOADED_WORDS
    };
    [32, 16, 8, 4, 2].into_iter().find(fits).filter(|_| loads_can_overlap(it))
}

fn loaded_words(it: Loop) -> u32 {
    cost::loaded_words(it.instructions()).min(1 << 16) as u32
}

/// Whether it has a load that nothing in the trip before can change.
fn loads_can_overlap(it: Loop) -> bool {
    const LARGEST: usize = 256;
    let all: Vec<_> = it.instructions().take(LARGEST).collect();
    let is_free = |&load: &Inst| !all.iter().any(|&other| other.may_write() && it.analyses.may_write_to(other, load));
    all.len() < LARGEST
        && all.iter().filter(|inst| inst.opcode() == Opcode::Load && inst.is_plain_access()).any(is_free)
}
