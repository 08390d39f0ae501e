//! Runs probes through the back end and ptxas: in batches, on every core, and never twice.

use crate::cache::Cache;
use crate::cell::Cell;
use crate::grid::Grid;
use crate::probes::instructions::kernel_around;
use crate::probes::{Probe, Source};
use crate::search::{self, Unmeasured};
use crate::support::Support;
use crate::tools::back_end::{BackEnd, Compiled};
use crate::tools::llvm::Llvm;
use crate::tools::ptxas::{Assemblers, Depth, body_of};
use anyhow::Result;
use std::collections::BTreeMap;

pub struct Bench {
    pub llvm: Llvm,
    pub assemblers: Assemblers,
    pub cache: Cache,
}

impl Bench {
    /// Where each probe works.
    pub fn supports(&self, probes: &[Probe], grid: &Grid) -> Result<Vec<Support>> {
        let threads = std::thread::available_parallelism()?.get();
        let shares = std::thread::scope(|scope| {
            let share = |first| probes.iter().skip(first).step_by(threads).collect::<Vec<_>>();
            let running: Vec<_> =
                (0..threads).map(share).map(|share| scope.spawn(move || self.search(&share, grid))).collect();
            running.into_iter().map(|thread| thread.join().expect("a search panicked")).collect::<Result<Vec<_>>>()
        })?;
        Ok((0..probes.len()).map(|index| shares[index % threads][index / threads].clone()).collect())
    }

    /// Advances all searches together, always measuring the cell that the most of them wait for.
    fn search(&self, probes: &[&Probe], grid: &Grid) -> Result<Vec<Support>> {
        let mut back_end = BackEnd::new();
        let mut measured: Vec<_> = probes.iter().map(|probe| self.cache.results(self.identity(probe))).collect();
        let mut supports = vec![Support::default(); probes.len()];
        let mut waiting = BTreeMap::<Cell, Vec<usize>>::new();
        let mut ready: Vec<usize> = (0..probes.len()).collect();
        loop {
            for index in ready {
                match search::support(grid, &measured[index]) {
                    Ok(support) => supports[index] = support,
                    Err(Unmeasured(cell)) => waiting.entry(cell).or_default().push(index),
                }
            }
            let Some((&cell, _)) = waiting.iter().max_by_key(|(_, batch)| batch.len()) else { return Ok(supports) };
            ready = waiting.remove(&cell).unwrap_or_default();
            let batch: Vec<&Probe> = ready.iter().map(|&index| probes[index]).collect();
            let results = self.measure(&mut back_end, &batch, cell)?;
            for (&index, &works) in ready.iter().zip(&results) {
                measured[index].insert(cell, works);
            }
            self.cache.record(cell, batch.iter().map(|probe| self.identity(probe)).zip(results))?;
        }
    }

    fn identity(&self, probe: &Probe) -> u64 {
        let llvm = matches!(probe.source, Source::Ir(_)).then_some(&self.llvm.version);
        Cache::identity((llvm, &self.assemblers.versions, &probe.source, &probe.checks))
    }

    /// Whether each probe works in `cell`.
    pub fn measure(&self, back_end: &mut BackEnd, probes: &[&Probe], cell: Cell) -> Result<Vec<bool>> {
        let mut works = vec![false; probes.len()];
        let mut batches = BTreeMap::<_, Vec<_>>::new();
        for (index, probe) in probes.iter().enumerate() {
            let own_names = |ptx: &str| (index, ptx.replace("probe", &format!("probe{index}")));
            let ir = match &probe.source {
                Source::Ir(ir) => ir,
                Source::Instruction(statement) => {
                    batches.entry((cell, Depth::CheckText)).or_default().push(own_names(&kernel_around(statement)));
                    continue;
                }
            };
            let Compiled::Ptx(ptx) = back_end.compile(ir, cell.for_llvm())? else { continue };
            let body = body_of(&ptx);
            if !probe.checks.signs.iter().all(|sign| sign.shows_in(body)) {
                continue;
            }
            let judged_as = if probe.checks.judges_first_generation { cell } else { cell.for_llvm() };
            if body.contains(".extern") {
                // ptxas names no line for an unresolved symbol, which would make it search the batch.
                works[index] = self.assemblers.accepts(judged_as, &[body], Depth::GenerateCode)?[0];
            } else {
                batches.entry((judged_as, Depth::GenerateCode)).or_default().push(own_names(body));
            }
        }
        for ((cell, depth), pieces) in batches {
            let bodies: Vec<&str> = pieces.iter().map(|(_, body)| body.as_str()).collect();
            for ((index, _), accepted) in pieces.iter().zip(self.assemblers.accepts(cell, &bodies, depth)?) {
                works[*index] = accepted;
            }
        }
        Ok(works)
    }
}
