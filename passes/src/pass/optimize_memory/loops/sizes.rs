//! How many trips go into a batch, if any do.

use crate::analysis::cost;
use crate::analysis::lanes::Lanes;
use crate::analysis::launch_bounds::stated_limit;
use crate::analysis::loops::Trips;
use crate::analysis::pressure::Pressures;
use crate::analysis::walks::{CHUNK, Obstacle, Plan, Row, Step, Stream};
use crate::emit::prefetch;
use crate::job::{Job, registers};
use crate::llvm::{Function, Loop, READS_LATE_LAUNCH_PROPERTIES, Value};
use crate::transform::batches::Batches;

/// The words that a batch may hold: with all of a kernel's registers, and within the 32 that ptxas aims for by itself.
const MOST_WORDS: u32 = 32;
const MOST_WORDS_AT_FULL_OCCUPANCY: u32 = 16;
/// The registers for a batch's addresses and counters.
const SCRATCH: u32 = 14;
/// The instructions of a batch.
const LARGEST: u32 = 400;
const LARGEST_WITH_ROWS: u32 = 800;
/// The trips in a batch of a loop that is often short.
const FEW_TRIPS: u32 = 8;
const MOST_TRIPS: u32 = 64;

pub fn knob(name: &str, default: u32) -> u32 {
    let find = |it: String| it.split_once(&format!("_{name}"))?.1.split(['_', '.']).next()?.parse().ok();
    std::env::args().find_map(find).unwrap_or(default)
}

/// What a function and its target allow.
pub struct Room {
    /// The registers that are free under its limit.
    spare: u32,
    /// Whether ptxas can be told to use them.
    may_take_all: bool,
    allows_pairs: bool,
    allows_prefetch: bool,
}

impl Room {
    pub fn of(job: &Job, function: Function) -> Room {
        let stated = stated_limit(function);
        let limit = stated.or(registers::limit(function)).unwrap_or(64);
        let can_be_told = stated.is_some() || registers::limit(function).is_some() && READS_LATE_LAUNCH_PROPERTIES;
        let has_independent_lanes = job.target().is_some_and(|it| it.sm.number >= 70 && it.supports_intrinsic("llvm.nvvm.activemask"));
        let allows_prefetch = prefetch::is_available(job.module);
        Room {
            spare: limit.saturating_sub(Pressures::default().of(function).low + SCRATCH),
            may_take_all: can_be_told,
            allows_pairs: function.is_kernel() && has_independent_lanes && allows_prefetch,
            allows_prefetch,
        }
    }
}

/// How a loop stands among the threads and the other loops.
pub struct Site<'m> {
    /// Whether the threads share out its trips, as in `for (i = thread; i < n; i += threads)`.
    pub is_shared_out: bool,
    is_nested: bool,
    /// Whether all threads of a block run the same trips.
    is_in_step: bool,
    most_trips: u32,
    /// The pointers of the rows that differ from lane to lane.
    own_rows: Vec<Value<'m>>,
    /// Whether any load that goes ahead differs from lane to lane.
    loads_by_lane: bool,
}

impl<'m> Site<'m> {
    pub fn of(it: Loop<'m>, lanes: &Lanes<'m>, plan: &Plan<'m>, is_own: impl Fn(&Stream<'m>) -> bool) -> Self {
        let counter = &plan.counter.line;
        let is_short = matches!(counter.step, Step::Constant(step) if step.unsigned_abs() < 8 || !plan.rows.is_empty());
        let own = plan.streams.iter().filter(|stream| plan.rows.iter().any(|row| row.pointer == stream.pointer));
        let own_rows: Vec<_> = own.filter(|stream| is_own(stream)).map(|stream| stream.pointer).collect();
        Site {
            is_shared_out: !is_short && !lanes.is_uniform(counter.value),
            is_nested: it.parent().is_some(),
            is_in_step: lanes.is_uniform(it.place()),
            most_trips: Trips::of(it).most.unwrap_or(u32::MAX),
            loads_by_lane: !own_rows.is_empty() || plan.early.iter().any(|it| !lanes.is_uniform(it.0.operand(0))),
            own_rows,
        }
    }
}

pub struct Choice<'m> {
    pub batches: Batches<'m>,
    pub wants_registers: bool,
}

