//! How many trips go into a batch, if any do.

use super::site::Site;
use crate::analysis::lanes::SECTOR;
use crate::analysis::launch_bounds::stated_limit;
use crate::analysis::pressure::Pressures;
use crate::analysis::walks::{CHUNK, Obstacle, Plan};
use crate::analysis::{convergence, cost};
use crate::emit::prefetch;
use crate::job::{Job, front_end, registers};
use crate::llvm::{Function, Inst, READS_LATE_LAUNCH_PROPERTIES};
use crate::transform::batches::{Batches, Rest};

/// The words that a batch may hold: with all of a kernel's registers, and within the 32 that ptxas aims for by itself.
const MANY_WORDS: u32 = 32;
const FEW_WORDS: u32 = 16;
/// More of one row at a time gains a tenth, and its registers cost as much where rows are short.
const MOST_ROW_BYTES: i64 = 64;
/// The registers for a batch's addresses and counters.
const SCRATCH: u32 = 14;
/// The instructions of a batch.
const LARGEST: u32 = 400;
const LARGEST_WITH_ROWS: u32 = 800;
/// Loads that all lanes share hit the cache, so they hold up only a trip as small as this, or as that if they follow a store.
const LARGEST_HELD_UP: [u32; 2] = [12, 40];
/// LLVM and ptxas overlap the loads of this many trips by themselves, unless something lies between them.
const UNROLLED: u32 = 4;

/// What a function and its target allow.
pub struct Room {
    /// The registers that are free under its limit.
    spare: u32,
    /// Whether ptxas can be told to use them.
    may_take_all: bool,
    allows_pairs: bool,
    allows_prefetch: bool,
    /// Whether it is likely to be compiled as its program runs, so that each run waits for ptxas.
    is_compiled_late: bool,
    /// Whether its rows get the least code that serves them well.
    is_frugal: bool,
}

impl Room {
    pub fn of(job: &Job, function: Function) -> Room {
        let stated = stated_limit(function);
        let limit = stated.or(registers::limit(function)).unwrap_or(64);
        let can_be_told = stated.is_some() || registers::limit(function).is_some() && READS_LATE_LAUNCH_PROPERTIES;
        let has_independent_lanes =
            job.target().is_some_and(|it| it.sm.number >= 70 && it.supports_intrinsic("llvm.nvvm.activemask"));
        let allows_prefetch = prefetch::is_available(job.module);
        let is_compiled_late = front_end::is_nvvm_ir(job.module);
        Room {
            spare: limit.saturating_sub(Pressures::default().of(function).low + SCRATCH),
            may_take_all: can_be_told,
            allows_pairs: function.is_kernel() && has_independent_lanes && allows_prefetch,
            allows_prefetch,
            is_compiled_late,
            is_frugal: is_compiled_late && job.analyses(function).loops().nth(1).is_some(),
        }
    }
}

pub struct Choice<'m> {
    pub batches: Batches<'m>,
    pub wants_registers: bool,
}

