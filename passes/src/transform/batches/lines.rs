//! Computes lines at any trip, and counts a loop's trips, before the loop starts.

use crate::analysis::walks::{Body, Counter, Line, Step, Wrap};
use crate::llvm::{Builder, Cast, Expr, IntPredicate, Opcode, Value};
use crate::transform::copier::Trip;

/// The trips beyond this many are left to the original loop, so that counts fit in an `i32` with room to spare.
const MOST_TRIPS: i64 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Lines<'a, 'm> {
    pub body: &'a Body<'m>,
    pub builder: &'m Builder,
}

impl<'a, 'm> Lines<'a, 'm> {
    /// Builds at the end of the loop's preheader.
    pub fn before(body: &'a Body<'m>) -> Self {
        Lines { body, builder: Builder::before(body.entry().terminator()) }
    }

    /// A line's value, or a part's, in the trip of this number, which is an `i32`. The trip need never come.
    fn at(self, value: Value<'m>, trip: Expr<'m>) -> Expr<'m> {
        self.evaluate(value, trip, &mut Trip::new())
    }

    fn evaluate(self, value: Value<'m>, trip: Expr<'m>, known: &mut Trip<'m>) -> Expr<'m> {
        let Lines { body, builder } = self;
        let Some(inst) = body.definition(value) else { return builder.expr(value) };
        if let Some(&known) = known.get(&value) {
            return builder.expr(known);
        }
        let result = if body.carries(inst) {
            let (first, next) = (builder.expr(body.first_value(inst)), inst.input_from(body.latch));
            match (trip.value.as_int(), body.is_induction(inst)) {
                (Some(0), _) => first,
                (_, true) => {
                    let step = as_integer(self.at(next, builder.i32(0))) - as_integer(first);
                    let travel = step * trip.convert_unsigned(step.ty());
                    if first.ty() == travel.ty() { first + travel } else { first.offset(travel) }
                }
                _ => trip.eq(0).select(first, self.at(next, trip - 1)),
            }
        } else {
            let operands: Vec<_> = inst.operands().map(|operand| self.evaluate(operand, trip, known)).collect();
            if inst.opcode() == Opcode::Or {
                operands[0] + operands[1]
            } else {
                let copy = builder.copy_with(inst, |operand| known.get(&operand).copied());
                copy.drop_promises();
                builder.expr(copy)
            }
        };
        known.insert(value, result.value);
        result
    }

    /// It is frozen, since a loop may hold addresses that it never uses.
    pub fn start(self, value: Value<'m>) -> Expr<'m> {
        let start = self.at(value, self.builder.i32(0));
        if start.ty().address_space().is_some() { start } else { start.frozen() }
    }

    pub fn start_as_integer(self, value: Value<'m>) -> Expr<'m> {
        as_integer(self.start(value))
    }

    /// An integer as wide as the value.
    pub fn step(self, value: Value<'m>, step: Step) -> Expr<'m> {
        let at = |trip| as_integer(self.at(value, self.builder.i32(trip)));
        match step {
            Step::Constant(step) => {
                let module = self.builder.module();
                self.builder.expr(module.int(module.bits_of(value.ty())).int(step))
            }
            Step::Variable => (at(1) - at(0)).frozen(),
        }
    }

    /// The step of a pointer, as an `i64`.
    pub fn stride(self, line: &Line<'m>) -> Expr<'m> {
        self.step(line.value, line.step).convert_signed(self.builder.module().int(64))
    }

    /// The same, whatever the line says.
    pub fn measured_stride(self, pointer: Value<'m>) -> Expr<'m> {
        self.step(pointer, Step::Variable).convert_signed(self.builder.module().int(64))
    }

    /// Whether a line goes straight on at this place for so many trips.
    pub fn is_straight(self, wrap: Wrap<'m>, trips: Expr<'m>) -> Expr<'m> {
        let (builder, long) = (self.builder, self.builder.module().int(64));
        match wrap {
            Wrap::Widening(value, step) => {
                let at = |trip| self.at(value, trip).convert_signed(long);
                let first = at(builder.i32(0));
                let step = if let Step::Constant(step) = step { builder.i64(step) } else { at(builder.i32(1)) - first };
                at(trips - 1).eq(first + step * (trips - 1).convert_unsigned(long))
            }
            Wrap::Delay(value) => {
                let [first, second, third] = [0, 1, 2].map(|trip| as_integer(self.at(value, builder.i32(trip))));
                (second - first).eq(third - second)
            }
            Wrap::Sign(test, step) => {
                let index = test.operand(0);
                // With a shorter step the index cannot go all the way round.
                let is_slow = (self.step(index, step) + (1 << 32)).ult(1 << 33);
                // An unsigned test also turns at zero.
                let keeps_sign = match test.int_predicate() {
                    Some(IntPredicate::SLT | IntPredicate::SGT) => builder.bool(true),
                    _ => (self.start(index) ^ self.at(index, trips - 1)).sge(0),
                };
                is_slow & keeps_sign & self.start(*test).eq(self.at(*test, trips - 1))
            }
        }
    }
}

/// How far a counter has to go, from the end of the first trip.
pub struct Count<'m> {
    /// Whether there is a second trip, and the counter moves towards its bound.
    is_under_way: Expr<'m>,
    /// From where the counter is to the last value that lets the loop go on.
    distance: Expr<'m>,
    step: Expr<'m>,
}

impl<'m> Count<'m> {
    pub fn of(lines: Lines<'_, 'm>, counter: &Counter<'m>) -> Self {
        let (line, builder) = (&counter.line, lines.builder);
        let (first, bound) = (lines.start_as_integer(line.value), lines.start_as_integer(counter.bound));
        let step = lines.step(line.value, line.step);
        let (gap, step) = if counter.rises() { (bound - first, step) } else { (first - bound, -step) };
        // A counter that must meet its bound exactly cannot do so sooner than one that may pass it.
        let distance = if counter.is_inclusive() { gap } else { gap - 1 };
        let wide = builder.module().int(builder.module().bits_of(gap.ty()).max(32));
        Count {
            is_under_way: first.icmp(counter.predicate, bound) & step.sgt(0),
            distance: distance.convert_unsigned(wide),
            step: step.convert_unsigned(wide),
        }
    }

    /// Whether there are about so many trips, at least two. It takes no division, and is only a guide.
    pub fn reaches(&self, trips: u32) -> Expr<'m> {
        self.is_under_way & self.distance.icmp(IntPredicate::UGE, self.step * (i64::from(trips) - 2).max(0))
    }

    /// An `i32`: how many trips are sure to run if the counter does not bend. Only for where `reaches` holds.
    pub fn trips(&self) -> Expr<'m> {
        let word = self.step.builder.module().int(32);
        let quotient = match self.step.value.is_constant() || self.step.ty() == word {
            true => self.distance.udiv(self.step),
            false => short_quotient(self.distance, self.step),
        };
        quotient.umin(MOST_TRIPS - 2).convert(word) + 2
    }
}

/// A quotient that takes no division of 64 bits, which is a call. For a dividend of more than 31 bits it may fall short.
fn short_quotient<'b>(dividend: Expr<'b>, divisor: Expr<'b>) -> Expr<'b> {
    let (module, bits) = (dividend.builder.module(), dividend.builder.module().bits_of(dividend.ty()));
    let excess = i64::from(bits) - dividend.lshr(31).apply("llvm.ctlz", &[dividend.builder.bool(false)]);
    let rounded_up = (divisor - 1).lshr(excess).umin(i64::from(i32::MAX)) + 1;
    dividend.lshr(excess).convert(module.int(32)).udiv(rounded_up.convert(module.int(32)))
}

fn as_integer(value: Expr) -> Expr {
    let module = value.builder.module();
    value.cast(Cast::PtrToInt, module.int(module.bits_of(value.ty())))
}
