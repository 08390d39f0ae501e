//! Runs a loop's first trips in a faster loop, and leaves the rest to the original.

use crate::llvm::{Block, Builder, Expr, Inst, Opcode, Value};
use std::collections::HashMap;

/// What each value of the body is in some trip.
pub type Trip<'m> = HashMap<Value<'m>, Value<'m>>;

/// A loop of one block, whose values are used outside only by the phis of its exit.
///
/// Its state between trips is its phis, then what is needed of the trip before.
pub struct SimpleLoop<'m> {
    pub body: Block<'m>,
    exit: Block<'m>,
    phis: Vec<Inst<'m>>,
    outputs: Vec<Value<'m>>,
    /// It stands at the end of the preheader.
    pub builder: &'m Builder,
}

impl<'m> SimpleLoop<'m> {
    /// `also_needed` are values whose last copies the caller will ask for.
    pub fn new(preheader: Block<'m>, body: Block<'m>, exit: Block<'m>, also_needed: &[Value<'m>]) -> Self {
        let needed = exit.phis().map(|phi| phi.input_from(body)).chain(also_needed.iter().copied());
        let outputs = needed.filter(|value| value.as_inst().is_some_and(|inst| inst.block() == body)).collect();
        SimpleLoop {
            body,
            exit,
            phis: body.phis().collect(),
            outputs,
            builder: Builder::before(preheader.terminator()),
        }
    }

    pub fn first_state(&self) -> Vec<Expr<'m>> {
        let from_outside =
            |phi: &Inst<'m>| phi.phi_inputs().find(|it| it.1 != self.body).expect("it has a preheader").0;
        let values = self.phis.iter().map(from_outside).chain(self.outputs.iter().map(|output| output.ty().poison()));
        values.map(|value| self.builder.expr(value)).collect()
    }

    /// The phis at the start of the trip that follows this state.
    pub fn begin_trip(&self, state: &[Expr<'m>]) -> Trip<'m> {
        self.phis.iter().zip(state).map(|(&phi, value)| (*phi, value.value)).collect()
    }

    /// The instructions that a trip runs.
    pub fn work(&self) -> impl Iterator<Item = Inst<'m>> + use<'m> {
        self.body.instructions().filter(|inst| !matches!(inst.opcode(), Opcode::Phi | Opcode::Br))
    }

    /// Copies one of them into a trip.
    pub fn copy(&self, inst: Inst<'m>, trip: &mut Trip<'m>) -> Inst<'m> {
        let copy = self.builder.copy_with(inst, |operand| trip.get(&operand).copied());
        trip.insert(*inst, *copy);
        copy
    }

    pub fn in_trip(&self, trip: &Trip<'m>, value: Value<'m>) -> Expr<'m> {
        self.builder.expr(trip.get(&value).copied().unwrap_or(value))
    }

    pub fn state_after(&self, trip: &Trip<'m>) -> Vec<Expr<'m>> {
        let values = self.phis.iter().map(|phi| phi.input_from(self.body)).chain(self.outputs.iter().copied());
        values.map(|value| self.in_trip(trip, value)).collect()
    }

    /// What a needed value was in the trip before this state.
    pub fn last(&self, state: &[Expr<'m>], value: Value<'m>) -> Value<'m> {
        self.outputs.iter().position(|&it| it == value).map_or(value, |at| state[self.phis.len() + at].value)
    }

    /// Goes to the exit if `is_finished`, and else on with the original loop.
    pub fn resume(self, state: &[Expr<'m>], is_finished: Expr) {
        let entry = self.builder.divert_if(is_finished, self.exit);
        self.exit.phis().for_each(|phi| phi.add_input(self.last(state, phi.input_from(self.body)), entry));
        self.phis.iter().zip(state).for_each(|(phi, value)| phi.set_input(value.value, entry));
    }
}
