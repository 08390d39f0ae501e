//! Runs loops in batches of trips, so that many loads are in flight, rows move in wide chunks, and sums stay in registers.
//!
//! ```c
//! for (; j < n; j++) out[i] += a[i * n + j];      // before
//!
//! if (out + i is not in that row of a)             // after
//!     for (sum = out[i]; j + 16 <= n; j += 16) { 4 loads of 16 bytes; 16 sums, in order; }
//! ```

mod prefetches;
mod remarks;
mod site;
mod sizes;

use super::OPTIMIZED;
use crate::analysis::lanes::{LaneStride, Lanes, SECTOR};
use crate::analysis::loops::{Trips, can_be_unrolled, is_ours_to_unroll};
use crate::analysis::pointers;
use crate::analysis::walks::{Plan, Stream, Wish};
use crate::job::{Job, registers};
use crate::llvm::{Function, Loop};
use crate::transform::batches;
use site::Site;

pub fn run(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let (lanes, room) = (Lanes::of(&analyses), sizes::Room::of(job, function));
    let is_own = |stream: &Stream| lanes.are_apart(stream.pointer, SECTOR);
    let (mut all, mut prefetched) = (Vec::new(), Vec::new());
    for it in analyses.loops().filter(|&it| is_open(it)) {
        let (depth, is_in_step) = (it.depth(), lanes.is_uniform(it.place()));
        let wish = |stream: &Stream| match pointers::is_global(stream.pointer) {
            false => Wish::Nothing,
            // The innermost of three loops is often too short for a peel.
            true if depth > 2 => Wish::EarlyLoads,
            // The strides in an array's descriptor are mostly 1. That of a loop over the threads is not.
            true if is_own(stream) && depth == 1 && is_in_step => Wish::RowsOfAnyStep,
            true if is_own(stream) || lanes.stride(stream.pointer) == LaneStride::Constant(0) => Wish::Rows,
            true => Wish::EarlyLoads,
        };
        let Some(plan) = Plan::of(it, wish) else { continue };
        let site = Site::of(it, &lanes, &plan, is_own);
        let hindered = plan.hindered.first().map(|it| it.1);
        let ahead = prefetches::Ahead::of(&plan, &site);
        match (sizes::choose(plan, &site, &room), ahead) {
            (Some(choice), _) => {
                OPTIMIZED.rewrote(job, it.place(), || remarks::describe(&choice.batches));
                if choice.wants_registers {
                    registers::ask_for_all(function);
                }
                all.push(choice.batches);
            }
            (None, Some(ahead)) => {
                OPTIMIZED.rewrote_at_no_cost(job, it.place(), || ahead.describe());
                prefetched.push(ahead);
            }
            (None, None) => {}
        }
        hindered.inspect(|&obstacle| job.missed(it.place(), || remarks::explain(obstacle)));
    }
    prefetched.iter().for_each(prefetches::Ahead::insert);
    batches::build_all(job, function, &all);
}

/// A bare `#pragma unroll` on a loop of unknown length says nothing of how.
fn is_open(it: Loop) -> bool {
    is_ours_to_unroll(it)
        || it.has_hint("llvm.loop.unroll.enable") && Trips::of(it).most.is_none() && can_be_unrolled(it)
}
