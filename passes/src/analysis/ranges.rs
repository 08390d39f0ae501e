//! What values a floating-point number can take.

use crate::analysis::math::Call;
use crate::llvm::{Analyses, Block, FastMath, FloatPredicate, Function, Inst, Opcode, Signedness, Value};
use crate::tables::float_formats::{Format, two_to};
use crate::tables::math::{Math, Precision};
use std::collections::HashMap;

/// How many values one question may look at, which keeps the work linear and the recursion shallow.
const BUDGET: u32 = 24;

/// The assumptions kept for one value.
const MOST_ASSUMPTIONS: usize = 8;

/// Covers rounding, fusing, and the error of a library function.
const SLACK: f64 = 1.0 / 65536.0;

const INFINITY: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub may_be_nan: bool,
    /// No value but zero is smaller.
    pub least_magnitude: f64,
    /// The most significant bits.
    pub digits: i32,
}

impl Range {
    const ANY: Range = Range::new(-INFINITY, INFINITY, true);

    const fn new(low: f64, high: f64, may_be_nan: bool) -> Range {
        Range { low, high, may_be_nan, least_magnitude: 0.0, digits: 53 }
    }

    pub fn magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    fn is_finite(self) -> bool {
        !self.may_be_nan && self.magnitude() < INFINITY
    }

    /// The distance from zero.
    fn gap(self) -> f64 {
        self.low.max(-self.high).max(0.0)
    }

    fn negated(self) -> Range {
        Range { low: -self.high, high: -self.low, ..self }
    }

    fn abs(self) -> Range {
        Range { low: self.gap(), high: self.magnitude(), ..self }
    }

    fn union(self, other: Range) -> Range {
        Range {
            least_magnitude: self.least_magnitude.min(other.least_magnitude),
            ..Range::new(self.low.min(other.low), self.high.max(other.high), self.may_be_nan || other.may_be_nan)
        }
    }

    fn within(self, other: Range) -> Range {
        let may_be_nan = self.may_be_nan && other.may_be_nan;
        Range { low: self.low.max(other.low), high: self.high.min(other.high), may_be_nan, ..self }
    }

    /// Through a function that never falls.
    fn through(self, function: fn(f64) -> f64) -> Range {
        Range::new(function(self.low), function(self.high), self.may_be_nan)
    }

    /// Through a function that never falls, and is NaN below zero.
    fn through_positive(self, function: fn(f64) -> f64) -> Range {
        Range::new(self.low.max(0.0), self.high.max(0.0), self.may_be_nan || self.low < 0.0).through(function)
    }

    fn plus(self, other: Range, format: Format) -> Range {
        let may_be_nan = self.may_be_nan || other.may_be_nan || !(self.is_finite() || other.is_finite());
        // What cancellation leaves is a multiple of the last place, or of its square if a product is fused in.
        let larger = self.gap().max(other.gap()).max(self.least_magnitude.min(other.least_magnitude));
        let least_magnitude = larger * two_to(-2 * format.digits - 2);
        Range { least_magnitude, ..Range::new(self.low + other.low, self.high + other.high, may_be_nan) }
    }

    fn times(self, other: Range) -> Range {
        let meets_zero = |a: Range, b: Range| a.magnitude() == INFINITY && b.gap() == 0.0;
        let may_be_nan = self.may_be_nan || other.may_be_nan || meets_zero(self, other) || meets_zero(other, self);
        let corners = [self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high]
            .map(|corner| if corner.is_nan() { 0.0 } else { corner });
        let (low, high) = (corners.into_iter().fold(INFINITY, f64::min), corners.into_iter().fold(-INFINITY, f64::max));
        Range { least_magnitude: self.least_magnitude * other.least_magnitude, ..Range::new(low, high, may_be_nan) }
    }

    fn over(self, divisor: Range) -> Range {
        if divisor.gap() < f64::MIN_POSITIVE {
            return Range::ANY;
        }
        let inverse = Range::new(1.0 / divisor.high, 1.0 / divisor.low, divisor.may_be_nan);
        self.times(Range { least_magnitude: inverse.gap(), ..inverse })
    }

