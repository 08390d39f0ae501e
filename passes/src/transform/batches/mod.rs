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
mod lines;
mod pairs;
mod rows;

pub use lines::Lines;

use super::copier::Copier;
use crate::analysis::walks::{Access, CHUNK, Plan, Row};
use crate::emit::checks::{Span, address};
use crate::emit::prefetch;
use crate::job::Job;
use crate::llvm::{Block, Builder, Expr, Function, Value};
use ahead::Ahead;
use cells::Cells;
use lines::Count;
use pairs::{Pair, Warp};
use rows::{Cursor, Sharing};

/// The bytes that a cache holds under one tag, and how far ahead of a row they are asked for.
const CACHE_LINE: i64 = 128;
const PREFETCH_DISTANCE: i64 = 256;
/// More threads than this fill the bus by themselves, and would push each other's lines out of the cache.
const MOST_PREFETCHING_THREADS: i64 = 1 << 16;

/// A plan, and how to carry it out.
pub struct Batches<'m> {
    pub plan: Plan<'m>,
    /// The trips in a batch, largest first. Each is a multiple of the plan's period.
    pub sizes: Vec<u32>,
    /// A shorter loop runs as it was.
    pub fewest_trips: u32,
    /// The pointers of the rows that differ from lane to lane.
    pub own_rows: Vec<Value<'m>>,
    /// Whether pairs of lanes share the accesses to those in the largest batch, of which each then has an even number.
    pub in_pairs: bool,
    pub prefetches: bool,
}

/// Rewrites loops of one function, and ends the handles into it.
pub fn build_all(job: &Job, function: Function, all: &[Batches]) {
    if all.is_empty() {
        return;
    }
    let headers: Vec<_> = all.iter().flat_map(Batches::build).collect();
    let analyses = job.analyses(function);
    headers.into_iter().filter_map(|header| analyses.loop_of(header)).for_each(|it| it.forbid_unrolling());
    job.run_function_passes(&[function], "sroa,early-cse,instsimplify,simplifycfg,adce");
}

impl<'m> Batches<'m> {
    /// Batches of one size, for each lane by itself.
    pub fn of_size(size: u32, plan: Plan<'m>) -> Self {
        Batches {
            plan,
            sizes: vec![size],
            fewest_trips: size,
            own_rows: Vec::new(),
            in_pairs: false,
            prefetches: false,
        }
    }

    /// The rows of a pair lie at the same distances, which only those that move alike can.
    fn shares(&self, row: &Row) -> bool {
        let is_own = |row: &&Row| self.own_rows.contains(&row.pointer);
        let lead = self.plan.rows.iter().filter(is_own).max_by_key(|row| (row.is_stored(), row.width()));
        is_own(&row) && lead.is_some_and(|lead| lead.step == row.step)
    }

    /// Gives the headers of the new loops.
    fn build(&self) -> Vec<Block<'m>> {
        let (plan, mut headers) = (&self.plan, Vec::new());
        let copier = Copier::new(&plan.body);
        let (builder, first) = (copier.builder, copier.first_state());
        let lines = Lines { body: &plan.body, builder };
        let count = Count::of(lines, &plan.counter);
        let if_long = || {
            let trips = count.trips();
            let run = || {
                let cells = Cells::load(plan, lines);
                let cursors = plan.rows.iter().map(|row| Cursor::new(row, lines)).collect();
                let state = [first.clone(), vec![builder.i32(0)]].concat();
                let mut run = Run { batches: self, copier: &copier, cells, cursors, state, headers: &mut headers };
                run.all(trips);
                run.cells.store();
                run.state[..first.len()].to_vec()
            };
            builder.branch(passes_tests(plan, lines, trips).frozen(), run, || first.clone())
        };
        let state = builder.branch(count.reaches(self.fewest_trips), if_long, || first.clone());
        copier.resume(&state);
        headers
    }
}

fn passes_tests<'m>(plan: &Plan<'m>, lines: Lines<'_, 'm>, trips: Expr<'m>) -> Expr<'m> {
    let builder = lines.builder;
    let line = |at: usize| plan.streams[at].line.as_ref().expect("only a line is tested");
    let span = |at: usize| {
        let extent = plan.streams[at].extent();
        let start = lines.start(line(at).value).offset(builder.i64(extent.start));
        Span::of_walk(
            start,
            lines.stride(line(at)),
            trips.convert_unsigned(builder.module().int(64)),
            extent.end - extent.start,
        )
    };
    let is_spaced = |&at: &usize| {
        let (stride, extent) = (lines.stride(line(at)), plan.streams[at].extent());
        stride.smax(-stride).sge(extent.end - extent.start)
    };
    let straight = plan.lines().flat_map(|line| &line.wraps).map(|&wrap| lines.is_straight(wrap, trips));
    let apart = plan.apart.iter().map(|&[one, other]| !span(one).overlaps(span(other)));
    let dense = plan.dense.iter().map(|&at| lines.measured_stride(line(at).value).eq(lines.stride(line(at))));
    straight
        .chain(dense)
        .chain(apart)
        .chain(plan.spaced.iter().map(is_spaced))
        .fold(builder.bool(true), |all, test| all & test)
}

