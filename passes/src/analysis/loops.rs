//! How often a loop runs, and how its addresses move from trip to trip.

use super::convergence;
use crate::job::Job;
use crate::llvm::Signedness::{Signed, Unsigned};
use crate::llvm::{Assumer, Form, Formula, Function, Loop, Value};

pub fn has_loop(job: &Job, function: Function) -> bool {
    function.blocks().nth(1).is_some() && job.analyses(function).loops().next().is_some()
}

/// LLVM goes over much of a function to count one loop's trips, and again to unroll it.
pub fn has_few_loops(job: &Job, function: Function) -> bool {
    const MOST_LOOPS: usize = 200;
    job.analyses(function).loops().nth(MOST_LOOPS).is_none()
}

/// Whether the user has left its unrolling to us, and it can be copied.
pub fn is_ours_to_unroll(it: Loop) -> bool {
    it.is_innermost()
        && !it.has_unroll_hint()
        && !it.has_hint("llvm.loop.isvectorized")
        && it.can_be_copied()
        && !it.instructions().any(convergence::is_unique)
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

/// A pointer that moves by the same number of bytes in every trip.
#[derive(Clone, Copy)]
pub struct Walk<T> {
    pub start: T,
    /// An `i64`.
    pub stride: T,
}

/// The walk of a pointer, if no index wraps. `assumer` notes which must not.
pub fn walk<'a>(it: Loop<'a>, assumer: &Assumer<'a>, pointer: Value) -> Option<Walk<Formula<'a>>> {
    let (whole, long) = (it.analyses.formula_of(pointer)?, it.analyses.function.module().int(64));
    if whole.is_invariant_in(it) {
        return Some(Walk { start: whole, stride: it.analyses.formula_of(long.zero())? });
    }
    match assumer.recurrence(pointer)?.form() {
        Form::Affine { of, start, step } if of.header == it.header => {
            Some(Walk { start, stride: step.extended(long, Signed)? })
        }
        _ => None,
    }
}

/// Values that are available before a loop.
pub struct Measures<'m> {
    /// True at run time if an index wraps, so that the rest does not hold.
    pub wraps: Value<'m>,
    /// An `i64`.
    pub trips: Value<'m>,
    pub walks: Vec<Walk<Value<'m>>>,
}

/// Computes a loop's trips and these pointers' walks in its preheader. `None`, with nothing changed, if one cannot be told.
pub fn measure<'m>(it: Loop<'m>, pointers: &[Value]) -> Option<Measures<'m>> {
    let before = it.preheader().filter(|_| it.is_simplified())?.terminator();
    let assumer = it.assumer();
    let trips = assumer.repeats()?.extended(it.analyses.function.module().int(64), Unsigned)?.plus(1);
    let walks: Vec<_> = pointers.iter().map(|&pointer| walk(it, &assumer, pointer)).collect::<Option<_>>()?;
    let mut wanted = walks.iter().flat_map(|walk| [walk.start, walk.stride]).chain([trips]);
    wanted.all(|formula| assumer.can_compute(formula, before)).then(|| {
        let compute = |formula| assumer.compute(formula, before);
        Measures {
            wraps: assumer.compute_failure(before),
            trips: compute(trips),
            walks: walks.iter().map(|walk| Walk { start: compute(walk.start), stride: compute(walk.stride) }).collect(),
        }
    })
}
