//! Puts unrolled copies of a loop in front of it, which run while its rows of bytes are aligned.
//!
//! ```text
//! if rows are 16-aligned: while 16 trips are left: 16 trips
//! if rows are  4-aligned: while  4 trips are left:  4 trips
//! if any trip is left: the original loop, from there
//! ```
//!
//! The copies read exactly the bytes that the original would, and their loads state the alignment that was tested.

use super::LANES;
use super::sum::{self, Byte};
use super::words::{WIDEST, is_byte_load};
use crate::analysis::address;
use crate::analysis::loops::{self, Measures};
use crate::emit::checks::{Span, is_aligned};
use crate::emit::loops::{SimpleLoop, Trip};
use crate::job::Job;
use crate::llvm::{Block, Expr, Function, Inst, Opcode, Value, alignment_at};
use std::collections::HashSet;

/// The hint on a loop that a vectoriser, or this, has taken.
const WIDENED: &str = "llvm.loop.isvectorized";

/// A larger body is not unrolled.
const BODY_LIMIT: usize = 256;

/// A loop of one block that adds up products of loaded bytes.
struct Candidate<'m> {
    body: Block<'m>,
    exit: Block<'m>,
    streams: Vec<Stream<'m>>,
    /// The running total may be written to one place in every trip.
    store: Option<Inst<'m>>,
}

/// Loads that lie at fixed distances from the first of them.
struct Stream<'m> {
    loads: Vec<(Inst<'m>, i64)>,
    /// Whether they are all bytes, and factors of a running sum.
    is_summed: bool,
    may_meet_store: bool,
}

/// A stream's movement.
struct Walk<'b> {
    start: Expr<'b>,
    stride: Expr<'b>,
    /// The bytes in a trip, if the stream reads every byte that it passes and can use wider loads.
    row_step: Option<u32>,
}

pub fn has_candidate(function: Function) -> bool {
    function.blocks().any(|block| candidate(block).is_some())
}

pub fn widen_all(job: &mut Job, function: Function) {
    let analyses = job.analyses(function);
    let mut measured = Vec::new();
    for mut candidate in function.blocks().filter_map(candidate) {
        let Some(it) = analyses.loop_of(candidate.body).filter(|it| !it.has_hint(WIDENED)) else { continue };
        let firsts: Vec<_> = candidate.streams.iter().map(|stream| stream.loads[0].0.operand(0)).collect();
        let has_row =
            |it: &Measures| candidate.streams.iter().zip(&it.walks).any(|(s, w)| s.row_step(w.stride).is_some());
        let Some(measures) = loops::measure(it, &firsts).filter(has_row) else {
            job.missed(candidate.body.terminator(), || {
                "no dp4a: the loop needs a trip count and a factor whose bytes are consecutive".into()
            });
            continue;
        };
        for stream in &mut candidate.streams {
            let may_change = |store| stream.loads.iter().any(|&(load, _)| analyses.may_write_to(store, load));
            stream.may_meet_store = candidate.store.is_some_and(may_change);
        }
        it.set_hint(WIDENED, 1);
        measured.push((candidate, measures));
    }
    for (candidate, measures) in measured {
        job.rewrote(candidate.body.terminator(), || {
            "the loop reads whole words while its addresses are aligned".into()
        });
        widen(&candidate, &measures);
    }
}

fn is_defined_in(value: Value, block: Block) -> bool {
    value.as_inst().is_some_and(|inst| inst.block() == block)
}

fn candidate(body: Block) -> Option<Candidate> {
    let exit = match body.successors().take(3).collect::<Vec<_>>()[..] {
        [one, other] if (one == body) != (other == body) => {
            if one == body {
                other
            } else {
                one
            }
        }
        _ => return None,
    };
    let insts: Vec<_> = body.instructions().take(BODY_LIMIT + 1).collect();
    let carried: HashSet<_> = body.phis().map(|phi| phi.input_from(body)).collect();
    let running = sum::all_in(body).into_iter().filter(|sum| carried.contains(&sum.root.into()));
    let summed: HashSet<_> =
        running.flat_map(|sum| sum.products().flatten().collect::<Vec<_>>()).map(|it| it.byte).collect();
    if summed.is_empty() || insts.len() > BODY_LIMIT || body.terminator().opcode() != Opcode::Br {
        return None;
    }

    let (mut bases, mut streams, mut store) = (Vec::new(), Vec::<Stream>::new(), None);
    for inst in insts.into_iter().filter(|inst| !inst.only_computes()) {
        match inst.opcode() {
            _ if !inst.is_plain_access() => return None,
            Opcode::Load => {
                let (base, offset) = address::split(body.function().module(), inst.operand(0));
                let key = (base, inst.operand(0).ty());
                let at = bases.iter().position(|known| *known == key).unwrap_or_else(|| {
                    bases.push(key);
                    streams.push(Stream { loads: Vec::new(), is_summed: true, may_meet_store: false });
                    streams.len() - 1
                });
                streams[at].loads.push((inst, offset));
                streams[at].is_summed &= is_byte_load(inst) && summed.contains(&Byte::Loaded(inst));
            }
            _ if store.is_none() && !is_defined_in(inst.operand(1), body) => store = Some(inst),
            _ => return None,
        }
    }
    for stream in &mut streams {
        stream.loads.sort_by_key(|&(_, offset)| offset);
        let first = stream.loads[0].1;
        stream.loads.iter_mut().for_each(|(_, offset)| *offset = offset.wrapping_sub(first));
    }
    streams.iter().any(Stream::is_bytewise).then_some(Candidate { body, exit, streams, store })
}

