//! All that may be moved in a loop, and the tests that this needs.

use super::body::Body;
use super::counter::Counter;
use super::hazards::{self, Hazards, Obstacle};
use super::lines::{Line, Step};
use super::rows::Row;
use super::slices;
use super::streams::{Access, Stream};
use crate::llvm::{Inst, Loop};
use std::collections::HashMap;

/// Each stream is compared with each other one.
const MOST_STREAMS: usize = 32;
/// More tests of overlap than this cost more than they gain.
const MOST_TESTS: usize = 12;

/// What is to be done with a stream that moves, as far as it can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Nothing,
    EarlyLoads,
    /// Wide accesses, or else early loads.
    Rows,
    /// The same, and a step that is known only at run time is tested for being that of a row.
    RowsOfAnyStep,
}

pub struct Plan<'m> {
    pub body: Body<'m>,
    pub counter: Counter<'m>,
    pub streams: Vec<Stream<'m>>,
    /// The loads that go ahead of their trips, but for those of rows. Each has how many others it waits for in turn.
    pub early: Vec<(Inst<'m>, u32)>,
    pub rows: Vec<Row<'m>>,
    /// The streams that do not move, and are kept in registers. Each has one type at each offset.
    pub cells: Vec<usize>,
    /// The pairs of streams that a test must find apart.
    pub apart: Vec<[usize; 2]>,
    /// The streams whose step a test must find no shorter than their extent.
    pub spaced: Vec<usize>,
    /// The streams whose step is a guess, which a test must bear out.
    pub dense: Vec<usize>,
    /// The wanted streams whose loads have to stay.
    pub hindered: Vec<(usize, Obstacle)>,
}

impl<'m> Plan<'m> {
    /// `None` if the loop cannot be counted or copied.
    pub fn of(it: Loop<'m>, wish: impl Fn(&Stream<'m>) -> Wish) -> Option<Self> {
        let body = Body::of(it).filter(|body| body.instructions().all(hazards::is_understood))?;
        let (counter, mut streams) = (Counter::of(&body)?, Stream::all_in(&body));
        (streams.len() <= MOST_STREAMS).then_some(())?;
        let wishes: Vec<_> = streams.iter().map(wish).collect();
        let dense = guess_steps(&mut streams, &wishes);
        let hazards = Hazards::of(it.analyses, &body, &streams);
        let (early, rows, cells, apart, spaced, hindered) = Default::default();
        let streams = streams.clone();
        let mut plan = Plan { body, counter, streams, early, rows, cells, apart, spaced, dense, hindered };

        let still: Vec<_> = (0..plan.streams.len()).filter(|&at| is_cell(&plan.streams[at])).collect();
        for at in still {
            if plan.separate(at, hazards.rivals(at, true)).is_ok() {
                plan.cells.push(at);
            }
        }
        let moves = |&at: &usize| plan.streams[at].step() != Some(Step::Constant(0)) && wishes[at] != Wish::Nothing;
        let moving: Vec<_> = (0..plan.streams.len()).filter(moves).collect();
        let levels = plan.move_loads(&moving, &hazards);
        for at in moving.into_iter().filter(|&at| wishes[at] != Wish::EarlyLoads) {
            plan.find_rows(at, &levels, &hazards);
        }
        let in_row = |load: Inst| plan.rows.iter().flat_map(|row| &row.accesses).any(|access| access.inst == load);
        let loose = plan.body.instructions().filter_map(|load| Some((load, *levels.get(&load)?)));
        plan.early = loose.filter(|&(load, _)| !in_row(load)).collect();
        Some(plan)
    }

    /// Gives the level of each load that can be early.
    fn move_loads(&mut self, moving: &[usize], hazards: &Hazards) -> HashMap<Inst<'m>, u32> {
        let of_stream = |&at: &usize| self.streams[at].loads().map(move |&load| (at, load));
        let mut loads: Vec<_> = moving.iter().flat_map(of_stream).collect();
        loads.sort_by_key(|(_, load)| load.position);
        let (mut levels, mut rivals) = (HashMap::new(), HashMap::new());
        for (at, load) in loads {
            let level = slices::level(&self.body, load.inst, &levels);
            let Some(level) = level.filter(|_| !hazards::reads_own_store(&self.streams[at], &load)) else { continue };
            match self.separate(at, rivals.entry(at).or_insert_with(|| hazards.rivals(at, false)).clone()) {
                Ok(()) => _ = levels.insert(load.inst, level),
                Err(obstacle) => self.hindered.push((at, obstacle)),
            }
            let stream = &self.streams[at];
            if levels.contains_key(&load.inst) && stream.writes() && stream.step() == Some(Step::Variable) {
                self.spaced.extend((!self.spaced.contains(&at)).then_some(at));
            }
        }
        levels
    }

    fn find_rows(&mut self, at: usize, levels: &HashMap<Inst, u32>, hazards: &Hazards) {
        let stream = &self.streams[at];
        let is_early = |load: &&Access| levels.contains_key(&load.inst);
        self.rows.extend(Row::of(stream, stream.loads().filter(is_early).copied().collect()));
        let stored = Row::of(stream, stream.stores().copied().collect())
            .filter(|row| row.accesses.len() == stream.stores().count() && stream.loads().all(|it| is_early(&it)));
        if stored.is_some() && self.separate(at, hazards.rivals(at, true)).is_ok() {
            self.rows.extend(stored);
        }
    }

    /// Adds the tests that keep a stream apart from its rivals.
    fn separate(&mut self, own: usize, rivals: Result<Vec<usize>, Obstacle>) -> Result<(), Obstacle> {
        let pairs = rivals?.into_iter().map(|other| [own.min(other), own.max(other)]);
        let new: Vec<_> = pairs.filter(|pair| !self.apart.contains(pair)).collect();
        if self.apart.len() + new.len() > MOST_TESTS {
            return Err(Obstacle::Alias);
        }
        self.apart.extend(new);
        Ok(())
    }

    /// The lines that must not bend.
    pub fn lines(&self) -> impl Iterator<Item = &Line<'m>> {
        let is_followed = |(at, stream): &(usize, &Stream)| {
            let has_early_load = || stream.loads().any(|load| self.early.iter().any(|it| it.0 == load.inst));
            self.apart.iter().flatten().chain(&self.dense).any(|it| it == at)
                || self.rows.iter().any(|row| row.pointer == stream.pointer)
                || stream.writes() && has_early_load()
                // Its addresses cost less without those tests.
                || stream.line.as_ref().is_some_and(|line| line.sign_tests().next().is_some())
        };
        let followed = self.streams.iter().enumerate().filter(is_followed);
        followed.filter_map(|(_, stream)| stream.line.as_ref()).chain([&self.counter.line])
    }

    /// The tests for negative indices, which the batches do without.
    pub fn sign_tests(&self) -> impl Iterator<Item = Inst<'m>> {
        self.lines().flat_map(Line::sign_tests)
    }

    /// Whether anything but the number of trips decides which batches a thread runs.
    pub fn is_tested(&self) -> bool {
        let may_bend = self.lines().any(|line| !line.wraps.is_empty());
        may_bend || !(self.apart.is_empty() && self.spaced.is_empty() && self.dense.is_empty() && self.rows.is_empty())
    }

    /// The fewest trips in which every row makes whole chunks.
    pub fn period(&self) -> u32 {
        self.rows.iter().map(Row::period).fold(1, u32::max)
    }
}

