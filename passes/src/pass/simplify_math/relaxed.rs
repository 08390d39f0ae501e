//! Rewrites that may pass the documented bound, and so need fast-math flags.

use super::fast_path::with_detour;
use super::site::{self, Site};
use crate::analysis::math::Call;
use crate::emit;
use crate::emit::toolkit::{Real, for_type};
use crate::llvm::{Expr, Inst, Opcode, Value};
use crate::tables::math::Math;
use crate::tables::ptx_words::Approximation;
use std::f64::consts::PI;

pub fn approximate_pow_applies(site: &Site) -> bool {
    site.is_float() && site.operands[1].constant.is_none_or(|y| y.is_finite() && y.fract() != 0.0)
}

pub fn approximate_pow<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, y) = (operands[0], operands[1]);
    let apply = |instruction: Approximation, value: Expr<'b>| match site.flushes_to_zero {
        true => value.approximate(instruction),
        false => for_type(&format!("{instruction}.approx"), &[value]),
    };
    let logarithm = site.operands[0].constant.map_or_else(|| apply(Approximation::Lg2, x), |base| x.like(base.log2()));
    let fast = apply(Approximation::Ex2, y * logarithm);
    // pow(-2, 3) and pow(0, 0) are numbers, which no flag lets us lose.
    let is_safe = site.operands[1].constant.is_some() || site.operands[0].constant.is_some_and(|base| base > 0.0);
    with_detour(site, operands, fast, &[(!is_safe).then(|| !fast.is_nan())])
}

/// `(x, k)` if the value is `x * (k π)` for a multiple `k` of an eighth.
fn multiple_of_pi(value: Value) -> Option<(Value, f64)> {
    let product = value.as_inst().filter(|inst| inst.opcode() == Opcode::FMul)?;
    let with_constant = |(x, constant)| Some((product.operand(x), product.operand(constant).as_real()?));
    let (x, constant) = with_constant((0, 1)).or_else(|| with_constant((1, 0)))?;
    let multiple = (constant / PI * 8.0).round() / 8.0;
    (multiple != 0.0 && multiple.abs() <= 1024.0 && multiple * PI == constant).then_some((x, multiple))
}

/// For floats the same flags allow the GPU's own sine, which is faster still.
pub fn turns_applies(site: &Site) -> bool {
    !site.is_float() && multiple_of_pi(site::operands(site.inst)[0]).is_some()
}

pub fn turns<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, multiple) = multiple_of_pi(operands[0].value).expect("the rule applies");
    emit::math::call(
        if site.operation.is(Math::Sin) { Math::Sinpi } else { Math::Cospi },
        &[operands[0].builder.expr(x) * multiple],
    )
}

/// The argument of the call that gives `value`, if it is to `function`.
fn argument_of<'m>(function: Math, value: Value<'m>) -> Option<Value<'m>> {
    Call::of(value).filter(|call| call.function.id == function && !call.is_opaque()).map(|call| call.inst.operand(0))
}

pub fn rsqrt_applies(site: &Site) -> bool {
    argument_of(Math::Sqrt, site.inst.operand(1)).is_some()
}

pub fn rsqrt<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let builder = operands[0].builder;
    builder.set_fast_math(site.flags);
    operands[0]
        * emit::math::call(
            Math::Rsqrt,
            &[builder.expr(argument_of(Math::Sqrt, operands[1].value).expect("the rule applies"))],
        )
}

pub fn exp_product_applies(site: &Site) -> bool {
    let serves_only_this = |call: Inst| call.block() == site.inst.block() && call.users() == [*site.inst];
    site.inst
        .operands()
        .all(|factor| argument_of(Math::Exp, factor).is_some() && factor.as_inst().is_some_and(serves_only_this))
}

pub fn exp_product<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let builder = operands[0].builder;
    builder.set_fast_math(site.flags);
    let argument = |factor: Expr| builder.expr(argument_of(Math::Exp, factor.value).expect("the rule applies"));
    emit::math::call(Math::Exp, &[argument(operands[0]) + argument(operands[1])])
}
