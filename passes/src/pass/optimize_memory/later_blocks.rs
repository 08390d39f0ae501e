//! A kernel that loads a few bytes in each thread cannot fill the memory bus: all the threads that fit on the card have too
//! little in flight. So each thread also asks the L2 cache for what a thread of a later block will load.
//!
//! ```c
//! y[i] = f(x[i]);                                  // before
//!
//! if (the grid goes on) prefetch(&x[i + 524288]);   // after, and the same line
//! ```

use super::OPTIMIZED;
use crate::analysis::cost;
use crate::analysis::lanes::{AXES, LaneStride, Lanes, lane_axis, special_register, special_registers_behind};
use crate::analysis::pointers;
use crate::analysis::walks::{Body, Line};
use crate::emit::prefetch;
use crate::job::Job;
use crate::llvm::{Builder, Expr, Function, Inst, IntPredicate, Loop, Opcode, Value};
use crate::transform::batches::Lines;
use std::collections::HashSet;

/// More threads than any card holds at once.
const THREADS_AHEAD: i64 = 1 << 19;
/// The arrays of a smaller grid may lie in the L2 cache already.
const FEWEST_THREADS: i64 = 1 << 22;
/// Threads that load more than this fill the bus by themselves.
const MOST_BYTES: i64 = 12;
const MOST_LOADS: usize = 8;
/// A longer kernel has other work to do while it waits.
const LARGEST: u32 = 600;
/// Older cards may have too little L2 cache to keep the bytes until they are loaded.
const OLDEST_SM: u16 = 89;

/// For the loads outside loops, once LLVM has unrolled what it will.
pub fn in_straight_code(job: &mut Job, kernel: Function) {
    let Some(plan) = Plan::of(job, kernel, |it| it.is_none()) else { return };
    plan.carry_out(job, |load| {
        // Between two loads or two stores the hint would keep them from becoming one.
        let next = load.block().instructions().skip_while(|&it| it != load).find(|it| it.may_write());
        Builder::before(next.unwrap_or(load.block().terminator())).expr(load.operand(0))
    });
}

/// For the first trip of a loop over the grid, which on a huge grid is often the only one.
pub fn before_loop_over_grid(job: &mut Job, kernel: Function) {
    let analyses = job.analyses(kernel);
    let [only] = analyses.loops().take(2).collect::<Vec<_>>()[..] else { return };
    let Some(body) = Body::of(only).filter(|_| special_registers_behind(*only.place()).contains("nctaid.x")) else {
        return;
    };
    let Some(mut plan) = Plan::of(job, kernel, |it| it.is_some()) else { return };
    plan.streams.retain(|(load, _)| Line::of(&body, load.operand(0)).is_some());
    plan.carry_out(job, |load| Lines::before(&body).start(load.operand(0)));
}

struct Plan<'m> {
    /// The slowest axis of the grid.
    axis: usize,
    /// One load from each array that the grid seems to go through in order, and its bytes from thread to thread.
    streams: Vec<(Inst<'m>, i64)>,
}

impl<'m> Plan<'m> {
    /// `None` unless `is_placed` holds for the loop of every load that differs between threads.
    fn of(job: &Job<'m>, kernel: Function<'m>, is_placed: impl Fn(Option<Loop>) -> bool) -> Option<Self> {
        let is_possible = prefetch::is_available(job.module) && job.target()?.sm.number >= OLDEST_SM;
        (is_possible && kernel.is_kernel() && cost::of_all(kernel.instructions()) <= LARGEST).then_some(())?;
        // Threads that trade their numbers have blocks that go down the columns.
        (lane_axis(kernel) == 0).then_some(())?;
        let read: HashSet<_> = kernel.instructions().filter_map(special_register).collect();
        // Blocks that are small boxes go through an array in no order that can be guessed.
        let axis = AXES
            .iter()
            .rposition(|axis| read.contains(&format!("ctaid.{axis}")))
            .filter(|_| !read.contains("tid.z"))?;

        let analyses = job.analyses(kernel);
        let lanes = Lanes::of(&analyses);
        let is_global = |load: &Inst| load.opcode() == Opcode::Load && pointers::is_global(load.operand(0));
        let loads: Vec<_> =
            kernel.instructions().filter(is_global).filter(|it| !lanes.is_uniform(it.operand(0))).collect();
        (loads.len() <= MOST_LOADS && loads.iter().all(|load| is_placed(analyses.loop_of(load.block()))))
            .then_some(())?;
        let (mut streams, mut objects) = (Vec::new(), HashSet::new());
        for load in loads.into_iter().filter(|load| load.is_plain_access()) {
            let (pointer, follows) = (load.operand(0), special_registers_behind(load.operand(0)));
            if let LaneStride::Constant(stride @ 1..) = lanes.stride(pointer)
                && follows.contains("ctaid.x")
                && follows.contains(&format!("ctaid.{}", AXES[axis]))
                && !is_small_variable(pointer.pointed_object())
                && objects.insert(pointer.pointed_object())
            {
                streams.push((load, stride.min(MOST_BYTES + 1)));
            }
        }
        (streams.iter().map(|it| it.1).sum::<i64>() <= MOST_BYTES).then_some(Plan { axis, streams })
    }

    /// Each hint goes where the builder of its load's `address` stands.
    fn carry_out(self, job: &mut Job, address: impl Fn(Inst<'m>) -> Expr<'m>) {
        if let Some(&(first, _)) = self.streams.first() {
            OPTIMIZED.rewrote_at_no_cost(job, first, || {
                "each thread asks the cache for what a later block will load".into()
            });
        }
        for (load, stride) in self.streams {
            let pointer = address(load);
            let has_later = goes_on(pointer.builder, self.axis);
            prefetch::insert_if(has_later, pointer, pointer.builder.i64(stride * THREADS_AHEAD));
        }
    }
}

fn is_small_variable(object: Value) -> bool {
    let size = object.as_global().and_then(|variable| variable.module().size_of(variable.value_type()));
    size.is_some_and(|size| (1..FEWEST_THREADS as u64).contains(&size))
}

/// Whether the grid is huge and far from its end. Blocks start roughly in order, with this axis slowest.
fn goes_on(builder: &Builder, axis: usize) -> Expr<'_> {
    let read = |name: &str, axis: usize| builder.nvvm(&format!("read.ptx.sreg.{name}.{}", AXES[axis]), &[]);
    let slice =
        (0..axis).fold(read("ntid", axis), |slice, faster| slice * read("nctaid", faster) * read("ntid", faster));
    let (all, left) = (read("nctaid", axis), read("nctaid", axis) - read("ctaid", axis) - i64::from(axis > 0));
    (all * slice).icmp(IntPredicate::UGT, FEWEST_THREADS) & (left * slice).icmp(IntPredicate::UGT, THREADS_AHEAD)
}