impl<'m> Stream<'m> {
    /// Where the alignment is stated, the loop needs no copies.
    fn is_bytewise(&self) -> bool {
        self.is_summed && (self.loads.len() < LANES || self.loads[0].0.stated_alignment() < LANES as u32)
    }

    fn row_step(&self, stride: Value) -> Option<u32> {
        let step = u32::try_from(stride.as_int()?).ok().filter(|step| step.is_power_of_two())?;
        let is_dense = (0..step.into()).all(|byte: i64| self.loads.iter().any(|&(_, offset)| offset == byte));
        (self.is_summed && is_dense).then_some(step)
    }
}

fn widen<'m>(candidate: &Candidate<'m>, measures: &Measures<'m>) {
    let Candidate { body, exit, ref streams, store } = *candidate;
    let preheader = body.predecessors().into_iter().find(|&block| block != body).expect("a measured loop has one");
    let simple = SimpleLoop::new(preheader, body, exit, &Vec::from_iter(store.map(|store| store.operand(0))));
    let builder = simple.builder;
    let walk = |(stream, &loops::Walk { start, stride }): (&Stream, _)| Walk {
        start: builder.expr(start),
        stride: builder.expr(stride),
        row_step: stream.row_step(stride),
    };
    let walks: Vec<_> = streams.iter().zip(&measures.walks).map(walk).collect();
    let trips = builder.expr(measures.trips);
    let mut is_safe = !builder.expr(measures.wraps);
    if let Some(store) = store {
        is_safe = streams
            .iter()
            .zip(&walks)
            .filter(|it| it.0.may_meet_store)
            .fold(is_safe, |safe, (it, walk)| safe & avoids(store, it, walk, trips));
    }

    // The state ends with the number of trips done.
    let mut state = [simple.first_state(), vec![builder.i64(0)]].concat();
    let done_at = state.len() - 1;

    let rows = || walks.iter().filter(|walk| walk.row_step.is_some());
    let shortest_step = rows().filter_map(|walk| walk.row_step).min().expect("a widened loop has a row");
    for alignment in [WIDEST, LANES as u32] {
        let unroll = i64::from((alignment / shortest_step).max(1));
        let may_run = rows().fold(is_safe, |may_run, row| may_run & is_aligned(row.start, alignment));
        let end = may_run.select(trips & -unroll, 0);
        let step = |state: &[Expr<'m>]| {
            let starts: Vec<_> = walks.iter().map(|walk| walk.start.offset(walk.stride * state[done_at])).collect();
            let after = (0..unroll).fold(state.to_vec(), |state, number| {
                let mut trip = simple.begin_trip(&state);
                copy_trip(&simple, streams, &walks, &starts, (number, alignment), &mut trip);
                simple.state_after(&trip)
            });
            [after, vec![state[done_at] + unroll]].concat()
        };
        state = builder.repeat_all_while(&state, |state| state[done_at].ult(end), step);
    }

    let is_finished = state[done_at].eq(trips);
    if let Some(store) = store {
        let store_total = || {
            builder.copy_of(store).set_operand(0, simple.last(&state, store.operand(0)));
            []
        };
        builder.branch(is_finished, store_total, || []);
    }
    simple.resume(&state, is_finished);
}

/// Copies the body, without its store, as the trip of this number from rows that start at this alignment.
fn copy_trip<'m>(
    simple: &SimpleLoop<'m>,
    streams: &[Stream<'m>],
    walks: &[Walk<'m>],
    starts: &[Expr<'m>],
    (number, alignment): (i64, u32),
    trip: &mut Trip<'m>,
) {
    for inst in simple.work().filter(|inst| inst.opcode() != Opcode::Store) {
        let place = streams.iter().enumerate().find_map(|(at, stream)| {
            stream.loads.iter().find(|&&(load, _)| load == inst).map(|&(_, offset)| (at, offset))
        });
        let pointer = place.map(|(at, offset)| starts[at].offset(walks[at].stride * number + offset));
        let copy = simple.copy(inst, trip);
        pointer.inspect(|&pointer| copy.set_operand(0, pointer));
        if let Some((step, offset)) = place.and_then(|(at, offset)| Some((walks[at].row_step?, offset))) {
            copy.align_to(alignment_at(alignment, number * i64::from(step) + offset));
        }
    }
}

/// Whether the store lies outside all that a stream reads.
fn avoids<'b>(store: Inst, stream: &Stream, walk: &Walk<'b>, trips: Expr<'b>) -> Expr<'b> {
    let builder = trips.builder;
    let size = |value: Value| builder.module().size_of(value.ty()).unwrap_or(0) as i64;
    let bytes = stream.loads.iter().map(|&(load, offset)| offset.wrapping_add(size(load.into()))).max().unwrap_or(0);
    let read = Span::of_walk(walk.start, walk.stride, trips, bytes);
    !read.overlaps(Span::of_access(builder.expr(store.operand(1)), size(store.operand(0))))
}
