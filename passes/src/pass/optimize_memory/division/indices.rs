//! An index is nearly always small and not negative, whatever its type. A run of divisions is done as if its operands
//! were, and one test afterwards has it done again if they were not.

use super::{LONGEST_SEARCH, is_division, remainders_from, taken_from};
use crate::analysis::lanes::{Lanes, special_register};
use crate::llvm::{Analyses, Builder, Expr, Form, Inst, Opcode, Value};
use std::collections::{HashMap, HashSet};

/// A larger constant suggests a hash.
const LARGEST_CONSTANT: i64 = 1 << 24;

/// A guess: whether it is built up from thread numbers, loop counters and a kernel's arguments.
pub fn is_index<'a>(analyses: &'a Analyses<'a>, lanes: &Lanes<'a>, value: Value<'a>) -> bool {
    use Opcode::*;
    let is_counter = |phi: Inst| analyses.formula_of(*phi).is_some_and(|it| matches!(it.form(), Form::Affine { .. }));
    let starts_loop = |phi: Inst| analyses.loop_of(phi.block()).is_some_and(|it| it.header == phi.block());
    let (mut sources, mut done) = (vec![value], 0);
    while let Some(&source) = sources.get(done).filter(|_| done < LONGEST_SEARCH) {
        done += 1;
        let inputs = match source.as_inst().map(|inst| (inst, inst.opcode())) {
            None if source.as_int().is_some_and(|it| (0..LARGEST_CONSTANT).contains(&it)) => 0,
            None if source.parameter_of().is_some() && lanes.is_uniform(source) => 0,
            Some((inst, Call)) if special_register(inst).is_some() => 0,
            // Python corrects a quotient or a remainder by a choice that is 0 for small operands.
            Some((inst, Select)) if inst.operands().skip(1).any(|it| it.as_int() == Some(0)) => 0,
            Some((inst, SExt)) if inst.operand(0).ty().int_width() == Some(1) => 0,
            Some((_, Load)) if lanes.is_uniform(source) => 0,
            Some((inst, Phi)) if !starts_loop(inst) || is_counter(inst) => LONGEST_SEARCH,
            Some((_, Add | Or | Mul | Shl)) => 2,
            Some((_, And | LShr | AShr | UDiv | SDiv | URem | SRem | ZExt | SExt | Trunc | Freeze)) => 1,
            Some((inst, Sub)) if taken_from(inst).is_some() => 1,
            _ => return false,
        };
        for input in source.operands().take(inputs) {
            if !sources.contains(&input) {
                sources.push(input);
            }
        }
    }
    done == sources.len()
}

/// Some divisions of one type in one block, and the arithmetic between them that depends on them.
pub struct Run<'m>(Vec<Inst<'m>>);

impl<'m> Run<'m> {
    /// It takes in the `eligible` divisions that follow, until a result is used by something that cannot be done again.
    pub fn starting_at(first: Inst<'m>, eligible: &HashSet<Inst>) -> Self {
        let mut members = vec![first];
        for inst in std::iter::successors(first.next(), |it| it.next()).take(LONGEST_SEARCH) {
            let depends = inst.operands().filter_map(Value::as_inst).any(|it| members.contains(&it));
            // Stopping at any other division keeps runs from overlapping.
            let (matters, fits) = match is_division(inst) {
                true => (true, eligible.contains(&inst) && inst.ty() == first.ty()),
                false => (depends, inst.is_harmless()),
            };
            match (matters, fits) {
                (true, true) => members.push(inst),
                (true, false) => break,
                (false, _) => {}
            }
        }
        let is_result = |inst: Inst| eligible.contains(&inst) || taken_from(inst).is_some();
        members.truncate(1 + members.iter().rposition(|&it| is_result(it)).expect("the first is one"));
        Run(members)
    }

    /// Those by a constant are harmless, and count as arithmetic.
    pub fn divisions(&self) -> impl Iterator<Item = Inst<'m>> {
        self.0.iter().copied().filter(|&it| is_division(it))
    }

    /// After this the run's own divisions need only be right for small operands.
    pub fn redo_if_large(&self) {
        let builder = Builder::after(*self.0.last().expect("it has a division"));
        let results: Vec<_> = self.divisions().flat_map(|it| [vec![it], remainders_from(it)].concat()).collect();
        let mut tested: Vec<_> = self.divisions().flat_map(|it| it.operands()).collect();
        let mut seen: HashSet<_> = results.iter().map(|it| **it).collect();
        tested.retain(|&it| seen.insert(it));

        let users_outside = |inst: Inst<'m>| {
            Vec::from_iter(inst.users().into_iter().filter_map(Value::as_inst).filter(|it| !self.0.contains(it)))
        };
        let mut outputs: Vec<_> = self.0.iter().map(|&inst| (inst, users_outside(inst))).collect();
        outputs.retain(|(_, users)| !users.is_empty());

        // A wrong result may have made a later operand poison.
        let bits =
            tested.into_iter().map(|it| builder.expr(it).frozen()).reduce(|a, b| a | b).expect("it has operands");
        let again = || {
            let mut copies = HashMap::new();
            for &inst in &self.0 {
                let copy = builder.copy_with(inst, |operand| copies.get(&operand).copied());
                copies.insert(*inst, *copy);
            }
            outputs.iter().map(|(inst, _)| builder.expr(copies[&**inst])).collect::<Vec<Expr>>()
        };
        let as_they_are = || outputs.iter().map(|(inst, _)| builder.expr(*inst)).collect();
        let joined = builder.rarely(bits.like(i64::from(i32::MAX)).ult(bits), again, as_they_are);
        for ((inst, users), result) in outputs.iter().zip(joined) {
            users.iter().for_each(|user| user.replace_operand(**inst, result));
        }
    }
}
