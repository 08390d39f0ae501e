//! Approximate instructions. Their bits differ from a card's, but code that needs a refinement step fails without one.

use std::f64::consts::TAU;

use anyhow::{Result, bail};

use super::float::Treatment;
use crate::Approximations;
use crate::decode::Decoder;
use crate::real::{Format, NEAREST};
use crate::types::{Type, ones};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Function {
    Exp2,
    Log2,
    Sin,
    Cos,
    Tanh,
    Sqrt,
    Rsqrt,
    Reciprocal,
    FastQuotient,
    FullQuotient,
}

/// The most that the PTX ISA lets a result be off.
enum Bound {
    /// In powers of two.
    Absolute(f64),
    Relative(f64),
    /// Units in the last place from the true value.
    Ulps(f64),
    /// Values between it and the correctly rounded result.
    Steps(u64),
}

impl Function {
    /// The true value, and whether a format could hold it exactly, which a double's rounding may only suggest.
    fn evaluate(self, a: f64, b: f64) -> (f64, bool) {
        let is_special = a == 0.0 || a.is_infinite();
        match self {
            Function::Exp2 => (a.exp2(), a.fract() == 0.0),
            Function::Log2 => (a.log2(), a.to_bits() & ones(52) == 0),
            Function::Sin => (a.sin(), is_special),
            Function::Cos => (a.cos(), is_special),
            // A subnormal float passes through.
            Function::Tanh => (a.tanh(), is_special || a.abs() < f32::MIN_POSITIVE.into()),
            Function::Sqrt => (a.sqrt(), true),
            Function::Rsqrt => (a.sqrt().recip(), true),
            Function::Reciprocal => (a.recip(), true),
            // It multiplies by a reciprocal that has been flushed to zero.
            Function::FastQuotient if b.abs() > 126f64.exp2() => (a * 0f64.copysign(b), true),
            Function::FastQuotient | Function::FullQuotient => (a / b, true),
        }
    }

    fn bound(self, format: Format, a: f64) -> Bound {
        match (self, format) {
            (Function::Exp2, Format::Half) => Bound::Relative(-9.9),
            (Function::Exp2, Format::BFloat) => Bound::Relative(-7.0),
            (Function::Exp2, _) => Bound::Steps(2),
            (Function::Log2, _) if 0.5 < a && a < 2.0 => Bound::Absolute(-22.0),
            (Function::Log2, _) => Bound::Relative(-22.0),
            // Beyond 100π the PTX ISA promises nothing.
            (Function::Sin | Function::Cos, _) => Bound::Absolute(if a.abs() <= TAU { -20.5 } else { -14.7 }),
            (Function::Tanh, Format::Half) => Bound::Absolute(-10.987),
            (Function::Tanh, Format::BFloat) => Bound::Absolute(-8.0),
            (Function::Tanh, _) => Bound::Relative(-11.0),
            (Function::Sqrt, _) => Bound::Relative(-23.0),
            (Function::Rsqrt, _) => Bound::Relative(-22.9),
            (Function::Reciprocal, _) => Bound::Ulps(1.0),
            (Function::FastQuotient | Function::FullQuotient, _) => Bound::Ulps(2.0),
        }
    }

    /// For all but doubles. `upwards` picks the side of the worst error, or else the error is typical.
    fn approximate(self, format: Format, [a, b]: [u64; 2], upwards: Option<bool>) -> u64 {
        let (truth, may_be_exact) = self.evaluate(format.widen(a), format.widen(b));
        let nearest = format.canonical(format.narrow(truth, NEAREST));
        let is_exact = may_be_exact && format.widen(nearest) == truth;
        if is_exact || !(1..=format.largest()).contains(&format.magnitude(nearest)) {
            return nearest;
        }
        match (upwards, self) {
            (Some(upwards), _) => farthest(format, truth, self.bound(format, format.widen(a)), upwards),
            _ if format != Format::Single => nearest,
            // Their error is absolute, so a small result has few good bits.
            (None, Function::Log2) => chop(fixed_point(truth, 23.0)),
            (None, Function::Sin | Function::Cos) => chop(fixed_point(truth, 21.0)),
            (None, _) => chop(truth),
        }
    }
}

/// Up to one unit in the last place off, where rounding would give half of one.
fn chop(value: f64) -> u64 {
    let nearest = value as f32;
    u64::from(nearest.to_bits()) - u64::from(nearest.is_normal() && f64::from(nearest).abs() > value.abs())
}

fn fixed_point(value: f64, fraction_bits: f64) -> f64 {
    (value * fraction_bits.exp2()).round_ties_even() / fraction_bits.exp2()
}