/// Gives the streams that may be rows the step of one. Beside a sure row, though, they are more likely to be columns.
fn guess_steps(streams: &mut [Stream], wishes: &[Wish]) -> Vec<usize> {
    let wished: Vec<_> = (0..streams.len()).filter(|&at| wishes[at] == Wish::RowsOfAnyStep).collect();
    let is_open = |&at: &usize| streams[at].step() == Some(Step::Variable) && streams[at].accesses[0].is_certain;
    let is_sure = |&at: &usize| matches!(streams[at].step(), Some(Step::Constant(step)) if step != 0);
    let guessed: Vec<_> = wished.iter().copied().filter(|it| is_open(it) && !wished.iter().any(is_sure)).collect();
    for &at in &guessed {
        let extent = streams[at].extent();
        streams[at].line.as_mut().expect("it has a step").step = Step::Constant(extent.end - extent.start);
    }
    guessed
}

/// Whether it stays in one place, and each of its parts is sure to be loaded before the loop if it is loaded at all.
fn is_cell(stream: &Stream) -> bool {
    let all = &stream.accesses;
    let is_same = |one: &Access, other: &Access| one.offset == other.offset && one.ty() == other.ty();
    let is_plain = |access: &Access| {
        !access.ty().is_aggregate() && all.iter().all(|it| is_same(it, access) || !it.overlaps(access))
    };
    let is_touched = |load: &Access| all.iter().any(|it| it.is_certain && is_same(it, load));
    stream.line.as_ref().is_some_and(|line| line.step == Step::Constant(0) && line.wraps.is_empty())
        && !stream.pointer.pointed_object().is_stack_slot()
        && all.iter().all(is_plain)
        && stream.loads().all(is_touched)
}
