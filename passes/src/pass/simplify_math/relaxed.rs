//! Rewrites that may pass the documented bound, and so need fast-math flags.

use super::operation::Operation;
use super::site::{self, Site};
use crate::analysis::math::Call;
use crate::emit;
use crate::emit::toolkit::power;
use crate::llvm::{Expr, FastMath, Inst, Opcode, Value};
use crate::tables::math::Math;
use std::f64::consts::PI;

pub const REARRANGED: FastMath = FastMath::AFN.union(FastMath::REASSOC);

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

/// `(x, n)` if the value is `pow(x, n / 2)` as LLVM writes it: `sqrt(x)` times `x` or `powi(x, k)`, with its flags.
fn half_power(value: Value) -> Option<(Value, i64)> {
    let product = value.as_inst().filter(|inst| inst.opcode() == Opcode::FMul)?;
    let in_order = |(whole, root): (u32, u32)| {
        let (whole, root) = (product.operand(whole), product.operand(root));
        let has_flags = |value: Value| value.as_inst().is_some_and(|it| it.fast_math().contains(REARRANGED));
        let x = argument_of(Math::Sqrt, root).filter(|_| has_flags(root))?;
        let k = match whole == x {
            true => 1,
            false if argument_of(Math::Powi, whole)? == x && has_flags(whole) => {
                whole.as_inst()?.operand(1).as_int()?
            }
            false => return None,
        };
        (k.abs() <= 16).then_some((x, 2 * k + 1))
    };
    in_order((0, 1)).or_else(|| in_order((1, 0)))
}

/// `(x, n)` if the site is `pow(x, -n / 2)`, or divides by `pow(x, n / 2)`.
fn inverse_half_power<'m>(site: &Site<'m>) -> Option<(Value<'m>, u32)> {
    let (x, halves) = match site.operation {
        Operation::Division => half_power(site.inst.operand(1)).filter(|_| site.flags.contains(FastMath::ARCP))?,
        _ => half_power(*site.inst).map(|(x, halves)| (x, -halves))?,
    };
    Some((x, halves.try_into().ok()?))
}

pub fn rsqrt_power_applies(site: &Site) -> bool {
    inverse_half_power(site).is_some()
}

pub fn rsqrt_power<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (builder, (x, n)) = (operands[0].builder, inverse_half_power(site).expect("the rule applies"));
    builder.set_fast_math(site.flags);
    let inverse = power(emit::math::call(Math::Rsqrt, &[builder.expr(x)]), n);
    if site.operation == Operation::Division { operands[0] * inverse } else { inverse }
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
