//! Integer instructions.

use crate::llvm::Expr;
use crate::tables::builtins::Call;
use crate::tables::builtins::call::{extreme, trailing_zeros};

/// `idp4a.A.B(a, b, sum)` and `idp2a.A.B(a, b, high, sum)`, where `A` and `B` say whose lanes are signed.
pub fn dot_product<'b>(c: &Call<'b>) -> Expr<'b> {
    let lane = |operand: usize, width: i64, index: i64| {
        let on_top = c[operand] << (32 - width * (index + 1));
        if c.word(operand + 1) == "s" { on_top >> (32 - width) } else { on_top.lshr(32 - width) }
    };
    if c.has("idp4a") {
        return (0..4).fold(c[2], |sum, index| sum + lane(0, 8, index) * lane(1, 8, index));
    }
    let first_byte = if c[2].value.as_int() == Some(0) { 0 } else { 2 };
    (0..2).fold(c[3], |sum, index| sum + lane(0, 16, index) * lane(1, 8, first_byte + index))
}

pub fn clamped_funnel_shift<'b>(c: &Call<'b>) -> Expr<'b> {
    let shifted = c[0].apply(&format!("llvm.{}", c.word(0)), &[c[1], c[2]]);
    c[2].below(32).select(shifted, if c.has("fshl") { c[1] } else { c[0] })
}

/// A count of bits, which `.wrap` takes modulo 32 and `.clamp` limits to 32.
fn count<'b>(c: &Call<'b>, index: usize) -> Expr<'b> {
    if c.has("wrap") { c[index] & 31 } else { extreme("min", false, c[index], c.i32(32)) }
}

/// The lowest `count` bits, all of them from 32 on.
fn low_bits(count: Expr) -> Expr {
    count.below(32).select((1 << count) - 1, -1)
}

pub fn bit_mask<'b>(c: &Call<'b>) -> Expr<'b> {
    let start = count(c, 0);
    low_bits(start + count(c, 1)) & !low_bits(start)
}

pub fn extend<'b>(c: &Call<'b>) -> Expr<'b> {
    let kept = low_bits(count(c, 1));
    let (field, sign) = (c[0] & kept, kept ^ kept.lshr(1));
    if c.has("sext") { (field ^ sign) - sign } else { field }
}

/// `fns(mask, base, n)`: the position of the nth set bit from `base`, downwards if `n` is negative, or -1.
pub fn nth_set_bit<'b>(c: &Call<'b>) -> Expr<'b> {
    let (downwards, n) = (c[2].lt(0), c[2].lt(0).select(-c[2], c[2]));
    let mirrored = |position: Expr<'b>| downwards.select(31 - position, position);
    let (mask, base) = (downwards.select(c[0].apply("llvm.bitreverse", &[]), c[0]), mirrored(c[1] & 31));
    let start = [mask & (n.eq(0).select(n.like(1), -1) << base), n];
    let [left, _] =
        c.builder.repeat_while(start, |[left, n]| left.ne(0) & !n.below(2), |[left, n]| [left & (left - 1), n - 1]);
    left.ne(0).select(mirrored(trailing_zeros(left)), -1)
}
