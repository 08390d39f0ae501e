//! Integer `/` and `%` by a value that a loop does not change, or that all threads share.
//!
//! ptxas corrects its estimate twice and tests for zero, and 64 bits cost a branch and perhaps a call each time. Here a
//! divisor gets one reciprocal, outside every loop that it can leave, and a division is two products and one correction.

mod indices;
mod reciprocal;
mod zero_tests;

pub use zero_tests::run as drop_tests_for_zero;

use super::OPTIMIZED;
use crate::analysis::lanes::{LaneStride, Lanes};
use crate::job::Job;
use crate::job::registers::{NO_ROOM, has_room};
use crate::llvm::{Analyses, Block, Builder, Function, Inst, Loop, Opcode, Signedness, Value};
use indices::{Run, is_index};
use reciprocal::{Operands, Reciprocal};
use std::collections::{HashMap, HashSet};
use std::iter::successors;

/// A shorter run of 32-bit divisions saves less than its test costs.
const SHORTEST_NARROW_RUN: usize = 3;
/// A shorter loop does not repay a reciprocal of 64 bits.
const FEWEST_WIDE_TRIPS: u32 = 8;
/// How many values, instructions or blocks any search looks at.
const LONGEST_SEARCH: usize = 64;

#[derive(Default)]
struct Plan<'m> {
    runs: Vec<Run<'m>>,
    divisions: Vec<(Inst<'m>, Operands)>,
    missed: Vec<Inst<'m>>,
}

pub fn run(job: &mut Job) {
    for function in OPTIMIZED.candidates(job).into_iter().filter(|it| !it.has_attribute("optsize")) {
        let Plan { runs, divisions, missed } = plan(job, function);
        let mut miss = |at, reason: &str| job.missed(at, || format!("a division gets no reciprocal: {reason}"));
        missed
            .into_iter()
            .for_each(|at| miss(at, "one for 64 bits pays only in a long loop; 32-bit operands would get one"));
        if !has_room(function) {
            divisions.into_iter().for_each(|(at, _)| miss(at, NO_ROOM));
        } else if !divisions.is_empty() {
            runs.iter().for_each(Run::redo_if_large);
            rewrite(job, function, &divisions);
        }
    }
}

fn plan<'m>(job: &Job<'m>, function: Function<'m>) -> Plan<'m> {
    let (mut plan, mut all) = (Plan::default(), Vec::from_iter(function.instructions().filter(|&it| is_division(it))));
    if all.is_empty() {
        return plan;
    }
    let analyses = job.analyses(function);
    let lanes = Lanes::of(&analyses);
    let is_repeated = |division| loops_left(&analyses, division).next().is_some();
    all.retain(|&it| analyses.is_reachable(it.block()) && (is_repeated(it) || lanes.is_uniform(divisor(it))));
    if all.len() == 1 && !is_repeated(all[0]) {
        return plan;
    }
    let mut shares = HashMap::<_, u32>::new();
    all.iter().for_each(|&it| *shares.entry(divisor(it)).or_default() += 1);
    let may_guess = |&it: &Inst<'m>| (is_wide(it) || !is_repeated(it)) && is_index(&analyses, &lanes, it.operand(0));
    let mut eligible: HashSet<_> = all.iter().copied().filter(may_guess).collect();
    let reciprocal = |it: Inst<'m>| (divisor(it), sign(it), loops_left(&analyses, it).last().map(|it| it.1));
    let repays = |&it: &Inst<'m>| is_wide(it) && !eligible.contains(&it) && runs_often(&analyses, &lanes, it);
    let repaid: HashSet<_> = all.iter().copied().filter(repays).map(reciprocal).collect();
    let mut in_runs = HashSet::new();
    for division in all {
        if eligible.contains(&division) {
            let run = Run::starting_at(division, &eligible);
            if is_wide(division) || run.divisions().count() >= SHORTEST_NARROW_RUN {
                run.divisions().for_each(|it| _ = (eligible.remove(&it), in_runs.insert(it)));
                plan.runs.push(run);
            }
        }
        let pays = match is_wide(division) {
            true => repaid.contains(&reciprocal(division)),
            false => sign(division).is_signed() || is_repeated(division) || shares[&divisor(division)] > 1,
        };
        if in_runs.contains(&division) {
            plan.divisions.push((division, Operands::Small));
        } else if pays {
            plan.divisions.push((division, Operands::Any(sign(division))));
        } else if is_wide(division) {
            plan.missed.push(division);
        }
    }
    plan
}

