//! Integer instructions.

use super::Intrinsic;
use crate::emit::toolkit::trailing_zeros;
use crate::llvm::{Expr, Signedness};
use crate::tables::ptx_words::Modifier;

fn lane(word: Expr, sign: Signedness, width: i64, index: i64) -> Expr {
    (word << (32 - width * (index + 1))).shift_right(sign, 32 - width)
}

/// `idp4a(a, b, sum)`, given whose lanes are signed.
pub fn dot_of_bytes<'b>(c: &Intrinsic<'b>, a: Signedness, b: Signedness) -> Expr<'b> {
    (0..4).fold(c[2], |sum, index| sum + lane(c[0], a, 8, index) * lane(c[1], b, 8, index))
}

/// `idp2a(a, b, high, sum)` likewise.
pub fn dot_of_halfwords<'b>(c: &Intrinsic<'b>, a: Signedness, b: Signedness) -> Expr<'b> {
    let first_byte = if c[2].value.as_int() == Some(0) { 0 } else { 2 };
    (0..2).fold(c[3], |sum, index| sum + lane(c[0], a, 16, index) * lane(c[1], b, 8, first_byte + index))
}

/// `whole` is the result of a shift by 32 or more.
pub fn clamped_funnel_shift<'b>(c: &Intrinsic<'b>, wrapping: &str, whole: Expr<'b>) -> Expr<'b> {
    let shifted = c[0].apply(wrapping, &[c[1], c[2]]);
    c[2].ult(32).select(shifted, whole)
}

/// A count of bits, which `.wrap` takes modulo 32 and `.clamp` limits to 32.
fn count<'b>(c: &Intrinsic<'b>, index: usize) -> Expr<'b> {
    if c.has(Modifier::Wrap) { c[index] & 31 } else { c[index].umin(32) }
}

/// The lowest `count` bits, all of them from 32 on.
fn low_bits(count: Expr) -> Expr {
    count.ult(32).select((1 << count) - 1, -1)
}

pub fn bit_mask<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    let start = count(c, 0);
    low_bits(start + count(c, 1)) & !low_bits(start)
}

pub fn extend<'b>(c: &Intrinsic<'b>, extension: Signedness) -> Expr<'b> {
    let kept = low_bits(count(c, 1));
    let (field, sign) = (c[0] & kept, kept ^ kept.lshr(1));
    if extension.is_signed() { (field ^ sign) - sign } else { field }
}

/// `fns(mask, base, n)`: the position of the nth set bit from `base`, downwards if `n` is negative, or -1.
pub fn nth_set_bit<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    let (downwards, n) = (c[2].slt(0), c[2].slt(0).select(-c[2], c[2]));
    let mirrored = |position: Expr<'b>| downwards.select(31 - position, position);
    let (mask, base) = (downwards.select(c[0].apply("llvm.bitreverse", &[]), c[0]), mirrored(c[1] & 31));
    let start = [mask & (n.eq(0).select(n.like(1), -1) << base), n];
    let [left, _] =
        c.builder.repeat_while(start, |[left, n]| left.ne(0) & !n.ult(2), |[left, n]| [left & (left - 1), n - 1]);
    left.ne(0).select(mirrored(trailing_zeros(left)), -1)
}
