//! `nvptx-combine-atomics`: a warp's atomics on one address become one, wherever the result is one that some order of the
//! lanes could give.
//!
//! ```llvm
//! atomicrmw add ptr %total, i64 %x monotonic                  ; before: 32 atomics, one after another
//!
//! %sum = ...                                                  ; after: the warp's sum of %x, and in one lane
//! atomicrmw add ptr %total, i64 %sum monotonic
//! ```
//!
//! It runs before `nvptx-legalize` turns orderings into fences and scopes into assembly.
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-combine-atomics<sm=90>'`

mod floats;
mod integers;
mod lone_lanes;
mod plan;
mod warp;

use crate::analysis::calls::holding_marked_code;
use crate::job::Job;
use crate::job::progress::Progress;
use crate::llvm::{Builder, Inst};
use plan::Plan;
use warp::Warp;

const COMBINED: Progress = Progress("nvptx-atomics-combined");

pub fn spare_callers_of_marked(job: &mut Job) {
    COMBINED.spare(job, holding_marked_code(job.module));
}

pub fn run(job: &mut Job) {
    // Where `match` is missing, so is the promise that lanes which have parted can wait for each other.
    let needed = ["llvm.nvvm.activemask", "llvm.nvvm.match.any.sync.i32"];
    if !job.target().is_some_and(|target| needed.iter().all(|name| target.supports_intrinsic(name))) {
        return;
    }
    for function in COMBINED.candidates(job).into_iter().filter(|it| !it.has_attribute("optsize")) {
        // Last first, since a rewrite moves all that follows it to a new block.
        for (atomic, plan) in plan::for_function(job, function).into_iter().rev() {
            match plan {
                Ok(plan) => rewrite(job, atomic, plan),
                Err(reason) => job.missed(atomic, || format!("a warp's atomics are not combined: {reason}")),
            }
        }
    }
    COMBINED.finish(job);
}

fn rewrite(job: &mut Job, atomic: Inst, plan: Plan) {
    COMBINED.rewrote(job, atomic, || match plan {
        Plan::Floats { group } => format!("the atomic sums of {group} lanes share one compare-and-swap"),
        Plan::Integers(_) => "a warp's atomics on one address become one".into(),
    });
    atomic.function().mark_convergent();
    let builder = Builder::before(atomic);
    let warp = Warp::here(builder, job.target());
    let pays = warp.is_busy() & warp.agrees_on(builder.expr(atomic.operand(0)), plan.group());
    let together = || {
        // One lane acts for the others, so after what they did before, and before what they do next.
        warp.synchronise();
        let old = match plan {
            Plan::Floats { group } => floats::add_in_order(&warp, atomic, group),
            Plan::Integers(operation) => integers::update_once(&warp, atomic, operation),
        };
        warp.synchronise();
        Vec::from_iter(old)
    };
    let alone = || Vec::from_iter(Some(builder.expr(builder.copy_of(atomic))).filter(|_| atomic.is_used()));
    match builder.branch(pays, together, alone)[..] {
        [old] => atomic.replace(old),
        _ => atomic.erase(),
    }
}
