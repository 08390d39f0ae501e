//! Integers and pointers that change by the same step in every trip.

use super::body::Body;
use crate::analysis::address;
use crate::analysis::lanes::special_registers_behind;
use crate::llvm::{Inst, Opcode, Signedness, Value};

/// How many operations are looked through.
const BUDGET: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Constant(i64),
    /// Known only at run time.
    Variable,
}

/// A place at which a line may bend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrap<'m> {
    /// A narrow integer is widened here, and jumps if it has wrapped.
    Widening(Value<'m>, Step),
    /// A `phi` takes a line's value from the trip before, but may start off that line.
    Delay(Value<'m>),
    /// This test of an index that has this step may turn, and with it whether the index counts from the end of its array.
    Sign(Inst<'m>, Step),
}

/// A value that is `start + trip * step`, unless it bends at one of its `wraps`.
#[derive(Clone)]
pub struct Line<'m> {
    pub value: Value<'m>,
    /// For a pointer, it is in bytes.
    pub step: Step,
    pub wraps: Vec<Wrap<'m>>,
}

const STILL: Step = Step::Constant(0);

impl Step {
    fn plus(self, other: Step) -> Step {
        match (self, other) {
            (Step::Constant(one), Step::Constant(other)) => Step::Constant(one.wrapping_add(other)),
            _ => Step::Variable,
        }
    }

    /// A factor of `None` is known only at run time.
    fn times(self, factor: Option<i64>) -> Step {
        match (self, factor) {
            (STILL, _) => STILL,
            (Step::Constant(step), Some(factor)) => Step::Constant(step.wrapping_mul(factor)),
            _ => Step::Variable,
        }
    }

    /// As a signed number of so many bits.
    fn narrowed(self, bits: u32) -> Step {
        let Step::Constant(step) = self else { return self };
        Step::Constant(step << (64 - bits) >> (64 - bits))
    }
}

impl<'m> Line<'m> {
    pub fn of(body: &Body<'m>, value: Value<'m>) -> Option<Self> {
        let mut search = Search { body, wraps: Vec::new(), budget: BUDGET };
        let step = search.step(value)?;
        Some(Line { value, step, wraps: search.wraps })
    }

    /// The tests for negative indices, which have one outcome in all trips unless it bends.
    pub fn sign_tests(&self) -> impl Iterator<Item = Inst<'m>> {
        self.wraps.iter().filter_map(|wrap| if let Wrap::Sign(test, _) = wrap { Some(*test) } else { None })
    }
}

struct Search<'a, 'm> {
    body: &'a Body<'m>,
    wraps: Vec<Wrap<'m>>,
    budget: u32,
}

