//! Runs a loop's first trips in faster loops, and leaves the rest to the original.

use crate::analysis::walks::Body;
use crate::llvm::{Block, Builder, Expr, Inst, Value};
use std::collections::HashMap;

/// What each value of the body is in some trip.
pub type Trip<'m> = HashMap<Value<'m>, Value<'m>>;

/// Copies the trips of a loop whose values are used outside only by the phis of its exits.
///
/// The state between trips is the header's phis, then what is needed of the trip before: the values that the exit takes, and
/// the latch's condition.
pub struct Copier<'a, 'm> {
    body: &'a Body<'m>,
    carried: Vec<Inst<'m>>,
    outputs: Vec<Value<'m>>,
    /// Each input that an exit's `phi` takes from a block other than the latch.
    early_outputs: Vec<(Inst<'m>, Value<'m>, Block<'m>)>,
    /// It stands at the end of the preheader.
    pub builder: &'m Builder,
}

impl<'a, 'm> Copier<'a, 'm> {
    pub fn new(body: &'a Body<'m>) -> Self {
        let needed = body.exit.phis().map(|phi| phi.input_from(body.latch));
        let mut outputs: Vec<_> = needed.filter(|&value| body.definition(value).is_some()).collect();
        outputs.extend(body.latch.terminator().choice_condition());
        let mut early_outputs = Vec::new();
        for &from in body.blocks.iter().filter(|&&block| block != body.latch) {
            let exits = from.successors().filter(|next| !body.blocks.contains(next));
            early_outputs.extend(exits.flat_map(Block::phis).map(|phi| (phi, phi.input_from(from), from)));
        }
        let builder = Builder::before(body.entry().terminator());
        Copier { body, carried: body.header.phis().collect(), outputs, early_outputs, builder }
    }

    /// The value of the latch's condition that leads to another trip.
    fn going_on(&self) -> Expr<'m> {
        self.builder.bool(self.body.latch.successors().next() == Some(self.body.header))
    }

    pub fn first_state(&self) -> Vec<Expr<'m>> {
        let unset = self.outputs[..self.outputs.len() - 1].iter().map(|output| output.ty().poison());
        let values = self.carried.iter().map(|&phi| self.body.first_value(phi)).chain(unset);
        values.map(|value| self.builder.expr(value)).chain([self.going_on()]).collect()
    }

    /// The phis at the start of the trip that follows this state.
    pub fn begin_trip(&self, state: &[Expr<'m>]) -> Trip<'m> {
        self.carried.iter().zip(state).map(|(&phi, value)| (*phi, value.value)).collect()
    }

    /// Inserts a trip, which goes on at its latch whatever the condition there. The `known` values, inside or outside, are replaced.
    pub fn run_trip(&self, state: &[Expr<'m>], known: Trip<'m>) -> Trip<'m> {
        let (body, (before, after)) = (self.body, self.builder.split());
        let copies = Block::copy_all(&body.blocks);
        copies.iter().fold(before, |last, &copy| {
            copy.move_after(last);
            copy
        });
        let copy_of = |block| copies[body.blocks.iter().position(|&it| it == block).expect("it is inside")];
        let copied = copies.iter().flat_map(|copy| copy.instructions());
        let mut trip: Trip = body.instructions().zip(copied).map(|(from, to)| (*from, *to)).collect();
        for copy in copies.iter().flat_map(|copy| copy.instructions()) {
            let replaced = copy.operands().zip(0..).filter_map(|(operand, at)| Some((at, *known.get(&operand)?)));
            replaced.collect::<Vec<_>>().into_iter().for_each(|(at, value)| copy.set_operand(at, value));
        }
        // In the body's order, since the order of uses shows in the output.
        let first = self.begin_trip(state);
        for original in body.instructions() {
            if let Some(&value) = first.get(&*original).or(known.get(&*original)) {
                trip.insert(*original, value).and_then(Value::as_inst).expect("it was copied").replace(value);
            }
        }
        Builder::before(before.terminator()).jump_instead(copies[0]);
        Builder::before(copy_of(body.latch).terminator()).jump_instead(after);
        for &(phi, value, from) in &self.early_outputs {
            phi.add_input(self.in_trip(&trip, value).value, copy_of(from));
        }
        trip
    }

    pub fn in_trip(&self, trip: &Trip<'m>, value: Value<'m>) -> Expr<'m> {
        self.builder.expr(trip.get(&value).copied().unwrap_or(value))
    }

    pub fn state_after(&self, trip: &Trip<'m>) -> Vec<Expr<'m>> {
        let values = self.carried.iter().map(|phi| phi.input_from(self.body.latch)).chain(self.outputs.iter().copied());
        values.map(|value| self.in_trip(trip, value)).collect()
    }

    /// Goes to the exit if the last trip was the loop's last, and else on with the original loop.
    pub fn resume(self, state: &[Expr<'m>]) {
        let outputs = &state[self.carried.len()..][..self.outputs.len()];
        let last = |value| self.outputs.iter().position(|&it| it == value).map_or(value, |at| outputs[at].value);
        let entry = self.builder.divert_if(outputs[outputs.len() - 1].ne(self.going_on()), self.body.exit);
        self.body.exit.phis().for_each(|phi| phi.add_input(last(phi.input_from(self.body.latch)), entry));
        self.carried.iter().zip(state).for_each(|(phi, value)| phi.set_input(value.value, entry));
    }
}