    /// Widens a range of exact results to hold the computed ones.
    fn rounded(self, format: Format) -> Range {
        let outward = |bound: f64| match bound + bound.abs() * SLACK {
            _ if bound.is_nan() => INFINITY,
            _ if bound == 0.0 => 0.0,
            _ if bound < -format.greatest() => -format.greatest() / 2.0,
            wider if wider > format.greatest() => INFINITY,
            wider if wider.abs() < format.least_normal() => format.least_normal() * f64::from(wider > 0.0),
            wider => wider,
        };
        let least_magnitude = (self.least_magnitude.max(self.gap()) * (1.0 - SLACK)).min(format.greatest());
        Range { low: -outward(-self.low), high: outward(self.high), least_magnitude, digits: format.digits, ..self }
    }
}

/// Answers questions about one function.
pub struct Ranges<'a> {
    analyses: &'a Analyses<'a>,
    assumed: HashMap<Value<'a>, Vec<(Inst<'a>, Range)>>,
}

impl<'a> Ranges<'a> {
    pub fn of(function: Function<'a>, analyses: &'a Analyses<'a>) -> Self {
        let mut assumed = HashMap::<_, Vec<_>>::new();
        if let Some(assume) = function.module().function("llvm.assume") {
            for call in function.instructions().filter(|inst| inst.callee() == Some(assume)) {
                if let Some((value, range)) = assumption(call.operand(0), true) {
                    assumed.entry(value).or_default().push((call, range));
                }
            }
        }
        Ranges { analyses, assumed }
    }

    pub fn at(&self, value: Value, at: Inst) -> Range {
        self.look(value, at, &mut { BUDGET })
    }

    fn look(&self, value: Value, at: Inst, budget: &mut u32) -> Range {
        if let Some(constant) = value.as_real().filter(|constant| !constant.is_nan()) {
            let least_magnitude = if constant == 0.0 { INFINITY } else { constant.abs() };
            return Range { least_magnitude, ..Range::new(constant, constant, false) };
        }
        let mut range = Range::ANY;
        if let (Some(inst), Some(_), 1..) = (value.as_inst(), Precision::of(value.ty()), *budget) {
            *budget -= 1;
            range = self.derive(inst, Format::of(inst.ty().kind()), at, budget);
            range.may_be_nan &= !inst.fast_math().contains(FastMath::NNAN);
        }
        if let Some((_, tested)) = tested_on_entry(at.block()).filter(|it| it.0 == value) {
            range = range.within(tested);
        }
        let assumed = self.assumed.get(&value).into_iter().flatten().take(MOST_ASSUMPTIONS);
        assumed
            .filter(|&&(call, _)| self.analyses.assume_holds_at(call, at))
            .fold(range, |so_far, it| so_far.within(it.1))
    }

    fn derive(&self, inst: Inst, format: Format, at: Inst, budget: &mut u32) -> Range {
        let mut operand = |index| self.look(inst.operand(index), at, budget);
        let exact = match inst.opcode() {
            Opcode::FNeg => return operand(0).negated(),
            Opcode::Select => return operand(1).union(operand(2)),
            Opcode::FPExt => {
                let narrow = operand(0);
                return Range { least_magnitude: narrow.least_magnitude.max(two_to(-149)), digits: 24, ..narrow };
            }
            Opcode::SIToFP | Opcode::UIToFP => {
                let sign = Signedness::signed_if(inst.opcode() == Opcode::SIToFP);
                let (low, high) = self.analyses.integer_range(inst.operand(0), sign, at);
                Range { least_magnitude: 1.0, ..Range::new(low, high, false) }
            }
            Opcode::FPTrunc => operand(0),
            Opcode::FAdd => operand(0).plus(operand(1), format),
            Opcode::FSub => operand(0).plus(operand(1).negated(), format),
            Opcode::FMul => product(inst, &mut operand),
            Opcode::FDiv => operand(0).over(operand(1)),
            Opcode::Call => of_call(inst, format, &mut operand),
            _ => Range::ANY,
        };
        exact.rounded(format)
    }
}

