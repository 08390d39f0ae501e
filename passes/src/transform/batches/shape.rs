//! What a pass asks for.

use crate::analysis::walks::{Plan, Row};
use crate::llvm::Value;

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
    pub rest: Rest,
}

/// What is expected of the trips that the original loop still runs. Copies of it cost ptxas as much time as the batches do.
#[derive(Clone, Copy)]
pub enum Rest {
    Unknown,
    Short,
    NotWorthUnrolling,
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
            rest: Rest::Unknown,
        }
    }

    /// The rows of a pair lie at the same distances, which only those that move alike can.
    pub(super) fn shares(&self, row: &Row) -> bool {
        let is_own = |row: &&Row| self.own_rows.contains(&row.pointer);
        let lead = self.plan.rows.iter().filter(is_own).max_by_key(|row| (row.is_stored(), row.width()));
        is_own(&row) && lead.is_some_and(|lead| lead.step == row.step)
    }
}