pub fn choose<'m>(plan: Plan<'m>, site: &Site<'m>, room: &Room) -> Option<Choice<'m>> {
    let has_own_rows = !site.own_rows.is_empty();
    let is_tested = plan.lines().any(|line| !line.wraps.is_empty()) || !plan.apart.is_empty() || !plan.rows.is_empty();
    let meets_others = plan.body.instructions().any(|it| it.is_convergent() && !crate::analysis::convergence::is_solitary_assembly(it));
    // Threads that took different versions would wait at different barriers.
    if meets_others && (is_tested || !site.is_in_step || !plan.spaced.is_empty()) {
        return None;
    }
    let is_stuck = plan.hindered.iter().any(|it| it.1 == Obstacle::Synchronisation);
    let is_search = plan.hindered.iter().any(|it| it.1 == Obstacle::EarlyExit);
    let moves_loads = !plan.early.is_empty() || !plan.rows.is_empty();
    let keeps_cells = plan.cells.iter().any(|&at| plan.streams[at].writes());
    // LLVM and ptxas overlap a few trips' loads by themselves, unless something lies between them.
    let passes_stores = !plan.apart.is_empty() || plan.streams.iter().any(|it| it.writes() && it.loads().next().is_some());
    let passes_branches = plan.body.blocks.len() > 1 && site.loads_by_lane && !site.is_nested;
    let is_beyond_unrolling = keeps_cells || meets_others || passes_stores || passes_branches;
    let size = cost::of_all(plan.body.instructions());
    let waits_for_loads = site.loads_by_lane || size <= 10 || is_beyond_unrolling && size <= 40;
    let pays = keeps_cells || is_search && size <= 12 && !site.is_nested || moves_loads && waits_for_loads && !is_stuck;
    if !pays || site.is_nested && !has_own_rows && !is_beyond_unrolling {
        return None;
    }

    let is_often_short = !has_own_rows && !keeps_cells && !meets_others && (site.is_shared_out || site.is_nested);
    let may_take_all = room.may_take_all && (!is_often_short || site.is_shared_out && knob("all", 0) == 1);
    let most_words = if may_take_all || has_own_rows { MOST_WORDS } else { MOST_WORDS_AT_FULL_OCCUPANCY }.min(room.spare);
    let most_trips = match () {
        _ if !moves_loads || meets_others || site.is_nested && !has_own_rows => FEW_TRIPS,
        _ if is_often_short => knob("few", 2 * FEW_TRIPS),
        _ => MOST_TRIPS,
    }.max(plan.period());
    let largest = if has_own_rows { LARGEST_WITH_ROWS } else { LARGEST };
    let fits = |&trips: &u32| {
        trips <= most_trips.min(site.most_trips) && words(&plan, trips) <= most_words && trips * size <= largest
    };
    let trips = (0..).map(|doublings| plan.period() << doublings).take_while(fits).last()?;
    let fewest = if keeps_cells || has_own_rows { 1 } else if is_beyond_unrolling { 2 } else { FEW_TRIPS };
    if trips < fewest {
        return None;
    }

    let is_own = |row: &&Row| site.own_rows.contains(&row.pointer);
    let own = || plan.rows.iter().filter(is_own);
    let chunks = own().map(|row| (row.width() * i64::from(trips) / CHUNK) as u32);
    let in_pairs = room.allows_pairs && has_own_rows && { chunks }.all(|chunks| chunks % 2 == 0);
    // The original loop takes what is left one by one, where each trip may wait for its loads.
    let small = if plan.rows.is_empty() { 4 } else { plan.period() };
    let has_small = (has_own_rows || keeps_cells || is_beyond_unrolling) && 2 * small <= trips;
    let sizes: Vec<_> = [trips].into_iter().chain(has_small.then_some(small)).collect();
    let fewest_trips = sizes[sizes.len() - 1].max(if has_own_rows { 2 * plan.period().max(4) } else { 4 });
    let wants_registers = may_take_all && words(&plan, trips) >= MOST_WORDS_AT_FULL_OCCUPANCY;
    let prefetches = room.allows_prefetch && has_own_rows && knob("pf", 1) == 1;
    let batches = Batches { plan, sizes, fewest_trips, own_rows: site.own_rows.clone(), in_pairs, prefetches };
    Some(Choice { batches, wants_registers })
}

/// The registers that hold a batch's loads. A stored row takes the place of what has been used.
fn words(plan: &Plan, trips: u32) -> u32 {
    let of_rows = |stored: bool| {
        let rows = plan.rows.iter().filter(|row| row.is_stored() == stored);
        rows.map(|row| row.width() as u32 * trips / 4).sum::<u32>()
    };
    let early = cost::loaded_words(plan.early.iter().map(|it| it.0)).min(1 << 16) as u32;
    (early * trips + of_rows(false)).max(of_rows(true))
}
