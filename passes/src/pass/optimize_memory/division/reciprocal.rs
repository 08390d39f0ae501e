//! Exact integer division from a reciprocal and one correction.
//!
//! For words of `w` bits let `R = 2^w / d`, and let `m` be at most `R`. The high word of `n m` falls short of `n / d` by
//! `n (R - m) / 2^w` before it is rounded down. If that is at most 1, one correction is enough. So `m` must be within 1 of
//! `R`, or within 2 if `n` is at most `2^(w-1)`.

use crate::emit::opaque;
use crate::llvm::{Expr, Signedness};
use crate::tables::float_formats::two_to;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operands {
    /// Any that the type holds.
    Any(Signedness),
    /// Neither is negative, nor has more than 31 bits. Others give a wrong result, and no fault.
    Small,
}

/// What depends on the divisor alone.
#[derive(Clone, Copy)]
pub struct Reciprocal<'b> {
    operands: Operands,
    divisor: Expr<'b>,
    magnitude: Expr<'b>,
    negated: Expr<'b>,
    multiplier: Expr<'b>,
}

impl<'b> Reciprocal<'b> {
    /// It may run ahead of a test for zero.
    pub fn of(divisor: Expr<'b>, operands: Operands) -> Self {
        let magnitude = magnitude(divisor, operands);
        // Or llc moves the sign to each product.
        let negated = opaque::copy(-magnitude);
        let multiplier = match (magnitude.ty().int_width(), operands) {
            (Some(64), _) => magnitude.like(-1).udiv(magnitude.frozen().umax(1)),
            (_, Operands::Any(Signedness::Unsigned)) => {
                let rough = within_two(magnitude, negated);
                magnitude.ult(rough * negated).select(rough + 1, rough)
            }
            _ => within_two(magnitude, negated),
        };
        Reciprocal { operands, divisor, magnitude, negated, multiplier }
    }

    pub fn estimate(self, dividend: Expr<'b>) -> Estimate<'b> {
        let magnitude = magnitude(dividend, self.operands);
        let quotient = high_product(magnitude, self.multiplier);
        Estimate { by: self, dividend, quotient, rest: quotient * self.negated + magnitude }
    }
}

/// The quotient of the magnitudes or one less, and what that leaves.
pub struct Estimate<'b> {
    by: Reciprocal<'b>,
    dividend: Expr<'b>,
    quotient: Expr<'b>,
    rest: Expr<'b>,
}

impl<'b> Estimate<'b> {
    pub fn quotient(&self) -> Expr<'b> {
        let corrected = self.rest.ult(self.by.magnitude).select(self.quotient, self.quotient + 1);
        self.finish(corrected, || self.dividend ^ self.by.divisor)
    }

    pub fn remainder(&self) -> Expr<'b> {
        // Or llc takes the sum apart, and adds its terms twice.
        let rest = opaque::copy(self.rest);
        self.finish(rest.umin(rest + self.by.negated), || self.dividend)
    }

    /// Gives a magnitude the dividend's type, and a sign if it takes one.
    fn finish(&self, result: Expr<'b>, sign: impl FnOnce() -> Expr<'b>) -> Expr<'b> {
        match self.by.operands {
            Operands::Any(Signedness::Signed) => sign().slt(0).select(-result, result),
            _ => result.convert_unsigned(self.dividend.ty()),
        }
    }
}

fn magnitude(value: Expr, operands: Operands) -> Expr {
    match operands {
        Operands::Any(Signedness::Signed) => value.apply("llvm.abs", &[value.builder.bool(false)]),
        Operands::Any(Signedness::Unsigned) => value,
        Operands::Small => value.convert(value.builder.module().int(32)),
    }
}

/// A multiplier for 32 bits. The float steps err by at most 2^-22 in all, so the guess is made 2^-21 too small. If it is
/// then `a` short, Newton's step leaves it less than `1 + a² / R` short.
fn within_two<'b>(divisor: Expr<'b>, negated: Expr<'b>) -> Expr<'b> {
    let builder = divisor.builder;
    let inverse = builder.nvvm("rcp.approx.ftz.f", &[divisor.convert_unsigned(builder.module().float())]);
    let guess = (inverse * (two_to(32) - two_to(11))).convert_unsigned(divisor.ty());
    guess + high_product(guess, guess * negated)
}

fn high_product<'b>(a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
    a.builder.nvvm(if a.ty().int_width() == Some(64) { "mulhi.ull" } else { "mulhi.ui" }, &[a, b])
}
