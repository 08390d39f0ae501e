//! Computes both sides of a small divergent branch, and selects. A warp that parts runs both sides anyway, and pays about
//! five instructions to come together again.

use crate::analysis::cost;
use crate::analysis::lanes::Lanes;
use crate::job::Job;
use crate::llvm::{Block, Builder, Expr, Function, Inst, Opcode, Value};
use std::collections::{HashMap, HashSet};

/// The work that a region may hold, its selects included: this much, and some more for each branch that it saves.
const ALLOWANCE: u32 = 8;
const FOR_EACH_BRANCH: u32 = 8;
const MOST: u32 = 48;

/// Blocks that only compute, between a branch and the block where its paths meet.
struct Region<'m> {
    entry: Block<'m>,
    /// Each comes after those that lead to it.
    blocks: Vec<Block<'m>>,
    exit: Block<'m>,
}

pub fn run(job: &mut Job, function: Function) {
    let mut regions: Vec<_> = function.blocks().filter_map(region_from).collect();
    if regions.is_empty() {
        return;
    }
    let analyses = job.analyses(function);
    let lanes = Lanes::of(&analyses);
    regions.retain(|region| !lanes.is_uniform(region.entry.terminator()));
    let inner: HashSet<_> = regions.iter().flat_map(|region| region.blocks.iter().copied()).collect();
    regions.retain(|region| !inner.contains(&region.entry));
    for region in &regions {
        super::rewrote(job, region.entry.terminator(), || "a small divergent branch becomes selects".into());
        flatten(region);
    }
    if !regions.is_empty() {
        job.run_function_passes(&[function], "simplifycfg");
    }
}

fn region_from(entry: Block) -> Option<Region> {
    let (_, mut frontier) = plain_fork(entry).map(|(condition, next)| (condition, next.to_vec()))?;
    let (mut blocks, mut work, mut branches) = (Vec::new(), 0, 1);
    while frontier.iter().any(|&other| other != frontier[0]) {
        let is_next = |block: &Block| {
            block.predecessors().iter().all(|from| *from == entry || blocks.contains(from))
                && only_computes(*block, entry)
        };
        let block = frontier.iter().copied().find(is_next)?;
        frontier.retain(|&other| other != block);
        frontier.extend(block.successors());
        branches += u32::from(block.terminator().as_fork().is_some());
        work += cost::of_all(block.instructions()) + block.phis().count() as u32;
        blocks.push(block);
        (work <= MOST).then_some(())?;
    }
    let exit = frontier[0];
    let inputs = |phi: Inst| blocks.iter().any(|&from| phi.phi_inputs().any(|it| it.1 == from));
    work += exit.phis().filter(|&phi| inputs(phi)).count() as u32;
    let pays = !blocks.is_empty() && work <= (ALLOWANCE + FOR_EACH_BRANCH * branches).min(MOST);
    // A way back to a loop's header carries that loop's hints.
    let is_forward = exit != entry && blocks.iter().all(|block| !block.terminator().has_mark("llvm.loop"));
    (pays && is_forward && !entry.terminator().has_mark("llvm.loop")).then_some(Region { entry, blocks, exit })
}

/// A branch with weights is one that somebody knows to go one way.
fn plain_fork(block: Block) -> Option<(Value, [Block; 2])> {
    block.terminator().as_fork().filter(|(_, [one, other])| one != other && !block.terminator().has_mark("prof"))
}

fn only_computes(block: Block, entry: Block) -> bool {
    let last = block.terminator();
    let is_fine =
        |inst: Inst| inst == last || inst.opcode() == Opcode::Phi || inst.is_harmless() && !inst.is_convergent();
    block != entry
        && last.opcode() == Opcode::Br
        && (last.as_fork().is_none() || plain_fork(block).is_some())
        && block.address().is_none()
        && block.instructions().enumerate().all(|(at, inst)| at < 8 * MOST as usize && is_fine(inst))
}

fn flatten<'m>(Region { entry, blocks, exit }: &Region<'m>) {
    let (branch, builder) = (entry.terminator(), Builder::before(entry.terminator()));
    // For each block, the edges into it from the region, and when each is taken. A condition may be poison where its block
    // is not reached, which a select, unlike `and`, leaves unseen.
    let mut edges = HashMap::<Block, Vec<(Block, Expr)>>::new();
    let merged = |phi: Inst<'m>, edges: &[(Block, Expr<'m>)]| {
        let mut inputs = edges.iter().map(|&(from, taken)| (taken, builder.expr(phi.input_from(from))));
        let (_, first) = inputs.next().expect("an edge leads here");
        inputs.fold(first, |otherwise, (taken, value)| taken.select(value, otherwise))
    };
    for &block in [entry].into_iter().chain(blocks) {
        let mut reached = builder.bool(true);
        if block != *entry {
            let incoming = &edges[&block];
            reached = incoming.iter().map(|it| it.1).reduce(|any, taken| any | taken).expect("an edge leads here");
            block.phis().for_each(|phi| phi.replace(merged(phi, incoming)));
            block
                .instructions()
                .filter(|&inst| inst != block.terminator())
                .for_each(|inst| inst.speculate_before(branch));
        }
        let mut add = |to, taken| edges.entry(to).or_default().push((block, taken));
        match block.terminator().as_fork().map(|(condition, next)| (builder.expr(condition), next)) {
            Some((condition, [then, otherwise])) => {
                add(then, reached.select(condition, 0));
                add(otherwise, reached.select(!condition, 0));
            }
            None => block.successors().for_each(|next| add(next, reached)),
        }
    }
    let results: Vec<_> = exit.phis().map(|phi| (phi, merged(phi, &edges[exit]))).collect();
    results.into_iter().for_each(|(phi, result)| phi.set_input(result.value, *entry));
    builder.jump_instead(*exit);
}