fn product(inst: Inst, operand: &mut dyn FnMut(u32) -> Range) -> Range {
    if inst.operand(0) != inst.operand(1) {
        return operand(0).times(operand(1));
    }
    let root = operand(0).abs();
    Range { may_be_nan: root.may_be_nan, ..root.times(root) }
}

fn of_call(inst: Inst, format: Format, operand: &mut dyn FnMut(u32) -> Range) -> Range {
    if inst.calls("llvm.fmuladd") {
        return product(inst, operand).rounded(format).plus(operand(2), format);
    }
    let is_approximate = inst.fast_math().contains(FastMath::AFN);
    let Some(call) = Call::of(*inst) else { return Range::ANY };
    match call.function.id {
        Math::Fabs => operand(0).abs(),
        Math::Fma => product(inst, operand).plus(operand(2), format),
        Math::Fmax => greater(operand(0), operand(1)),
        Math::Fmin => greater(operand(0).negated(), operand(1).negated()).negated(),
        Math::Sqrt => {
            let least_magnitude = two_to((1 - format.max_exponent - format.digits) / 2 - 1);
            Range { least_magnitude, ..operand(0).through_positive(f64::sqrt) }
        }
        Math::Exp => operand(0).through(f64::exp),
        Math::Exp2 => operand(0).through(f64::exp2),
        Math::Log if !is_approximate => operand(0).through_positive(f64::ln),
        Math::Sin | Math::Cos | Math::Tanh | Math::Erf if !is_approximate => {
            Range::new(-1.0, 1.0, !operand(0).is_finite())
        }
        _ => Range::ANY,
    }
}

/// `fmax`, which gives the other operand for a NaN.
fn greater(a: Range, b: Range) -> Range {
    let floor = |own: Range, other: Range| if own.may_be_nan { own.low.min(other.low) } else { own.low };
    Range { low: floor(a, b).max(floor(b, a)), may_be_nan: a.may_be_nan && b.may_be_nan, ..a.union(b) }
}

/// What the one branch into a block says of a value.
fn tested_on_entry(block: Block) -> Option<(Value, Range)> {
    let &[from] = &block.predecessors()[..] else { return None };
    let (condition, [then, otherwise]) = from.terminator().as_fork()?;
    assumption(condition, block == then).filter(|_| then != otherwise && from != block)
}

/// What the outcome of a comparison of `x` or `fabs(x)` with a constant says of `x`.
fn assumption(condition: Value, holds: bool) -> Option<(Value, Range)> {
    use FloatPredicate::*;
    let comparison = condition.as_inst()?;
    let predicate = match (comparison.float_predicate()?, holds) {
        (predicate, true) => predicate,
        (OLT | OLE, false) => UGE,
        (ULT | ULE, false) => OGE,
        (OGT | OGE, false) => ULE,
        (UGT | UGE, false) => OLE,
        _ => return None,
    };
    let (value, limit) = (comparison.operand(0), comparison.operand(1).as_real().filter(|limit| !limit.is_nan())?);
    let may_be_nan = matches!(predicate, UGT | UGE | ULT | ULE);
    let magnitude_of = Call::of(value).filter(|call| call.function.id == Math::Fabs).map(|call| call.inst.operand(0));
    match (predicate, magnitude_of) {
        (OLT | OLE | ULT | ULE, Some(x)) => Some((x, Range::new(-limit, limit, may_be_nan))),
        (OLT | OLE | ULT | ULE, None) => Some((value, Range::new(-INFINITY, limit, may_be_nan))),
        (OGT | OGE | UGT | UGE, _) => Some((value, Range::new(limit, INFINITY, may_be_nan))),
        _ => None,
    }
}
