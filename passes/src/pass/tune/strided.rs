//! Unrolls `for (; i < n; i += step)` without counting its trips.
//!
//! ```text
//! while i < n - 3 * step: 4 trips
//! if any trip is left: the original loop, from there
//! ```
//!
//! A step that is negative or huge, or a subtraction that wraps, leaves all trips to the original.

use crate::analysis::cost;
use crate::analysis::walks::Body;
use crate::llvm::IntPredicate::*;
use crate::llvm::{Cast, Expr, Inst, Loop, Opcode, Signedness, Value};
use crate::transform::copier::{Copier, Trip};

/// A step with this many leading zeros can be taken `copies` times without overflow.
const SPARE_BITS: u32 = 5;

pub struct Plan<'m> {
    body: Body<'m>,
    counter: Inst<'m>,
    /// How the counter reaches the width of the bound.
    extension: Option<Cast>,
    step: Value<'m>,
    bound: Value<'m>,
    sign: Signedness,
}

impl<'m> Plan<'m> {
    pub fn of(it: Loop<'m>) -> Option<Self> {
        let (body, (condition, [then, otherwise])) = (it.header, it.header.terminator().as_fork()?);
        // A copy of a `noalias` scope would have to be a new scope.
        let is_plain = |inst: Inst| {
            inst.only_computes() || inst.accessed_pointer().is_some() || cost::is_note(inst) && !inst.may_write()
        };
        if then != body || otherwise == body || it.blocks().len() > 1 || !body.instructions().all(is_plain) {
            return None;
        }
        let test = condition.as_inst()?;
        let (predicate, [left, right]) = (test.int_predicate()?, [0, 1].map(|at| test.operand(at)));
        let (compared, bound) = match predicate {
            SLT | SLE | ULT | ULE => (left.as_inst()?, right),
            SGT | SGE | UGT | UGE => (right.as_inst()?, left),
            EQ | NE => return None,
        };
        let extension = Cast::of(compared.opcode()).filter(|cast| matches!(cast, Cast::SExt | Cast::ZExt));
        let next = if extension.is_some() { compared.operand(0).as_inst()? } else { compared };
        let counter = body.phis().find(|phi| phi.input_from(body) == *next).filter(|_| next.opcode() == Opcode::Add)?;
        let step = next.operand(1 - next.operands().position(|operand| operand == *counter)? as u32);
        let sign = Signedness::signed_if(matches!(predicate, SLT | SLE | SGT | SGE));
        let is_usual = |value: Value| !it.defines(value) && matches!(value.ty().int_width(), Some(32 | 64));
        let body = Body::of(it).filter(|_| is_usual(step) && is_usual(bound))?;
        Some(Plan { body, counter, extension, step, bound, sign })
    }

    pub fn unroll(&self, copies: u32) {
        assert!(copies <= 1 << (SPARE_BITS - 1));
        let copier = Copier::new(&self.body);
        let builder = copier.builder;
        let is_less = |one: Expr<'m>, other| one.icmp(if self.sign.is_signed() { SLT } else { ULT }, other);
        let [step, bound] = [self.step, self.bound].map(|value| builder.expr(value).frozen());
        let bits = builder.module().bits_of(step.ty());
        let limit = bound - step.convert_unsigned(bound.ty()) * i64::from(copies - 1);
        let mut may_run = step.ult(1 << (bits - SPARE_BITS)) & is_less(limit, bound);
        if self.extension.is_some() {
            // Short of the bound, the narrow counter cannot wrap.
            may_run = may_run & bound.ult(1 << (bits - 1));
        }
        // No counter is less than the least number.
        let limit = may_run
            .select(limit, if self.sign.is_signed() { -1 << (builder.module().bits_of(bound.ty()) - 1) } else { 0 });

        let has_room = |state: &[Expr<'m>]| {
            let counter = copier.in_trip(&copier.begin_trip(state), *self.counter);
            is_less(self.extension.map_or(counter, |cast| counter.cast(cast, bound.ty())), limit)
        };
        let run_trips = |state: &[Expr<'m>]| {
            (0..copies).fold(state.to_vec(), |state, _| copier.state_after(&copier.run_trip(&state, Trip::new())))
        };
        let state = builder.repeat_all_while(&copier.first_state(), has_room, run_trips);
        copier.resume(&state);
    }
}
