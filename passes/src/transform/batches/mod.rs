//! Puts faster loops in front of a loop. They run its trips in batches, with the loads first and the stores of rows last.
//!
//! ```text
//! if the loop is long, no index wraps, and streams that may alias are apart:
//!     load the cells
//!     single trips, until the leading row is aligned
//!     batches of each size in turn, while so many trips are left
//!     store the cells
//! if any trip is left: the original loop, from there
//! ```

mod ahead;
mod cells;
mod disguise;
mod guards;
mod lines;
mod pairs;
mod prefetches;
mod rows;
mod run;
mod shape;

pub use lines::Lines;
pub use shape::{Batches, Rest};

use super::copier::Copier;
use crate::job::Job;
use crate::llvm::{Block, Function};
use lines::Count;
use run::Run;

/// The hint on a loop whose accesses are wide wherever they can be.
pub const HAS_ROWS: &str = "nvptx.loop.rows";
/// The hint on a loop that its batches leave with few trips.
pub const IS_SHORT: &str = "nvptx.loop.short";

/// Rewrites loops of one function, and ends the handles into it.
pub fn build_all(job: &Job, function: Function, all: &[Batches]) {
    if all.is_empty() {
        return;
    }
    let headers: Vec<_> = all.iter().map(|batches| (build(batches), !batches.plan.rows.is_empty())).collect();
    let analyses = job.analyses(function);
    for (headers, has_rows) in headers {
        for it in headers.into_iter().filter_map(|header| analyses.loop_of(header)) {
            it.forbid_unrolling();
            if has_rows {
                it.set_hint(HAS_ROWS, 1);
            }
        }
    }
    for batches in all {
        let original = analyses.loop_of(batches.plan.body.header).expect("it is still a loop");
        match batches.rest {
            Rest::Unknown => {}
            Rest::Short => original.set_hint(IS_SHORT, 1),
            Rest::NotWorthUnrolling => original.forbid_unrolling(),
        }
    }
    job.run_function_passes(&[function], "sroa,early-cse,instsimplify,simplifycfg,adce");
}

/// Gives the headers of the new loops.
fn build<'m>(batches: &Batches<'m>) -> Vec<Block<'m>> {
    let (plan, mut headers) = (&batches.plan, Vec::new());
    let copier = Copier::new(&plan.body);
    let (builder, unchanged) = (copier.builder, || copier.first_state());
    let lines = Lines { body: &plan.body, builder };
    let count = Count::of(lines, &plan.counter);
    let if_long = || {
        let trips = count.trips();
        let run = || Run::build(batches, &copier, trips, &mut headers);
        builder.branch(guards::hold(plan, lines, trips).frozen(), run, unchanged)
    };
    let state = builder.branch(count.reaches(batches.fewest_trips), if_long, unchanged);
    copier.resume(&state);
    headers
}