/// The fast loops as they are built.
struct Run<'a, 'm> {
    batches: &'a Batches<'m>,
    copier: &'a Copier<'a, 'm>,
    cells: Cells<'m>,
    cursors: Vec<Cursor<'a, 'm>>,
    /// The copier's, and then the number of trips done.
    state: Vec<Expr<'m>>,
    headers: &'a mut Vec<Block<'m>>,
}

/// What the largest batches do beyond the others.
#[derive(Default)]
struct Extras<'a, 'm> {
    sharing: Option<Sharing<'a, 'm>>,
    /// With the loop's trips, the own rows are prefetched.
    prefetch_within: Option<Expr<'m>>,
}

impl<'m> Run<'_, 'm> {
    fn done(&self) -> Expr<'m> {
        self.state[self.state.len() - 1]
    }

    fn all(&mut self, trips: Expr<'m>) {
        let Batches { sizes, in_pairs, .. } = self.batches;
        let warp = in_pairs.then(|| Warp::present(self.copier.builder));
        let trips = self.align(trips);
        for (number, &size) in sizes.iter().enumerate() {
            let prefetch_within =
                (number == 0 && self.batches.prefetches).then(|| is_small_grid(trips.builder).select(trips, 0));
            match warp.filter(|_| number == 0) {
                Some(warp) => self.in_pairs(warp, size, trips, prefetch_within),
                None => {
                    let extras = Extras { prefetch_within, ..Extras::default() };
                    self.repeat(size, trips, |run, state| run.batch(state, size, &extras));
                }
            }
        }
    }

    /// Runs `body` while `size` more trips end within `end`.
    fn repeat(&mut self, size: u32, end: Expr<'m>, body: impl FnOnce(&Self, &[Expr<'m>]) -> Vec<Expr<'m>>) {
        let next = |state: &[Expr<'m>]| state[state.len() - 1] + i64::from(size);
        let step = |state: &[Expr<'m>]| [body(self, state), vec![next(state)]].concat();
        self.state = self.copier.builder.repeat_all_while(&self.state, |state| next(state).sle(end), step);
        self.headers.push(self.done().value.as_inst().expect("it is a phi").block());
    }

    /// Runs single trips until the leading row is aligned, and gives the trip before which the batches must end.
    fn align(&mut self, trips: Expr<'m>) -> Expr<'m> {
        let (builder, batches) = (self.copier.builder, self.batches);
        let rank = |cursor: &Cursor<'_, 'm>| (batches.own_rows.contains(&cursor.row.pointer), cursor.row.is_stored());
        let can_lead = |cursor: &&Cursor| cursor.can_be_aligned() && cursor.row.width() < CHUNK;
        let lead = self.cursors.iter().rev().filter(can_lead).max_by_key(|cursor| rank(cursor));
        // A pair covers whole sectors only if it starts at one. That is worth a longer peel in a long row.
        let is_long = trips.sge(4 * i64::from(batches.sizes[0]));
        let boundary = is_long.select(builder.i32(if batches.in_pairs { 2 * CHUNK } else { CHUNK }), CHUNK);
        let mut peel = lead.map_or(builder.i32(0), |lead| lead.trips_to_align(boundary));
        let lead = lead.map(|lead| (lead.row.pointer, lead.row.offset));
        let followers = self.cursors.iter_mut().filter(|it| Some((it.row.pointer, it.row.offset)) != lead);
        let mut margin = builder.i32(0);
        for cursor in followers {
            cursor.test_alignment(peel);
            if cursor.needs_margins() {
                margin = cursor.is_aligned.select(margin, i64::from(batches.plan.period()));
            }
        }
        peel = peel + margin;
        if peel.value.as_int() != Some(0) {
            self.repeat(1, peel.smin(trips), |run, state| {
                let mut trip = run.copier.run_trip(state, Default::default());
                run.cells.redirect(&mut trip);
                run.copier.state_after(&trip)
            });
        }
        trips - margin
    }

    fn in_pairs(&mut self, warp: Warp<'m>, size: u32, trips: Expr<'m>, prefetch_within: Option<Expr<'m>>) {
        let (builder, batches, done) = (self.copier.builder, self.batches, self.done());
        let shared = || self.cursors.iter().filter(|it| batches.shares(it.row));
        let places: Vec<_> = shared().map(|cursor| cursor.place(done, size)).collect();
        let is_able = shared().zip(&places).fold(builder.bool(true), |is_able, (cursor, place)| {
            // Another lane's stack is out of reach.
            let generic = place.convert(builder.module().pointer(0));
            is_able & cursor.is_aligned & builder.nvvm("isspacep.global", &[generic])
        });
        let left = (trips - done).smax(0).udiv(i64::from(size));
        let pair = Pair::form(warp, is_able, left, &places);
        let end = done + pair.batches * i64::from(size);
        warp.synchronise();
        // The lanes that have another batch are carried before the number of trips.
        let at = self.state.len() - 1;
        self.state.insert(at, warp.those_where(pair.batches.ne(0)).0);
        self.repeat(size, end, |run, state| {
            let warp = Warp(state[at]);
            let sharing = Some(Sharing { pair: &pair, warp });
            let after = run.batch(state, size, &Extras { sharing, prefetch_within });
            [after, vec![warp.those_where((state[at + 1] + 2 * i64::from(size)).sle(end)).0]].concat()
        });
        self.state.remove(at);
        warp.synchronise();
    }

    /// Gives the copier's state after so many trips.
    fn batch(&self, state: &[Expr<'m>], size: u32, extras: &Extras<'_, 'm>) -> Vec<Expr<'m>> {
        let (plan, copier, done) = (&self.batches.plan, self.copier, state[state.len() - 1]);
        let sharing = |cursor: &Cursor| extras.sharing.filter(|_| self.batches.shares(cursor.row));
        let cursors = |stored: bool| self.cursors.iter().filter(move |it| it.row.is_stored() == stored);
        let steps = |salt| disguise::steps(plan, done + salt, size);
        let mut ahead = Ahead::new(&plan.body, copier.builder, copier.begin_trip(state), steps(0), size);
        let load_level = |ahead: &mut Ahead<'_, 'm>, level| {
            for trip in 0..size as usize {
                plan.early.iter().filter(|it| it.1 == level).for_each(|&(load, _)| ahead.load(load, trip));
            }
        };

        let loaded: Vec<_> = cursors(false).map(|it| it.load(it.place(done, size), size, sharing(it))).collect();
        load_level(&mut ahead, 0);
        if let Some(trips) = extras.prefetch_within {
            let own = cursors(false).filter(|it| self.batches.own_rows.contains(&it.row.pointer));
            own.for_each(|cursor| prefetch_row(cursor, done, size, trips));
        }
        for (cursor, mut words) in cursors(false).zip(loaded) {
            sharing(cursor).inspect(|sharing| sharing.pair.receive(sharing.warp, &mut words));
            for (trip, access, offset) in cursor.layout(size) {
                ahead.loaded[trip].insert(*access.inst, rows::extract(&words, offset, access.bytes, access.ty()).value);
            }
        }
        (1..=plan.early.iter().map(|it| it.1).max().unwrap_or(0)).for_each(|level| load_level(&mut ahead, level));

        let (mut state, mut trips, own_steps) = (state.to_vec(), Vec::new(), steps(1));
        for loaded in ahead.loaded {
            let mut trip = copier.run_trip(&state, loaded.into_iter().chain(own_steps.clone()).collect());
            self.cells.redirect(&mut trip);
            state = copier.state_after(&trip);
            trips.push(trip);
        }
        for cursor in cursors(true) {
            let take = |(trip, access, _): (usize, &Access<'m>, i64)| {
                let store = trips[trip][&*access.inst].as_inst().expect("it was copied");
                let value = copier.builder.expr(store.operand(0));
                store.erase();
                value
            };
            let values: Vec<_> = cursor.layout(size).map(take).collect();
            cursor.store(cursor.place(done, size), size, &values, sharing(cursor));
        }
        state
    }
}

fn is_small_grid(builder: &Builder) -> Expr<'_> {
    let read = |name: &str| builder.nvvm(&format!("read.ptx.sreg.{name}.x"), &[]);
    (read("nctaid") * read("ntid")).ult(MOST_PREFETCHING_THREADS + 1)
}

/// Asks for each line of the row once, unless the row ends before it.
fn prefetch_row<'m>(cursor: &Cursor<'_, 'm>, done: Expr<'m>, size: u32, trips: Expr<'m>) {
    let (builder, place, row) = (done.builder, cursor.place(done, size), cursor.row);
    let bytes = i64::from(size) * row.width();
    let is_new_line = (address(place).convert(done.ty()) & (CACHE_LINE - 1)).ult(bytes);
    let is_in_row = (done + (i64::from(size) + PREFETCH_DISTANCE / row.width())).sle(trips);
    prefetch::insert_if(is_new_line & is_in_row, place, builder.i64(PREFETCH_DISTANCE * row.step.signum()));
}
