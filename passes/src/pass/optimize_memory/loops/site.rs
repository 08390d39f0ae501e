//! How a loop stands among the threads and the other loops.

use crate::analysis::lanes::{Lanes, SECTOR, special_registers_behind};
use crate::analysis::loops::Trips;
use crate::analysis::walks::{Line, Plan, Step, Stream};
use crate::llvm::{Loop, Value};

pub struct Site<'m> {
    /// Whether threads or blocks share out its trips, as in `for (i = thread; i < n; i += threads)`.
    pub is_shared_out: bool,
    pub depth: usize,
    /// Whether all threads of a block run the same trips.
    pub is_in_step: bool,
    pub most_trips: u32,
    /// The pointers of the rows that differ from lane to lane.
    pub own_rows: Vec<Value<'m>>,
    /// Whether those differ in length, as strings and the rows of a sparse matrix do.
    pub is_ragged: bool,
    /// Whether any load that goes ahead differs from lane to lane.
    pub loads_by_lane: bool,
    /// Whether all those that do move so slowly that a warp has just loaded their sectors, as a filter's window does.
    pub slides: bool,
}

impl<'m> Site<'m> {
    pub fn of(it: Loop<'m>, lanes: &Lanes<'m>, plan: &Plan<'m>, is_own: impl Fn(&Stream<'m>) -> bool) -> Self {
        let counter = &plan.counter.line;
        let rows = plan.streams.iter().filter(|stream| plan.rows.iter().any(|row| row.pointer == stream.pointer));
        let own_rows: Vec<_> = rows.filter(|stream| is_own(stream)).map(|stream| stream.pointer).collect();
        let is_in_step = lanes.is_uniform(it.place());
        let shares_out = |line: &Line<'m>| {
            let is_by_thread = !matches!(line.step, Step::Constant(1 | -1)) && !lanes.is_uniform(line.value);
            is_by_thread || line.step == Step::Variable && special_registers_behind(line.value).contains("nctaid.x")
        };
        // Python's `range` has a counter of its own beside its index.
        let counts_own_share = matches!(counter.step, Step::Constant(-1) | Step::Variable)
            && (!is_in_step || special_registers_behind(counter.value).contains("nctaid.x"));
        let mut indices = plan.body.header.phis().filter(|phi| counts_own_share && phi.ty().int_width().is_some());
        let index_shares_out = indices.any(|phi| Line::of(&plan.body, *phi).as_ref().is_some_and(shares_out));
        let by_lane: Vec<_> =
            plan.streams.iter().filter(|it| it.loads().next().is_some() && !lanes.is_uniform(it.pointer)).collect();
        let is_slow = |stream: &Stream| matches!(stream.step(), Some(Step::Constant(step)) if (1 - SECTOR..SECTOR).contains(&step));
        Site {
            is_shared_out: own_rows.is_empty() && (shares_out(counter) || index_shares_out),
            depth: it.depth(),
            is_in_step,
            most_trips: Trips::of(it).most.unwrap_or(u32::MAX),
            is_ragged: !is_in_step && !own_rows.is_empty(),
            loads_by_lane: !own_rows.is_empty() || plan.early.iter().any(|it| !lanes.is_uniform(it.0.operand(0))),
            slides: !by_lane.is_empty() && by_lane.into_iter().all(|it| is_slow(it) && !is_own(it)),
            own_rows,
        }
    }

    pub fn is_nested(&self) -> bool {
        self.depth > 1
    }
}
