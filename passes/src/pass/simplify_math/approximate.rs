//! The GPU's approximate instructions, for code whose flags allow them.
//!
//! Each flushes subnormals, and no fast-math flag allows that. To keep them ptxas scales the operand, in three more
//! instructions or five. These rules keep them for less.

use super::fast_path::with_detour;
use super::general_power;
use super::operation::Operation;
use super::site::Site;
use crate::emit::toolkit::{Real, for_type, hoistable, refine_reciprocal};
use crate::llvm::{Expr, FastMath, Inst, Opcode, Value};
use crate::tables::float_formats::two_to;
use crate::tables::math::Math;
use crate::tables::ptx_words::Approximation;
use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

/// The least power of two that is a normal float, with room for a rough exponent.
const LEAST_EXPONENT: f64 = -125.0;

/// From this power on, a subnormal base gives zero.
const VANISHING_POWER: f64 = 1.2;

/// A step may be infinite or NaN where the result is not.
fn take_flags(site: &Site, operands: &[Expr]) {
    operands[0].builder.set_fast_math(site.flags - FastMath::NINF - FastMath::NNAN);
}

fn is_never_subnormal(site: &Site, operand: usize) -> bool {
    let range = site.operands[operand].range;
    site.flushes_to_zero || range.least_magnitude.max(range.low) >= site.format.least_normal()
}

/// Two numbers whose product is `2^(x y)`. The root of a subnormal is normal, so its square is how to keep it.
fn power_of_two<'b>(site: &Site, x: Expr<'b>, y: Expr<'b>, least_exponent: f64) -> (Expr<'b>, Option<Expr<'b>>) {
    if site.flushes_to_zero || least_exponent >= LEAST_EXPONENT {
        return ((x * y).approximate(Approximation::Ex2), None);
    }
    let root = (x * (y * 0.5)).approximate(Approximation::Ex2);
    (root, Some(root))
}

fn product<'b>((first, second): (Expr<'b>, Option<Expr<'b>>)) -> Expr<'b> {
    second.map_or(first, |second| first * second)
}

/// A square would lose the exact results of `exp2`, unless its operand is scaled by a constant that leaves it none.
pub fn exp_applies(site: &Site) -> bool {
    let is_long_fraction = |factor: Value| factor.as_real().is_some_and(|it| (it * 256.0).fract() != 0.0);
    let is_scaled = |it: Inst| it.opcode() == Opcode::FMul && it.operands().any(is_long_fraction);
    let is_inexact = !site.operation.is(Math::Exp2) || site.inst.operand(0).as_inst().is_some_and(is_scaled);
    site.is_float() && !site.flushes_to_zero && is_inexact
}

pub fn exp<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    take_flags(site, operands);
    let x = operands[0];
    let scale = match site.operation {
        Operation::Call(Math::Exp) => LOG2_E,
        Operation::Call(Math::Exp10) => LOG2_10,
        _ => 1.0,
    };
    product(power_of_two(site, x, x.like(scale), site.operands[0].range.low * scale))
}

pub fn pow_applies(site: &Site) -> bool {
    let is_fraction = |y: f64| y.is_finite() && y.fract() != 0.0;
    site.is_float() && site.operands[1].constant.is_none_or(is_fraction) && !general_power::binary_base_applies(site)
}

/// `pow(-2, 3)` and `pow(0, 0)` are numbers, which no flag lets us lose.
pub fn pow<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    take_flags(site, operands);
    let (x, y, base, exponent) = (operands[0], operands[1], &site.operands[0], &site.operands[1]);
    let logarithm = |x: Expr<'b>| match base.constant {
        Some(constant) if constant > 0.0 => x.like(constant.log2()),
        _ if is_never_subnormal(site, 0) || exponent.constant.is_some_and(|y| y >= VANISHING_POWER) => {
            x.approximate(Approximation::Lg2)
        }
        _ => for_type("lg2.approx", &[x]),
    };
    if let Some(constant) = exponent.constant {
        let extreme =
            if constant > 0.0 { base.range.least_magnitude.max(two_to(-149)) } else { base.range.magnitude() };
        return product(power_of_two(site, logarithm(x), y, constant * extreme.log2()));
    }
    if let Some(constant) = base.constant.filter(|&constant| constant > 0.0 && constant != 1.0 && constant.is_finite())
    {
        return product(power_of_two(site, y, logarithm(x), -exponent.range.magnitude() * constant.log2().abs()));
    }
    if !site.flags.contains(FastMath::NNAN | FastMath::NINF) {
        let fast = product(power_of_two(site, y, logarithm(x), f64::NEG_INFINITY));
        return with_detour(site, operands, fast, &[Some(!fast.is_nan())]);
    }
    // Zero times a finite logarithm is zero.
    let (first, second) = power_of_two(site, y, logarithm(x.abs()).max(-two_to(127)), f64::NEG_INFINITY);
    if base.range.low >= 0.0 && site.flags.contains(FastMath::NSZ) {
        return product((first, second));
    }
    // The result is a number, so a negative base has a whole exponent. This product's bits are that whole number.
    let scaled = hoistable(x.builder.nvvm("mul.rn.f", &[y.abs().min(two_to(24)), y.like(two_to(-149))]));
    product((first.with_word(first.word() | (x.word() & (scaled.word() << 31))), second))
}

pub fn unscaled_applies(site: &Site) -> bool {
    let needs_no_scaling = match site.operation {
        Operation::Division => site.operands[1].constant.is_none() && is_never_subnormal(site, 1),
        Operation::Call(Math::Exp2) => site.operands[0].range.low >= LEAST_EXPONENT,
        _ => is_never_subnormal(site, 0),
    };
    !site.is_precise() && !site.flushes_to_zero && needs_no_scaling
}

pub fn unscaled<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    take_flags(site, operands);
    let x = operands[0];
    match site.operation {
        Operation::Call(Math::Exp2) => x.approximate(Approximation::Ex2),
        Operation::Call(Math::Log) => x.approximate(Approximation::Lg2) * LN_2,
        Operation::Call(Math::Log2) => x.approximate(Approximation::Lg2),
        Operation::Call(Math::Log10) => x.approximate(Approximation::Lg2) * LOG10_2,
        Operation::Call(Math::Rsqrt) => x.approximate(Approximation::Rsqrt),
        Operation::Call(Math::Sqrt) => for_type("sqrt.approx.ftz", &[x]),
        _ => x * operands[1].approximate(Approximation::Rcp),
    }
}

/// LLVM multiplies by a constant's reciprocal itself.
pub fn double_division_applies(site: &Site) -> bool {
    !site.is_float() && site.flags.contains(FastMath::ARCP) && site.operands[1].constant.is_none()
}

/// The seed has 20 good bits, one step makes 40, and the quotient's correction 80. So an exact quotient stays exact.
pub fn double_division<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, divisor) = (operands[0], operands[1]);
    let seed = divisor.approximate(Approximation::Rcp);
    if site.operands[0].constant == Some(1.0) {
        return refine_reciprocal(divisor, seed);
    }
    let reciprocal = seed.fma((-divisor).fma(seed, 1.0), seed);
    let rough = x * reciprocal;
    (-divisor).fma(rough, x).fma(reciprocal, rough)
}
