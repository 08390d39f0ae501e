//! Gives a small loop a copy for each value of a test that it does not change. LLVM never does on a GPU, where threads that
//! disagreed would run both copies; here the test is known to be uniform.

use crate::analysis::cost;
use crate::analysis::lanes::Lanes;
use crate::analysis::loops;
use crate::job::Job;
use crate::llvm::{Block, Builder, CLOSE_LOOPS, Function, Inst, Loop, Opcode, TypeKind, Value};
use std::cell::LazyCell;
use std::collections::HashMap;

const LARGEST_BODY: u32 = 80;
/// A copy must save at least one part in this many of the body.
const LEAST_SHARE: u32 = 12;
/// What a branch costs in each trip, beyond keeping the loop from being unrolled.
const BRANCH: u32 = 6;
/// Each round may double the copies.
const ROUNDS: usize = 2;

struct Plan<'m> {
    preheader: Block<'m>,
    blocks: Vec<Block<'m>>,
    exits: Vec<Block<'m>>,
    test: Value<'m>,
}

pub fn run(job: &mut Job, function: Function) {
    for _ in 0..ROUNDS {
        let analyses = job.analyses(function);
        let lanes = LazyCell::new(|| Lanes::of(&analyses));
        let mut plans = Vec::new();
        for it in analyses.loops().filter(|&it| loops::is_ours_to_unroll(it)) {
            let Some((test, preheader)) = best_test(it, |test| lanes.is_uniform(test)).zip(it.preheader()) else {
                continue;
            };
            super::TUNED.rewrote(job, it.place(), || "the loop gets a copy for each value of a uniform test".into());
            plans.push(Plan { preheader, blocks: it.blocks(), exits: it.exits(), test });
        }
        if plans.is_empty() {
            return;
        }
        plans.iter().for_each(copy);
        job.run_function_passes(&[function], &format!("instsimplify,simplifycfg,adce,{}", CLOSE_LOOPS));
    }
}

fn best_test<'a>(it: Loop<'a>, is_uniform: impl Fn(Value<'a>) -> bool) -> Option<Value<'a>> {
    let size = Some(cost::of_all(it.instructions())).filter(|&size| size <= LARGEST_BODY)?;
    let mut savings = Vec::<(Value, u32)>::new();
    for inst in it.instructions() {
        let is_fixed = |test: &Value| test.ty().kind() == TypeKind::Int(1) && !test.is_constant() && !it.defines(*test);
        let Some(test) = inst.choice_condition().filter(is_fixed) else { continue };
        let saved = if inst.opcode() == Opcode::Select { 2 * cost::of(inst) } else { BRANCH };
        match savings.iter_mut().find(|known| known.0 == test) {
            Some(known) => known.1 += saved,
            None => savings.push((test, saved)),
        }
    }
    savings.retain(|&(test, saved)| saved > 2 && saved * LEAST_SHARE >= size && is_uniform(test));
    savings.into_iter().max_by_key(|&(_, saved)| saved).map(|(test, _)| test)
}

fn copy<'m>(Plan { preheader, blocks, exits, test }: &Plan<'m>) {
    let copies = Block::copy_all(blocks);
    let instructions = |blocks: &[Block<'m>]| blocks.iter().flat_map(|block| block.instructions()).collect::<Vec<_>>();
    let (originals, copied) = (instructions(blocks), instructions(&copies));
    let values: HashMap<_, _> = originals.iter().zip(&copied).map(|(&from, &to)| (*from, *to)).collect();
    for phi in exits.iter().flat_map(|exit| exit.phis()) {
        for (value, from) in phi.phi_inputs().collect::<Vec<_>>() {
            let at = blocks.iter().position(|&block| block == from).expect("only the loop leads to its exits");
            phi.add_input(values.get(&value).copied().unwrap_or(value), copies[at]);
        }
    }
    let builder = Builder::before(preheader.terminator());
    for (all, answer) in [(copied, true), (originals, false)] {
        all.into_iter().for_each(|inst: Inst| inst.replace_operand(*test, builder.bool(answer)));
    }
    // The loop may never have come to the test.
    builder.divert_if(builder.expr(*test).frozen(), copies[0]);
}
