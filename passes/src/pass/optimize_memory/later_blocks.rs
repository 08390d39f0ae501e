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
use crate::analysis::lanes::{LaneStride, Lanes, special_register};
use crate::analysis::pointers::{self, Space};
use crate::emit::prefetch;
use crate::job::Job;
use crate::llvm::{Builder, Expr, Function, Inst, IntPredicate, Opcode, Value};
use std::collections::HashSet;

/// More threads than any card holds at once.
const THREADS_AHEAD: i64 = 1 << 19;
/// Threads that load more than this fill the bus by themselves.
const MOST_BYTES: i64 = 12;
const MOST_LOADS: usize = 8;
/// A longer kernel has other work to do while it waits.
const LARGEST: u32 = 600;
/// Older cards may have too little L2 cache to keep the bytes until they are loaded.
const OLDEST_SM: u16 = 89;
/// How many of the values that an address is computed from are looked at.
const LONGEST_SEARCH: usize = 64;
const AXES: [&str; 3] = ["x", "y", "z"];

pub fn run(job: &mut Job, kernel: Function) {
    let is_possible = prefetch::is_available(job.module) && job.target().is_some_and(|it| it.sm.number >= OLDEST_SM);
    if !is_possible || cost::of_all(kernel.instructions()) > LARGEST || super::loops::knob("ba", 1) == 0 {
        return;
    }
    let read: HashSet<_> = kernel.instructions().filter_map(special_register).collect();
    let Some(axis) = AXES.iter().rposition(|axis| read.contains(&format!("ctaid.{axis}"))) else { return };
    let streams = streams(job, kernel, axis);
    let Some(&(first, _)) = streams.first() else { return };
    OPTIMIZED.rewrote_at_no_cost(job, first, || "each thread asks the cache for what a later block will load".into());
    for (load, stride) in streams {
        // Between two loads or two stores it would keep them from becoming one.
        let next = load.block().instructions().skip_while(|&it| it != load).find(|it| it.may_write()).unwrap_or(load.block().terminator());
        let builder = Builder::before(next);
        let has_later = threads_to_come(builder, axis).icmp(IntPredicate::UGT, THREADS_AHEAD);
        prefetch::insert_if(has_later, builder.expr(load.operand(0)), builder.i64(stride * THREADS_AHEAD));
    }
}

/// One load from each array that the grid seems to go through in order, and its bytes from thread to thread.
fn streams<'m>(job: &Job<'m>, kernel: Function<'m>, axis: usize) -> Vec<(Inst<'m>, i64)> {
    let is_global = |load: &Inst| load.opcode() == Opcode::Load && pointers::space_of(load.operand(0)) == Space::Global;
    let loads: Vec<_> = kernel.instructions().filter(is_global).collect();
    if loads.is_empty() {
        return Vec::new();
    }
    let analyses = job.analyses(kernel);
    let lanes = Lanes::of(&analyses);
    let mut loads: Vec<_> = loads.into_iter().filter(|load| !lanes.is_uniform(load.operand(0))).collect();
    // A loop over the grid has one trip if the grid is huge, and so runs only in the copy that is not unrolled.
    let is_over_grid = |load: &Inst| analyses.loop_of(load.block()).is_some() && sources(load.operand(0)).contains("nctaid.x");
    if loads.iter().all(is_over_grid) {
        let last = loads.last().and_then(|load| analyses.loop_of(load.block()));
        loads.retain(|load| last.is_some_and(|it| it.contains(load.block())));
    } else if loads.iter().any(|load| analyses.loop_of(load.block()).is_some()) {
        return Vec::new();
    }
    let (mut streams, mut objects) = (Vec::new(), HashSet::new());
    for &load in loads.iter().filter(|load| loads.len() <= MOST_LOADS && load.is_plain_access()) {
        let (pointer, follows) = (load.operand(0), sources(load.operand(0)));
        let is_in_order = follows.contains("ctaid.x") && follows.contains(&format!("ctaid.{}", AXES[axis]));
        if let LaneStride::Constant(stride @ 1..) = lanes.stride(pointer)
            && is_in_order
            && objects.insert(pointer.pointed_object())
        {
            streams.push((load, stride.min(MOST_BYTES + 1)));
        }
    }
    if streams.iter().map(|it| it.1).sum::<i64>() <= MOST_BYTES { streams } else { Vec::new() }
}

/// The special registers that a value is computed from, by arithmetic alone.
fn sources(value: Value) -> HashSet<String> {
    let (mut all, mut done) = (Vec::from_iter(value.as_inst()), 0);
    while let Some(&inst) = all.get(done).filter(|_| done < LONGEST_SEARCH) {
        done += 1;
        let inputs = inst.operands().take(LONGEST_SEARCH).filter_map(Value::as_inst);
        for input in inputs.filter(|_| inst.opcode() != Opcode::Load) {
            all.extend((!all.contains(&input)).then_some(input));
        }
    }
    all.into_iter().filter_map(special_register).collect()
}

/// Roughly: blocks start in order, with this axis slowest.
fn threads_to_come(builder: &Builder, axis: usize) -> Expr<'_> {
    let read = |name: &str, axis: usize| builder.nvvm(&format!("read.ptx.sreg.{name}.{}", AXES[axis]), &[]);
    let threads = (read("nctaid", axis) - read("ctaid", axis) - i64::from(axis > 0)) * read("ntid", axis);
    (0..axis).fold(threads, |threads, faster| threads * read("nctaid", faster) * read("ntid", faster))
}
