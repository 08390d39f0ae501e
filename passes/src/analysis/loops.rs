//! How often a loop runs, and how its addresses move from trip to trip.

use super::convergence;
use crate::job::Job;
use crate::llvm::{Form, Formula, Function, Loop, Value};

pub fn has_loop(job: &Job, function: Function) -> bool {
    function.blocks().nth(1).is_some() && job.analyses(function).loops().next().is_some()
}

/// LLVM goes over much of a function to count one loop's trips, and again to unroll it.
pub fn has_few_loops(job: &Job, function: Function) -> bool {
    const MOST_LOOPS: usize = 200;
    job.analyses(function).loops().nth(MOST_LOOPS).is_none()
}

pub fn can_be_unrolled(it: Loop) -> bool {
    it.is_innermost() && it.can_be_copied() && !it.instructions().any(convergence::is_unique)
}

/// Whether the user has left its unrolling to us, and it can be unrolled.
pub fn is_ours_to_unroll(it: Loop) -> bool {
    !it.has_unroll_hint() && !it.has_hint("llvm.loop.isvectorized") && can_be_unrolled(it)
}

/// What is known of a loop's trips before it starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Trips {
    pub exact: Option<u32>,
    /// `None` if nothing but the width of its counter bounds it.
    pub most: Option<u32>,
    /// Whether the count can be computed at run time, before the first trip.
    pub is_countable: bool,
    /// Whether that takes no division by a variable.
    pub is_cheap_to_count: bool,
}

/// A bound as high as this comes from a type, or from the largest grid, and says nothing of the program.
const HIGHEST_TELLING_BOUND: u32 = 1 << 20;

/// A count with more parts than this is not cheap.
const MOST_PARTS: u32 = 48;

impl Trips {
    pub fn of(it: Loop) -> Trips {
        let most = it.most_trips().filter(|&most| most <= HIGHEST_TELLING_BOUND);
        let is_cheap_to_count = it.repeats().is_some_and(|repeats| is_cheap(repeats, &mut { MOST_PARTS }));
        Trips { exact: it.exact_trips(), most, is_countable: it.repeats().is_some(), is_cheap_to_count }
    }
}

fn is_cheap(formula: Formula, parts_left: &mut u32) -> bool {
    let Some(left) = parts_left.checked_sub(1) else { return false };
    *parts_left = left;
    match formula.form() {
        Form::Leaf(_) => true,
        Form::Cast(inner) => is_cheap(inner, parts_left),
        Form::Quotient([dividend, divisor]) => divisor.as_int().is_some() && is_cheap(dividend, parts_left),
        Form::Affine { start, step, .. } => is_cheap(start, parts_left) && is_cheap(step, parts_left),
        Form::Sum(parts) | Form::Product(parts) | Form::Other(parts) => {
            parts.into_iter().all(|it| is_cheap(it, parts_left))
        }
    }
}

/// The bytes by which a pointer moves in every trip, if no index wraps.
pub fn stride<'a>(it: Loop<'a>, pointer: Value) -> Option<Formula<'a>> {
    if it.analyses.formula_of(pointer)?.is_invariant_in(it) {
        return it.analyses.formula_of(it.analyses.function.module().int(64).zero());
    }
    match it.recurrence(pointer)?.form() {
        Form::Affine { of, step, .. } if of.header == it.header => Some(step),
        _ => None,
    }
}
