//! Where a load cannot go ahead of its trip, a hint can: it brings the bytes into the L2 cache some trips early.

use super::site::Site;
use crate::analysis::walks::{Body, Counter, Line, Obstacle, Plan};
use crate::emit::prefetch;
use crate::llvm::{Builder, Inst};
use crate::transform::batches::Lines;

const TRIPS_AHEAD: i64 = 4;
const MOST_STREAMS: usize = 3;

pub struct Ahead<'m> {
    body: Body<'m>,
    counter: Counter<'m>,
    loads: Vec<(Inst<'m>, Line<'m>)>,
}

impl<'m> Ahead<'m> {
    /// For a loop whose trips the threads share out, and whose loads have to stay behind a barrier or an atomic.
    pub fn of(plan: &Plan<'m>, site: &Site) -> Option<Self> {
        let is_stuck = |at: &usize| plan.hindered.iter().any(|it| it.0 == *at && it.1 != Obstacle::EarlyExit);
        let first_load = |at: usize| {
            let stream = &plan.streams[at];
            let load = stream.loads().find(|load| load.is_certain && load.offset == 0)?;
            Some((load.inst, stream.line.clone()?))
        };
        let loads: Vec<_> = (0..plan.streams.len()).filter(is_stuck).filter_map(first_load).collect();
        let is_possible = prefetch::is_available(plan.body.header.function().module());
        (is_possible && site.is_shared_out && !site.is_nested() && (1..=MOST_STREAMS).contains(&loads.len()))
            .then(|| Ahead { body: plan.body.clone(), counter: plan.counter.clone(), loads })
    }

    pub fn describe(&self) -> String {
        format!("the loop asks the cache for what it will load {TRIPS_AHEAD} trips later")
    }

    pub fn insert(&self) {
        let lines = Lines::before(&self.body);
        let (builder, line) = (lines.builder, &self.counter.line);
        // The counter is followed by a copy, since it is computed only at the end of a trip.
        let (start, step) = (lines.start_as_integer(line.value), lines.step(line.value, line.step));
        let (first, bound) = (start + step * (TRIPS_AHEAD - 1), lines.start_as_integer(self.counter.bound));
        let distances: Vec<_> = self.loads.iter().map(|it| lines.stride(&it.1) * TRIPS_AHEAD).collect();
        let coming = builder.induction(self.body.header, self.body.latch, first, step);
        for ((load, _), distance) in self.loads.iter().zip(distances) {
            let builder = Builder::before(*load);
            let is_coming = builder.expr(coming).icmp(self.counter.short_of_bound(), bound);
            prefetch::insert_if(is_coming, builder.expr(load.operand(0)), builder.expr(distance));
        }
    }
}