fn rewrite<'m>(job: &mut Job<'m>, function: Function<'m>, divisions: &[(Inst<'m>, Operands)]) {
    let places = places_of_reciprocals(&job.analyses(function), divisions);
    let (mut reciprocals, mut results) = (HashMap::new(), Vec::new());
    for (&(division, operands), place) in divisions.iter().zip(places.iter()) {
        OPTIMIZED.rewrote(job, division, || match operands {
            Operands::Small => "an index is divided by a reciprocal, in 31 bits if it fits".into(),
            Operands::Any(_) => "an integer is divided by a reciprocal".into(),
        });
        let make = || Reciprocal::of(Builder::before(*place).expr(divisor(division)), operands);
        let reciprocal = reciprocals.entry((place, divisor(division), operands)).or_insert_with(make);
        let estimate = reciprocal.estimate(Builder::before(division).expr(division.operand(0)));
        // With a sign to restore, the product and the difference are as short.
        if is_wide(division) || operands != Operands::Any(Signedness::Signed) {
            results.extend(remainders_from(division).into_iter().map(|it| (it, estimate.remainder())));
        }
        let is_quotient = matches!(division.opcode(), Opcode::UDiv | Opcode::SDiv);
        results.push((division, if is_quotient { estimate.quotient() } else { estimate.remainder() }));
    }
    // Only now, since one result may be another's divisor.
    for (old, new) in results {
        let product = taken_from(old).and_then(|_| old.operand(1).as_inst());
        old.replace(new);
        product.into_iter().for_each(Inst::erase);
    }
}

/// For each division, the instruction that its reciprocal goes before.
fn places_of_reciprocals<'m>(analyses: &Analyses<'m>, divisions: &[(Inst<'m>, Operands)]) -> Vec<Inst<'m>> {
    let mut earlier = HashMap::<_, Vec<Inst>>::new();
    let place = |&(division, operands): &(Inst<'m>, Operands)| {
        let own = loops_left(analyses, division).last().map_or(division, |it| it.1);
        let serves = |other: &Inst| match other.block() == own.block() {
            true => is_division(*other),
            false => analyses.dominates(other.block(), own.block()),
        };
        let others = earlier.entry((divisor(division), operands)).or_default();
        others.iter().rev().take(LONGEST_SEARCH).copied().find(serves).unwrap_or_else(|| {
            others.push(own);
            own
        })
    };
    divisions.iter().map(place).collect()
}

/// The loops that do not change its divisor, from the inside out, each with a place ahead of it that has the divisor.
fn loops_left<'a, 'm>(analyses: &'a Analyses<'m>, division: Inst<'m>) -> impl Iterator<Item = (Loop<'a>, Inst<'m>)> {
    let loops = successors(analyses.loop_of(division.block()), |it| it.parent());
    loops.map_while(move |it| {
        let step_back = |block: &Block<'m>| block.incoming().find(|&from| !analyses.dominates(*block, from));
        let is_ahead = |block: &Block| {
            !it.contains(*block)
                && analyses.dominates(*block, it.header)
                && analyses.loop_of(*block).is_none_or(|outer| outer.contains(it.header))
        };
        let block = successors(Some(division.block()), step_back).take(LONGEST_SEARCH).find(is_ahead)?;
        let has_divisor = |source: Inst| source != block.terminator() && analyses.dominates(source.block(), block);
        divisor(division).as_inst().is_none_or(has_divisor).then(|| (it, block.terminator()))
    })
}

/// Whether a division is likely to run often enough to repay one more of 64 bits. A loop that the lanes share may not.
fn runs_often<'a>(analyses: &'a Analyses<'a>, lanes: &Lanes<'a>, division: Inst<'a>) -> bool {
    let is_long = |it: Loop<'a>| {
        it.most_trips().is_none_or(|trips| trips >= FEWEST_WIDE_TRIPS)
            && !it.header.phis().any(|phi| matches!(lanes.stride(*phi), LaneStride::Constant(step) if step != 0))
    };
    loops_left(analyses, division).any(|(it, _)| is_long(it))
        && analyses
            .loop_of(division.block())
            .and_then(Loop::latch)
            .is_some_and(|it| analyses.dominates(division.block(), it))
}

/// Whether it divides 32 or 64 bits by what is not a constant.
fn is_division(inst: Inst) -> bool {
    matches!(inst.opcode(), Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem)
        && matches!(inst.ty().int_width(), Some(32 | 64))
        && !divisor(inst).is_constant()
}

fn sign(division: Inst) -> Signedness {
    Signedness::signed_if(matches!(division.opcode(), Opcode::SDiv | Opcode::SRem))
}

fn is_wide(division: Inst) -> bool {
    division.ty().int_width() == Some(64)
}

/// LLVM freezes one that a quotient and a remainder share, beside them.
fn divisor(division: Inst) -> Value {
    let freeze = division.operand(1).as_inst().filter(|it| it.opcode() == Opcode::Freeze);
    freeze.map_or(division.operand(1), |it| it.operand(0))
}

/// The `n / d` of `n - n / d * d`, which is how LLVM writes a remainder whose quotient it has.
fn taken_from(difference: Inst) -> Option<Inst> {
    let product = (difference.opcode() == Opcode::Sub).then(|| difference.operand(1).as_inst())??;
    let quotient = (product.opcode() == Opcode::Mul).then(|| product.operand(0).as_inst())??;
    let is_match = matches!(quotient.opcode(), Opcode::UDiv | Opcode::SDiv)
        && quotient.operands().eq([difference.operand(0), product.operand(1)]);
    (is_match && product.only_user().is_some()).then_some(quotient)
}

fn remainders_from(quotient: Inst) -> Vec<Inst> {
    let differences = quotient.users().into_iter().filter_map(|product| product.only_user()?.as_inst());
    differences.filter(|&it| taken_from(it) == Some(quotient)).collect()
}
