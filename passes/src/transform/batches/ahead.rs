//! Makes a batch's loads before its trips.

use crate::analysis::walks::Body;
use crate::llvm::{Block, Builder, Expr, Inst, Opcode, Value};
use crate::transform::copier::Trip;

/// Computes what each trip of a batch will, on demand and with no branch.
pub struct Ahead<'a, 'm> {
    body: &'a Body<'m>,
    builder: &'m Builder,
    values: Vec<Trip<'m>>,
    /// For each trip, the loads that have been made.
    pub loaded: Vec<Trip<'m>>,
}

impl<'a, 'm> Ahead<'a, 'm> {
    /// `first` has the header's phis as the batch begins, and `stand_ins` replace values that no trip changes.
    pub fn new(body: &'a Body<'m>, builder: &'m Builder, first: Trip<'m>, stand_ins: Trip<'m>, trips: u32) -> Self {
        let (mut values, loaded) = (vec![stand_ins; trips as usize], vec![Trip::new(); trips as usize]);
        values[0].extend(first);
        Ahead { body, builder, values, loaded }
    }

    /// Makes the load if the trip will.
    pub fn load(&mut self, load: Inst<'m>, trip: usize) {
        let (builder, pointer) = (self.builder, self.value(load.operand(0), trip));
        let make = || [builder.expr(builder.copy_with(load, |_| Some(pointer.value)))];
        // ptxas would keep an undefined register alive all through the loop.
        let [value] = match self.runs(load.block(), trip) {
            Some(condition) => builder.branch(condition, make, || [builder.expr(load.ty().zero())]),
            None => make(),
        };
        self.loaded[trip].insert(*load, value.value);
    }

    fn value(&mut self, value: Value<'m>, trip: usize) -> Expr<'m> {
        let (body, builder) = (self.body, self.builder);
        if let Some(&known) = self.values[trip].get(&value).or(self.loaded[trip].get(&value)) {
            return builder.expr(known);
        }
        let Some(inst) = body.definition(value) else { return builder.expr(value) };
        let result = if body.carries(inst) {
            self.value(inst.input_from(body.latch), trip - 1)
        } else if inst.opcode() == Opcode::Phi {
            let mut inputs = inst.phi_inputs();
            let first = self.value(inputs.next().expect("a block that runs has a way in").0, trip);
            inputs.fold(first, |otherwise, (input, from)| {
                self.leads(from, inst.block(), trip).select(self.value(input, trip), otherwise)
            })
        } else {
            let operands: Trip = inst.operands().map(|operand| (operand, self.value(operand, trip).value)).collect();
            let copy = builder.copy_with(inst, |operand| operands.get(&operand).copied());
            if !body.always_runs(inst.block()) {
                copy.drop_promises();
            }
            builder.expr(copy)
        };
        self.values[trip].insert(value, result.value);
        result
    }

    /// `None` if every trip runs the block.
    fn runs(&mut self, block: Block<'m>, trip: usize) -> Option<Expr<'m>> {
        if self.body.always_runs(block) {
            return None;
        }
        // The answer is kept under the block's terminator, which is no value.
        let key = *block.terminator();
        if !self.values[trip].contains_key(&key) {
            let ways = block.predecessors().into_iter().map(|from| self.leads(from, block, trip));
            let any = ways.reduce(|one, other| one | other).expect("a block that runs has a way in");
            self.values[trip].insert(key, any.value);
        }
        Some(self.builder.expr(self.values[trip][&key]))
    }

    /// Whether the trip goes from one block straight to the other.
    fn leads(&mut self, from: Block<'m>, to: Block<'m>, trip: usize) -> Expr<'m> {
        let is_chosen = match from.terminator().as_fork() {
            Some((condition, [then, otherwise])) if then != otherwise => {
                let condition = self.value(condition, trip);
                if then == to { condition } else { !condition }
            }
            _ => self.builder.bool(true),
        };
        // The condition of a block that does not run may be poison.
        self.runs(from, trip).map_or(is_chosen, |runs| runs.select(is_chosen, 0))
    }
}
