//! Division and square root written out, where their tests can share a branch with their neighbours'.
//!
//! These are the Newton iterations with a final exact correction that the GPU's `div.rn` and `sqrt.rn` expand to, so
//! the results are the same. Written out, they also share the work on a common divisor.

use super::division::must_be_exact;
use super::fast_path::{self, with_detour};
use super::site::Site;
use crate::emit::toolkit::{Real, for_type, positive_square_root, refine_reciprocal};
use crate::llvm::Expr;
use crate::tables::float_formats::two_to;
use crate::tables::ptx_words::Approximation;

const FLOAT_FRACTION: i64 = (1 << 23) - 1;

pub fn division_applies(site: &Site) -> bool {
    site.has_detouring_neighbour && must_be_exact(site) && site.operands[1].constant.is_none()
}

pub fn division<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let (x, divisor, format) = (operands[0], operands[1], site.format);
    let mut close = divisor.approximate(Approximation::Rcp);
    if !site.is_float() {
        // The odd low word makes the iteration end above a tie, as it must when the divisor is all ones.
        close = refine_reciprocal(divisor, for_type("lohi.i2d", &[x.builder.i32(1), close.word()]));
    }
    let reciprocal = close.fma((-divisor).fma(close, 1.0), close);
    let rough = x * reciprocal;
    let is_reciprocal = site.operands[0].constant == Some(1.0);
    let fast = if is_reciprocal { reciprocal } else { (-divisor).fma(rough, x).fma(reciprocal, rough) };

    let (least, greatest) = (two_to(site.least_safe_exponent()), two_to(format.max_exponent - 8));
    let tests = [
        (site.operands[0].range.least_magnitude < least).then(|| x.stays_clear_of(least)),
        // A float's reciprocal is flushed to zero there, and fails the next test.
        (!site.is_float() && site.operands[1].range.magnitude() >= greatest).then(|| divisor.is_smaller_than(greatest)),
        Some(fast.is_larger_than(1.0 / greatest)),
        // One step rounds the reciprocal rightly from any seed within 1 ULP, for all but this divisor (Markstein, 1990).
        site.is_float().then(|| (divisor.word() & FLOAT_FRACTION).ne(FLOAT_FRACTION)),
    ];
    with_detour(site, operands, fast, &tests)
}

pub fn square_root_applies(site: &Site) -> bool {
    site.has_detouring_neighbour && site.is_precise()
}

pub fn square_root<'b>(site: &Site, operands: &[Expr<'b>]) -> Expr<'b> {
    let format = site.format;
    let ordinary =
        fast_path::between(site, operands, 0, two_to(site.least_safe_exponent()), two_to(format.max_exponent + 1));
    with_detour(site, operands, positive_square_root(operands[0]), &[ordinary])
}
