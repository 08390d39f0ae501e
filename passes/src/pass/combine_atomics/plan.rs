//! Decides which atomics are combined, and how.

use super::{integers, lone_lanes};
use crate::analysis::cost;
use crate::analysis::lanes::{Lanes, WARP, may_be_on_stack};
use crate::analysis::launch_bounds::stated_limit;
use crate::analysis::pointers::{Space, origins};
use crate::analysis::pressure::Pressures;
use crate::analysis::spread::Spread;
use crate::job::{Job, registers};
use crate::llvm::{Function, Inst, Opcode, Ordering, TypeKind, Update, Value};
use crate::tables::ptx_words::Reduction;

#[derive(Clone, Copy)]
pub enum Plan {
    /// This many neighbouring lanes share a loop.
    Floats {
        group: i64,
    },
    Integers(Reduction),
}

/// A plan, or why an atomic that might have gained has none.
pub type Outcome = Result<Plan, &'static str>;

/// The words of addends that a lane holds. More gain little, and lengthen each attempt.
const MOST_ADDEND_WORDS: i64 = 16;
/// A smaller group is slower than separate atomics.
const SMALLEST_GROUP: i64 = 8;
/// The registers for masks, the old value and the total.
const SCRATCH: u32 = 6;

impl Plan {
    /// The lanes that must have one address.
    pub fn group(self) -> i64 {
        match self {
            Plan::Floats { group } => group,
            Plan::Integers(_) => WARP,
        }
    }

    /// The same plan, or a smaller one, in these registers.
    fn within(self, spare: u32, words: u32) -> Outcome {
        let fits = |held: i64| SCRATCH + held as u32 * words <= spare;
        let fitting = match self {
            Plan::Floats { group } => {
                [group, SMALLEST_GROUP].into_iter().find(|&it| fits(it)).map(|group| Plan::Floats { group })
            }
            Plan::Integers(_) => fits(1).then_some(self),
        };
        fitting.ok_or(registers::NO_ROOM)
    }
}

pub fn for_function<'m>(job: &Job<'m>, function: Function<'m>) -> Vec<(Inst<'m>, Outcome)> {
    let atomics: Vec<_> = function.instructions().filter(|inst| inst.opcode() == Opcode::AtomicRMW).collect();
    if atomics.is_empty() {
        return Vec::new();
    }
    let analyses = job.analyses(function);
    let lanes = Lanes::of(&analyses);
    let busy = lone_lanes::busy_blocks(&lanes, function);
    let contended = atomics.into_iter().filter(|atomic| busy.contains(&atomic.block()));
    let (atomics, outcomes): (Vec<_>, Vec<_>) = contended.filter_map(|it| Some((it, for_atomic(&lanes, it)?))).unzip();
    if atomics.is_empty() {
        return Vec::new();
    }
    let mut pressures = Pressures::default();
    let (ceiling, live) = (ceiling(function, &mut pressures), pressures.before(function, &atomics));
    let fit = |((atomic, outcome), live): ((Inst<'m>, Outcome), _)| {
        (atomic, outcome.and_then(|plan| plan.within(ceiling.saturating_sub(live), cost::words(atomic.ty()))))
    };
    atomics.into_iter().zip(outcomes).zip(live.iter().map(|it| it.high)).map(fit).collect()
}

/// The registers that may be live at an atomic. A function near its limit may use those that it needs elsewhere.
fn ceiling<'m>(function: Function<'m>, pressures: &mut Pressures<'m>) -> u32 {
    match stated_limit(function) {
        Some(limit) => limit,
        None if registers::has_room(function) => registers::limit(function).unwrap_or(u32::MAX),
        None => pressures.of(function).low,
    }
}

/// `None` if there is nothing to gain.
fn for_atomic<'a>(lanes: &Lanes<'a>, atomic: Inst<'a>) -> Option<Outcome> {
    let (pointer, update) = (atomic.operand(0), atomic.update()?);
    let (spaces, words) = (origins(pointer), cost::words(atomic.ty()));
    let is_shared = spaces == [Space::Shared];
    let addend = (update == Update::Add).then(|| atomic.operand(1));
    let plan = match atomic.ty().kind() {
        TypeKind::Float | TypeKind::Double if update == Update::FAdd => {
            Plan::Floats { group: MOST_ADDEND_WORDS / i64::from(words) }
        }
        // ptxas combines these by itself.
        TypeKind::Int(32) if lanes.is_uniform(pointer) => return None,
        TypeKind::Int(64)
            if !is_shared && lanes.is_uniform(pointer) && addend.is_some_and(|it| lanes.is_uniform(it)) =>
        {
            return None;
        }
        // The card has an instruction that counts the lanes at each shared address.
        TypeKind::Int(32) if is_shared && addend.and_then(Value::as_int) == Some(1) && !atomic.is_used() => {
            return None;
        }
        TypeKind::Int(32 | 64) => Plan::Integers(integers::reduction(update)?),
        _ => return None,
    };
    if Spread::of(lanes, pointer) != Spread::Alike || atomic.stated_alignment() < 4 * words {
        return None;
    }
    let obstacles = [
        (atomic.is_volatile(), "they are volatile"),
        (atomic.synchronisation()?.ordering != Ordering::Monotonic, "they order other accesses; relaxed ones would be"),
        (
            may_be_on_stack(pointer),
            "the address may be on the stack; inlining into the kernel would show that it is not",
        ),
        (
            update == Update::FAdd && !is_shared,
            "outside shared memory that would round differently; add up in the warp first",
        ),
    ];
    Some(obstacles.into_iter().find(|it| it.0).map_or(Ok(plan), |it| Err(it.1)))
}
