//! The fast loops: a peel, and then batches of each size.

use super::ahead::Ahead;
use super::cells::Cells;
use super::lines::Lines;
use super::pairs::{Pair, Warp};
use super::rows::{self, Cursor, Sharing};
use super::shape::Batches;
use super::{disguise, prefetches};
use crate::analysis::walks::{Access, CHUNK};
use crate::llvm::{Block, Expr};
use crate::transform::copier::{Copier, Trip};

/// The fast loops as they are built.
pub struct Run<'a, 'm> {
    batches: &'a Batches<'m>,
    copier: &'a Copier<'a, 'm>,
    cells: Cells<'m>,
    cursors: Vec<Cursor<'a, 'm>>,
    /// The outcomes of the tests for negative indices, which the guards have shown to be those of the first trip.
    signs: Trip<'m>,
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

impl<'a, 'm> Run<'a, 'm> {
    /// Builds the loops for so many trips, notes their headers, and gives the copier's state after them.
    pub fn build(
        batches: &'a Batches<'m>,
        copier: &'a Copier<'a, 'm>,
        trips: Expr<'m>,
        headers: &'a mut Vec<Block<'m>>,
    ) -> Vec<Expr<'m>> {
        let (plan, builder) = (&batches.plan, copier.builder);
        let lines = Lines { body: &plan.body, builder };
        let cells = Cells::load(plan, lines);
        let cursors = plan.rows.iter().map(|row| Cursor::new(row, lines)).collect();
        let signs = plan.sign_tests().map(|test| (*test, lines.start(*test).value)).collect();
        let state = [copier.first_state(), vec![builder.i32(0)]].concat();
        let mut run = Run { batches, copier, cells, cursors, signs, state, headers };
        run.all(trips);
        run.cells.store();
        run.state.pop();
        run.state
    }

    fn done(&self) -> Expr<'m> {
        self.state[self.state.len() - 1]
    }

    fn all(&mut self, trips: Expr<'m>) {
        let Batches { sizes, in_pairs, .. } = self.batches;
        let warp = in_pairs.then(|| Warp::present(self.copier.builder));
        let trips = self.align(trips);
        for (number, &size) in sizes.iter().enumerate() {
            let prefetch_within = (number == 0 && self.batches.prefetches)
                .then(|| prefetches::is_small_grid(trips.builder).select(trips, 0));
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
                let mut trip = run.copier.run_trip(state, run.signs.clone());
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
        let stand_ins =
            |salt| Trip::from_iter(disguise::steps(plan, done + salt, size).into_iter().chain(self.signs.clone()));
        let mut ahead = Ahead::new(&plan.body, copier.builder, copier.begin_trip(state), stand_ins(0), size);
        let load_level = |ahead: &mut Ahead<'_, 'm>, level| {
            for trip in 0..size as usize {
                plan.early.iter().filter(|it| it.1 == level).for_each(|&(load, _)| ahead.load(load, trip));
            }
        };

        let loaded: Vec<_> = cursors(false).map(|it| it.load(it.place(done, size), size, sharing(it))).collect();
        load_level(&mut ahead, 0);
        if let Some(trips) = extras.prefetch_within {
            let own = cursors(false).filter(|it| self.batches.own_rows.contains(&it.row.pointer));
            own.for_each(|cursor| prefetches::ask_ahead(cursor, done, size, trips));
        }
        for (cursor, mut words) in cursors(false).zip(loaded) {
            sharing(cursor).inspect(|sharing| sharing.pair.receive(sharing.warp, &mut words));
            for (trip, access, offset) in cursor.layout(size) {
                ahead.loaded[trip].insert(*access.inst, rows::extract(&words, offset, access.bytes, access.ty()).value);
            }
        }
        (1..=plan.early.iter().map(|it| it.1).max().unwrap_or(0)).for_each(|level| load_level(&mut ahead, level));

        let (mut state, mut trips, own_stand_ins) = (state.to_vec(), Vec::new(), stand_ins(1));
        for loaded in ahead.loaded {
            let mut trip = copier.run_trip(&state, loaded.into_iter().chain(own_stand_ins.clone()).collect());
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
