//! Computes both sides of a small divergent branch, and selects. A warp that parts runs both sides anyway, and pays about
//! five instructions to come together again.

use crate::analysis::cost;
use crate::analysis::lanes::Lanes;
use crate::job::Job;
use crate::llvm::{Block, Builder, Expr, Function, Inst, Opcode};
use std::collections::{HashMap, HashSet};

/// The work that a region may hold, its selects included: this much, and some more for each branch that it saves.
const ALLOWANCE: u32 = 8;
const FOR_EACH_BRANCH: u32 = 8;
const MOST: u32 = 48;
const MOST_IF_SKIPPED: u32 = 8;
const MOST_WAYS: usize = 5;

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
    regions.retain(|region| analyses.is_reachable(region.entry));
    // A uniform branch costs little, and skips its work for the whole warp.
    let is_uniform_choice =
        |block: &Block| block.terminator().choice_condition().is_some() && lanes.is_uniform(block.terminator());
    regions.retain(|region| !region.blocks.iter().chain([&region.entry]).any(is_uniform_choice));
    let inner: HashSet<_> = regions.iter().flat_map(|region| region.blocks.iter().copied()).collect();
    regions.retain(|region| !inner.contains(&region.entry));
    for region in &regions {
        super::TUNED.rewrote(job, region.entry.terminator(), || "a small divergent branch becomes selects".into());
        flatten(region);
    }
    if !regions.is_empty() {
        job.run_function_passes(&[function], "simplifycfg");
    }
}

fn region_from(entry: Block) -> Option<Region> {
    let mut frontier: Vec<_> = is_plain_choice(entry).then(|| entry.successors().collect())?;
    let (mut blocks, mut work, mut branches) = (Vec::new(), 0, frontier.len() as u32 - 1);
    while frontier.iter().any(|&other| other != frontier[0]) {
        let is_next = |block: &Block| {
            block.incoming().all(|from| from == entry || blocks.contains(&from)) && only_computes(*block, entry)
        };
        let block = frontier.iter().copied().find(is_next)?;
        frontier.retain(|&other| other != block);
        frontier.extend(block.successors());
        branches += block.successors().count() as u32 - 1;
        work += cost::of_all(block.instructions()) + block.phis().count() as u32;
        blocks.push(block);
        (work <= MOST).then_some(())?;
    }
    let exit = frontier[0];
    let inputs = |phi: Inst| blocks.iter().any(|&from| phi.phi_inputs().any(|it| it.1 == from));
    work += exit.phis().filter(|&phi| inputs(phi)).map(|phi| cost::words(phi.ty())).sum::<u32>();
    // Predicates are few, and ptxas already joins short conditions.
    let gives_data = exit.phis().any(inputs) && !exit.phis().any(|phi| inputs(phi) && phi.ty().int_width() == Some(1));
    // Work that a branch can skip altogether is often a rare correction, which whole warps pass by.
    let may_be_skipped = entry.successors().any(|next| next == exit);
    let allowed = if may_be_skipped { MOST_IF_SKIPPED } else { (ALLOWANCE + FOR_EACH_BRANCH * branches).min(MOST) };
    let pays = gives_data && work <= allowed;
    // A way back to a loop's header carries that loop's hints.
    let is_forward = exit != entry && blocks.iter().all(|block| !block.terminator().has_mark("llvm.loop"));
    (pays && is_forward && !entry.terminator().has_mark("llvm.loop")).then_some(Region { entry, blocks, exit })
}

/// A branch, or a `switch` with few cases, that goes to a different block each way. One with weights is one that somebody
/// knows to go one way.
fn is_plain_choice(block: Block) -> bool {
    let (last, ways) = (block.terminator(), block.successors().take(MOST_WAYS + 1).collect::<Vec<_>>());
    last.choice_condition().is_some()
        && (2..=MOST_WAYS).contains(&ways.len())
        && ways.iter().collect::<HashSet<_>>().len() == ways.len()
        && !last.has_mark("prof")
}

fn only_computes(block: Block, entry: Block) -> bool {
    let last = block.terminator();
    let is_fine =
        |inst: Inst| inst == last || inst.opcode() == Opcode::Phi || inst.is_harmless() && !inst.is_convergent();
    block != entry
        && (last.opcode() == Opcode::Br && last.as_fork().is_none() || is_plain_choice(block))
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
        let mut remaining = reached;
        for (condition, to) in ways_out(builder, block) {
            add(to, reached.select(condition, 0));
            remaining = remaining.select(!condition, 0);
        }
        let last = block.terminator();
        add(
            last.as_fork().map_or(block.successors().next().expect("it leads on"), |(_, [_, otherwise])| otherwise),
            remaining,
        );
    }
    let results: Vec<_> = exit.phis().map(|phi| (phi, merged(phi, &edges[exit]))).collect();
    results.into_iter().for_each(|(phi, result)| phi.set_input(result.value, *entry));
    builder.jump_instead(*exit);
}

/// The successors that a block takes on a condition, which is all but its default.
fn ways_out<'m>(builder: &'m Builder, block: Block<'m>) -> Vec<(Expr<'m>, Block<'m>)> {
    let last = block.terminator();
    match last.as_fork() {
        Some((condition, [then, _])) => vec![(builder.expr(condition), then)],
        None => last.cases().map(|(value, to)| (builder.expr(last.operand(0)).eq(builder.expr(value)), to)).collect(),
    }
}
