//! The compiler runtime's 128-bit helpers.

use super::row::{Row, Slot::*, row};

pub const FUNCTIONS: &[Row] = &[
    row("__multi3", &[Int128, Int128, Int128], |_, x| x[0] * x[1]),
    row("__divti3", &[Int128, Int128, Int128], |_, x| x[0].sdiv(x[1])),
    row("__modti3", &[Int128, Int128, Int128], |_, x| x[0].srem(x[1])),
    row("__udivti3", &[Int128, Int128, Int128], |_, x| x[0].udiv(x[1])),
    row("__umodti3", &[Int128, Int128, Int128], |_, x| x[0].urem(x[1])),
    row("__ashlti3", &[Int128, Int128, Int], |_, x| x[0] << x[1].convert_signed(x[0].ty())),
    row("__ashrti3", &[Int128, Int128, Int], |_, x| x[0].ashr(x[1].convert_signed(x[0].ty()))),
    row("__lshrti3", &[Int128, Int128, Int], |_, x| x[0].lshr(x[1].convert_signed(x[0].ty()))),
    row("__floattisf", &[Float, Int128], |b, x| x[0].convert_signed(b.module().float())),
    row("__floattidf", &[Double, Int128], |b, x| x[0].convert_signed(b.module().double())),
    row("__floatuntisf", &[Float, Int128], |b, x| x[0].convert_unsigned(b.module().float())),
    row("__floatuntidf", &[Double, Int128], |b, x| x[0].convert_unsigned(b.module().double())),
    row("__fixsfti", &[Int128, Float], |b, x| x[0].convert_signed(b.module().int(128))),
    row("__fixdfti", &[Int128, Double], |b, x| x[0].convert_signed(b.module().int(128))),
    row("__fixunssfti", &[Int128, Float], |b, x| x[0].convert_unsigned(b.module().int(128))),
    row("__fixunsdfti", &[Int128, Double], |b, x| x[0].convert_unsigned(b.module().int(128))),
];
