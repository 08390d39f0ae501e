//! Runs a loop that adds up products of loaded bytes in batches, which load their rows of bytes in wide chunks.

use super::LANES;
use super::sum::{self, Byte, Sum};
use crate::analysis::walks::{Plan, Stream, Wish};
use crate::job::Job;
use crate::llvm::{Block, Function, Inst};
use crate::transform::batches::{self, Batches};
use std::collections::HashSet;

/// The hint on a loop that a vectoriser, or this, has taken.
const WIDENED: &str = "llvm.loop.isvectorized";

pub fn has_candidate(function: Function) -> bool {
    function.blocks().any(|block| !summed_loads(block).is_empty())
}

pub fn widen_all(job: &mut Job, function: Function) {
    let (analyses, mut all) = (job.analyses(function), Vec::new());
    for it in analyses.loops().filter(|it| it.can_be_copied() && !it.has_hint(WIDENED)) {
        let summed = summed_loads(it.header);
        if summed.is_empty() {
            continue;
        }
        let is_summed = |stream: &Stream| stream.accesses.iter().all(|access| summed.contains(&access.inst));
        // Where the alignment is stated, the loop needs no copies.
        let is_whole = |stream: &Stream| {
            stream.accesses.len() >= LANES && stream.loads().any(|it| it.inst.stated_alignment() >= LANES as u32)
        };
        let plan = Plan::of(it, |stream| if is_summed(stream) { Wish::Rows } else { Wish::Nothing });
        if plan.as_ref().is_some_and(|it| it.streams.iter().filter(|it| is_summed(it)).all(is_whole)) {
            continue;
        }
        let Some(plan) = plan.filter(|plan| !plan.rows.is_empty() && !it.instructions().any(Inst::is_convergent))
        else {
            job.missed(it.place(), || {
                "no dp4a: the loop needs a trip count and a factor whose bytes are consecutive".into()
            });
            continue;
        };
        job.rewrote(it.place(), || "the loop reads its rows of bytes as whole words".into());
        it.set_hint(WIDENED, 1);
        all.push(Batches::of_size(plan.period(), plan));
    }
    batches::build_all(job, function, &all);
}

/// The bytes that a loop of one block loads as factors of a running sum.
fn summed_loads(body: Block) -> HashSet<Inst> {
    if !body.successors().any(|next| next == body) {
        return HashSet::new();
    }
    let is_running = |sum: &Sum| {
        let mut before = body.phis().filter(|phi| phi.input_from(body) == *sum.root);
        before.any(|phi| sum.terms.iter().any(|term| term.value == *phi))
    };
    let running = sum::all_in(body).into_iter().filter(is_running);
    let factors = running.flat_map(|sum| sum.products().flatten().collect::<Vec<_>>());
    factors.filter_map(|factor| if let Byte::Loaded(load) = factor.byte { Some(load) } else { None }).collect()
}