pub fn choose<'m>(plan: Plan<'m>, site: &Site<'m>, room: &Room) -> Option<Choice<'m>> {
    let gains = Gains::of(&plan, site).filter(|gains| gains.pay(&plan, site))?;
    let has_own_rows = !site.own_rows.is_empty();
    // More registers mean fewer resident threads, and that is paid for even if no batch ever runs.
    let is_often_short = site.depth > 2
        || site.is_ragged && !gains.keeps_cells
        || (site.is_shared_out || site.is_nested() && !gains.meets_others) && !(has_own_rows || gains.keeps_cells);
    let may_take_all = room.may_take_all && !is_often_short;
    let most_words = if may_take_all { MANY_WORDS } else { FEW_WORDS }.min(room.spare);
    // Copies of a loop that tests for negative indices would take more registers than its batches.
    let has_costly_addresses = site.is_shared_out && plan.sign_tests().next().is_some();
    let most_trips = match () {
        _ if site.slides && room.is_compiled_late || has_costly_addresses => plan.period().max(8),
        _ if !gains.moves_loads || gains.meets_others || site.is_nested() && !has_own_rows => 8,
        _ if is_often_short => 16,
        _ => 64,
    };
    let largest = if has_own_rows { LARGEST_WITH_ROWS } else { LARGEST };
    let most_row_bytes = if room.is_frugal { SECTOR } else { MOST_ROW_BYTES };
    let own_rows = || plan.rows.iter().filter(|row| site.own_rows.contains(&row.pointer));
    let fits = |&trips: &u32| {
        trips <= most_trips.min(site.most_trips)
            && words(&plan, trips) <= most_words
            && trips * gains.size <= largest
            && (trips == plan.period()
                || own_rows().any(|row| row.width() * i64::from(trips) <= most_row_bytes)
                || !has_own_rows)
    };
    let fewest = match () {
        _ if gains.keeps_cells || has_own_rows => 1,
        _ if gains.is_beyond_unrolling => {
            if is_often_short {
                UNROLLED
            } else {
                2
            }
        }
        _ => 2 * UNROLLED,
    };
    let period = plan.period();
    let trips = (0..).map(|doublings| period << doublings).take_while(fits).last().filter(|&it| it >= fewest)?;

    let is_even = own_rows().all(|row| row.width() * i64::from(trips) % (2 * CHUNK) == 0);
    let is_original_poor = has_own_rows || gains.is_beyond_unrolling || has_costly_addresses;
    // Where the original loop is no good at what is left, smaller batches take it.
    let small = if plan.rows.is_empty() { UNROLLED } else { period };
    let has_small = is_original_poor && small < trips && !(has_own_rows && room.is_frugal);
    let sizes: Vec<_> = [trips].into_iter().chain(has_small.then_some(small)).collect();
    let (smallest, wants_registers) = (sizes[sizes.len() - 1], may_take_all && words(&plan, trips) >= FEW_WORDS);
    let rest = match () {
        // The guess at a stride may be wrong.
        _ if !plan.dense.is_empty() || !room.is_compiled_late => Rest::Unknown,
        _ if is_original_poor && !site.is_ragged && smallest <= 2 * UNROLLED => Rest::NotWorthUnrolling,
        _ => Rest::Short,
    };
    let batches = Batches {
        fewest_trips: smallest.max(if has_own_rows { 2 * period.max(UNROLLED) } else { UNROLLED }),
        own_rows: site.own_rows.clone(),
        in_pairs: room.allows_pairs && has_own_rows && !site.is_ragged && is_even,
        prefetches: room.allows_prefetch && has_own_rows,
        plan,
        sizes,
        rest,
    };
    Some(Choice { batches, wants_registers })
}

/// What batches would do for a loop.
struct Gains {
    moves_loads: bool,
    /// Whether stores to one place stay in a register.
    keeps_cells: bool,
    /// Whether it has a barrier, a shuffle or the like.
    meets_others: bool,
    /// Whether loads would pass something that stops LLVM and ptxas.
    is_beyond_unrolling: bool,
    /// The instructions of a trip.
    size: u32,
}

impl Gains {
    /// `None` if threads might take different versions, and so wait at different barriers.
    fn of(plan: &Plan, site: &Site) -> Option<Gains> {
        let meets = |inst: Inst| inst.is_convergent() && !convergence::is_solitary_assembly(inst);
        let meets_others = plan.body.instructions().any(meets);
        (!meets_others || site.is_in_step && !plan.is_tested()).then_some(())?;
        let keeps_cells = plan.cells.iter().any(|&at| plan.streams[at].writes());
        let passes_stores =
            !plan.apart.is_empty() || plan.streams.iter().any(|it| it.writes() && it.loads().next().is_some());
        let passes_branches = plan.body.blocks.len() > 1 && site.loads_by_lane && !site.is_nested();
        Some(Gains {
            moves_loads: !plan.early.is_empty() || !plan.rows.is_empty(),
            keeps_cells,
            meets_others,
            is_beyond_unrolling: keeps_cells || meets_others || passes_stores || passes_branches,
            size: cost::of_all(plan.body.instructions()),
        })
    }

    fn pay(&self, plan: &Plan, site: &Site) -> bool {
        let meets = |obstacle| plan.hindered.iter().any(|it| it.1 == obstacle);
        let is_small = self.size <= LARGEST_HELD_UP[usize::from(self.is_beyond_unrolling)];
        // A search cannot load ahead, but it can leave out the counting.
        let is_search = meets(Obstacle::EarlyExit) && is_small;
        let waits_less = self.moves_loads && (site.loads_by_lane || is_small) && !meets(Obstacle::Synchronisation);
        let is_long_enough =
            !site.is_nested() || !site.own_rows.is_empty() || self.is_beyond_unrolling && site.is_in_step;
        self.keeps_cells || is_search && !site.is_nested() || waits_less && is_long_enough
    }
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
