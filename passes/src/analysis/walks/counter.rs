//! The test that ends a loop, where it compares a line with a fixed bound.

use super::body::Body;
use super::lines::{Line, Step};
use crate::llvm::IntPredicate::{self, *};
use crate::llvm::Value;

/// The loop goes on while `line predicate bound` holds.
#[derive(Clone)]
pub struct Counter<'m> {
    pub line: Line<'m>,
    /// Not `EQ`, and `NE` only if the step is a constant.
    pub predicate: IntPredicate,
    pub bound: Value<'m>,
}

impl<'m> Counter<'m> {
    pub fn of(body: &Body<'m>) -> Option<Self> {
        let (condition, [then, _]) = body.latch.terminator().as_fork()?;
        let test = body.definition(condition)?;
        let (mut predicate, mut sides) = (test.int_predicate()?, [0, 1].map(|at| test.operand(at)));
        if then != body.header {
            predicate = negated(predicate);
        }
        if body.definition(sides[0]).is_none() {
            sides.reverse();
            predicate = mirrored(predicate);
        }
        let line = Line::of(body, sides[0]).filter(|_| body.definition(sides[1]).is_none())?;
        let is_countable = match (predicate, line.step) {
            (EQ, _) | (NE, Step::Variable) | (_, Step::Constant(0)) => false,
            _ => test.function().module().bits_of(sides[0].ty()) >= 8,
        };
        is_countable.then_some(Counter { line, predicate, bound: sides[1] })
    }

    /// Whether the line has to rise to meet its bound.
    pub fn rises(&self) -> bool {
        match (self.predicate, self.line.step) {
            (NE, Step::Constant(step)) => step > 0,
            (predicate, _) => matches!(predicate, SLT | SLE | ULT | ULE),
        }
    }

    /// A predicate that holds until the line reaches its bound, and not after.
    pub fn short_of_bound(&self) -> IntPredicate {
        match self.predicate {
            NE if self.rises() => SLT,
            NE => SGT,
            other => other,
        }
    }

    /// Whether the loop goes on at the bound itself.
    pub fn is_inclusive(&self) -> bool {
        matches!(self.predicate, SLE | ULE | SGE | UGE)
    }
}

fn negated(predicate: IntPredicate) -> IntPredicate {
    other_of(predicate, [(EQ, NE), (SLT, SGE), (SLE, SGT), (ULT, UGE), (ULE, UGT)])
}

fn mirrored(predicate: IntPredicate) -> IntPredicate {
    other_of(predicate, [(SLT, SGT), (SLE, SGE), (ULT, UGT), (ULE, UGE)])
}

fn other_of<const N: usize>(predicate: IntPredicate, pairs: [(IntPredicate, IntPredicate); N]) -> IntPredicate {
    let both_ways = pairs.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.into_iter().find(|pair| pair.0 == predicate).map_or(predicate, |pair| pair.1)
}