impl<'m> Search<'_, 'm> {
    fn step(&mut self, value: Value<'m>) -> Option<Step> {
        let Some(inst) = self.body.definition(value) else { return Some(STILL) };
        self.budget = self.budget.checked_sub(1)?;
        value.ty().int_width().or(value.ty().address_space())?;
        let bits = Some(inst.function().module().bits_of(value.ty())).filter(|&bits| bits <= 64)?;
        let constant = |at| inst.operand(at).as_int();
        let step = match inst.opcode() {
            Opcode::Phi if !self.body.carries(inst) => return None,
            Opcode::Phi if self.body.is_induction(inst) => self.increase(inst, inst.input_from(self.body.latch))?,
            Opcode::Phi => {
                let step = self.step(inst.input_from(self.body.latch))?;
                self.note(Wrap::Delay(value));
                step
            }
            Opcode::Add => self.step(inst.operand(0))?.plus(self.step(inst.operand(1))?),
            Opcode::Or if inst.never_wraps(Signedness::Unsigned) => {
                self.step(inst.operand(0))?.plus(self.step(inst.operand(1))?)
            }
            Opcode::Sub => self.step(inst.operand(0))?.plus(self.step(inst.operand(1))?.times(Some(-1))),
            Opcode::Mul => match (self.step(inst.operand(0))?, self.step(inst.operand(1))?) {
                (step, STILL) => step.times(constant(1)),
                (STILL, step) => step.times(constant(0)),
                _ => return None,
            },
            Opcode::Shl => {
                let by = constant(1).filter(|by| (0..bits.into()).contains(by))?;
                self.step(inst.operand(0))?.times(Some(1 << by))
            }
            Opcode::Xor if constant(1) == Some(-1) => self.step(inst.operand(0))?.times(Some(-1)),
            Opcode::Trunc => self.step(inst.operand(0))?,
            Opcode::Select => {
                let test = address::test_of_negative_index(inst)?;
                (self.step(inst.operand(1))? == STILL && self.step(inst.operand(2))? == STILL).then_some(())?;
                let step = self.step(test.operand(0))?;
                if step != STILL {
                    self.seldom_changes_sign(test.operand(0)).then_some(())?;
                    self.note(Wrap::Sign(test, step));
                }
                STILL
            }
            Opcode::GetElementPtr => {
                let mut step = self.step(inst.operand(0))?;
                for (index, _, scale) in address::steps_of(inst.function().module(), value)?.1 {
                    let moves = self.step(index)?;
                    (moves == STILL || index.ty().int_width() >= Some(bits)).then_some(())?;
                    step = step.plus(moves.times(Some(scale)));
                }
                step
            }
            _ => {
                let (narrow, width) = widening(inst)?;
                let step = self.step(narrow)?.narrowed(width);
                if step != STILL {
                    self.note(Wrap::Widening(value, step));
                }
                step
            }
        };
        Some(step.narrowed(bits))
    }

    /// A guess. An index such as `trip - lag` changes sign in every thread, but `thread - trip` only in the first few.
    fn seldom_changes_sign(&self, index: Value<'m>) -> bool {
        let starts_below_zero = |phi| {
            let first = self.body.first_value(phi);
            first.as_int().is_some_and(|it| it < 0) || first.operator() == Some(Opcode::Sub)
        };
        index.as_inst().is_some_and(|phi| self.body.carries(phi) && !starts_below_zero(phi))
            || special_registers_behind(index).iter().any(|name| name.starts_with("tid."))
    }

    fn note(&mut self, wrap: Wrap<'m>) {
        if !self.wraps.contains(&wrap) {
            self.wraps.push(wrap);
        }
    }

    /// What an induction has gained on the way to `value`.
    fn increase(&self, phi: Inst<'m>, mut value: Value<'m>) -> Option<Step> {
        let (module, mut total) = (phi.function().module(), STILL);
        let amount = |value: Value| value.as_int().map_or(Step::Variable, Step::Constant);
        while value != *phi {
            let inst = self.body.definition(value)?;
            let moving = u32::from(self.body.definition(inst.operand(0)).is_none());
            total = total.plus(match inst.opcode() {
                Opcode::Add => amount(inst.operand(1 - moving)),
                Opcode::Sub => amount(inst.operand(1)).times(Some(-1)),
                _ => {
                    let (fields, indices) = address::steps_of(module, value)?;
                    let add = |sum: Step, (index, _, scale): address::Index| sum.plus(amount(index).times(Some(scale)));
                    indices.into_iter().fold(Step::Constant(fields), add)
                }
            });
            value = inst.operand(moving);
        }
        Some(total)
    }
}

/// The integer whose low bits an instruction extends, and how many they are. LLVM also writes that as a mask or as two shifts.
fn widening(inst: Inst) -> Option<(Value, u32)> {
    let amount = || inst.operand(1).as_int();
    let (narrow, width) = match inst.opcode() {
        Opcode::SExt | Opcode::ZExt => (inst.operand(0), inst.operand(0).ty().int_width()?),
        Opcode::And if amount()? == i64::from(u32::MAX) => (inst.operand(0), 32),
        Opcode::AShr if amount()? == 32 && inst.ty().int_width() == Some(64) => {
            let shift = inst.operand(0).as_inst().filter(|it| it.opcode() == Opcode::Shl)?;
            (shift.operand(1).as_int() == Some(32)).then_some((shift.operand(0), 32))?
        }
        _ => return None,
    };
    (2..=32).contains(&width).then_some((narrow, width))
}