/// The finite number that is farthest from `truth` on one side, within the bound.
fn farthest(format: Format, truth: f64, bound: Bound, upwards: bool) -> u64 {
    let nearest = format.narrow(truth, NEAREST);
    let (sign, magnitude) = (nearest & format.sign(), format.magnitude(nearest));
    let reach = match bound {
        Bound::Absolute(power) => power.exp2(),
        Bound::Relative(power) => power.exp2() * truth.abs(),
        Bound::Ulps(count) => count * (truth.abs().log2().floor().max(-126.0) - 23.0).exp2(),
        Bound::Steps(count) if upwards == (sign == 0) => return sign | (magnitude + count).min(format.largest()),
        Bound::Steps(count) => return sign | magnitude.saturating_sub(count),
    };
    let largest = format.widen(format.largest());
    let limit = if upwards { truth + reach } else { truth - reach }.clamp(-largest, largest);
    let limit = if matches!(bound, Bound::Absolute(_)) || limit * truth > 0.0 { limit } else { 0f64.copysign(truth) };
    let (mut result, inwards) = (format.narrow(limit, NEAREST), if upwards { -1.0 } else { 1.0 });
    if (limit - format.widen(result)) * inwards > 0.0 {
        result = if upwards == (limit > 0.0) { result - 1 } else { result + 1 };
    }
    // Among subnormal numbers there may be none within the bound.
    if (format.widen(result) - truth).abs() <= reach { result } else { nearest }
}

/// `rcp.approx.ftz.f64` and `rsqrt.approx.ftz.f64` read and write only the upper 32 bits.
fn high_word(function: Function, a: u64, upwards: Option<bool>) -> u64 {
    let (truth, _) = function.evaluate(f64::from_bits(Format::Double.flush(a) & !ones(32)), 0.0);
    if truth.is_nan() {
        return 0x7FFF_FFFF << 32;
    }
    let away_from_zero = if upwards == Some(truth > 0.0) { ones(32) } else { 0 };
    Format::Double.flush((truth.to_bits() + away_from_zero) & !ones(32))
}

/// ptxas makes `rsqrt.approx.f64` a sequence that refines its result.
fn refined_rsqrt(a: f64) -> f64 {
    let root = a.sqrt();
    let estimate = root.recip();
    if !estimate.is_normal() {
        return estimate;
    }
    if a < 1e-200 {
        return refined_rsqrt(a * 400f64.exp2()) * 200f64.exp2();
    }
    let error = estimate.mul_add(-root, 1.0) - 0.5 * root.mul_add(-root, a) / a;
    estimate.mul_add(error, estimate)
}

/// The side that the worst error is on.
fn side(approximations: Approximations, function: Function, [a, b]: [u64; 2]) -> Option<bool> {
    let Approximations::Worst { seed } = approximations else { return None };
    let stir = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    Some([seed, function as u64, a, b, 0].into_iter().fold(1 << 63 | 1, stir).count_ones() % 2 == 0)
}

pub fn decode(it: &mut Decoder) -> Result<()> {
    let function = match (it.instruction.opcode, it.take_one(&["approx", "full"])?) {
        ("ex2", _) => Function::Exp2,
        ("lg2", _) => Function::Log2,
        ("sin", _) => Function::Sin,
        ("cos", _) => Function::Cos,
        ("tanh", _) => Function::Tanh,
        ("sqrt", _) => Function::Sqrt,
        ("rsqrt", _) => Function::Rsqrt,
        ("rcp", _) => Function::Reciprocal,
        ("div", "approx") => Function::FastQuotient,
        ("div", _) => Function::FullQuotient,
        _ => bail!("it is not modelled"),
    };
    let ty = it.take_type()?;
    let treatment @ Treatment { format, flushes, .. } = Treatment::take(it, ty)?;
    if format == Format::Double && !flushes {
        return it.compute([ty], |[a]| refined_rsqrt(f64::from_bits(a)).to_bits());
    }
    let operands = match function {
        Function::FastQuotient | Function::FullQuotient => it.sources([ty; 2])?,
        _ => [it.sources([ty])?[0], it.constant(0)],
    };
    let result = it.result()?;
    it.step(move |lanes| {
        let approximations = lanes.device.options.approximations;
        lanes.map([result], operands, |words| [element_by_element(function, ty, treatment, approximations, words)]);
        Ok(())
    });
    Ok(())
}

fn element_by_element(function: Function, ty: Type, treatment: Treatment, how: Approximations, words: [u64; 2]) -> u64 {
    ty.each(words, |numbers| match (treatment.format, numbers.map(|number| treatment.operand(number))) {
        (Format::Double, [a, _]) => high_word(function, a, side(how, function, [a >> 32, 0])),
        (format, numbers) => treatment.result(function.approximate(format, numbers, side(how, function, numbers))),
    })
}
