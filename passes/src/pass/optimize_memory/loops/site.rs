//! How a loop stands among the threads and the other loops.

use crate::analysis::lanes::{Lanes, special_registers_behind};
use crate::analysis::loops::Trips;
use crate::analysis::walks::{Plan, Step, Stream};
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
}

impl<'m> Site<'m> {
    pub fn of(it: Loop<'m>, lanes: &Lanes<'m>, plan: &Plan<'m>, is_own: impl Fn(&Stream<'m>) -> bool) -> Self {
        let counter = &plan.counter.line;
        let rows = plan.streams.iter().filter(|stream| plan.rows.iter().any(|row| row.pointer == stream.pointer));
        let own_rows: Vec<_> = rows.filter(|stream| is_own(stream)).map(|stream| stream.pointer).collect();
        let is_in_step = lanes.is_uniform(it.place());
        let is_by_thread = !matches!(counter.step, Step::Constant(1 | -1)) && !lanes.is_uniform(counter.value);
        let is_by_block =
            counter.step == Step::Variable && special_registers_behind(counter.value).contains("nctaid.x");
        Site {
            is_shared_out: own_rows.is_empty() && (is_by_thread || is_by_block),
            depth: it.depth(),
            is_in_step,
            most_trips: Trips::of(it).most.unwrap_or(u32::MAX),
            is_ragged: !is_in_step && !own_rows.is_empty(),
            loads_by_lane: !own_rows.is_empty() || plan.early.iter().any(|it| !lanes.is_uniform(it.0.operand(0))),
            own_rows,
        }
    }

    pub fn is_nested(&self) -> bool {
        self.depth > 1
    }
}
