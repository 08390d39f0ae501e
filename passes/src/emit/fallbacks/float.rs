//! Instructions on half, bfloat and smaller formats.

use super::{Intrinsic, Portable};
use crate::emit::toolkit::narrow::{self, widen};
use crate::emit::toolkit::{Bits, as_integer, each_lane, round_off, vector};
use crate::llvm::{Expr, Extreme};
use crate::tables::float_formats::ByteFormat;
use crate::tables::ptx_words::Modifier::{Ftz, Nan, Relu, Sat, SatFinite, XorSign};
use crate::tables::ptx_words::Rounding;

/// Leaves out the members of these families that work on double, and fma on float.
pub fn covers(name: &str) -> bool {
    !(name.ends_with(".d") || name.ends_with("f64") || name.starts_with("fma.") && name.ends_with(".f"))
}

/// Applies `.ftz`, if the intrinsic has it.
fn flushed<'b>(c: &Intrinsic, x: Bits<'b>) -> Bits<'b> {
    if c.has(Ftz) { x.with(x.is_tiny().select(x.sign(), x.raw)) } else { x }
}

/// Applies the modifiers that an intrinsic has for its result.
fn modified<'b>(c: &Intrinsic, x: Bits<'b>) -> Bits<'b> {
    let mut result = flushed(c, x);
    if c.has(SatFinite) {
        result = result.with(result.sign() | result.magnitude().smin(x.infinity - 1));
    }
    if c.has(Relu) || c.has(Sat) {
        result = result.with(result.raw.smax(0));
    }
    if c.has(Sat) {
        let one = as_integer(x.number().like(1.0));
        return result.with(x.is_nan().select(one.like(0), result.raw.smin(one)));
    }
    result.nan_if(x.is_nan())
}

pub fn plain_fma<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    narrow::fma_in_float(c, [c[0], c[1], c[2]])
}

pub fn fma<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    let operands = [c[0], c[1], c[2]].map(|operand| each_lane([operand], |[x]| flushed(c, Bits::of(x)).number()));
    each_lane([narrow::fma(c, operands)], |[x]| modified(c, Bits::of(x)).number())
}

pub fn extreme<'b>(c: &Intrinsic<'b>, which: Extreme) -> Expr<'b> {
    let best = |a: Bits<'b>, b| a.extreme(which, c.has(Nan), b);
    each_lane([c[0], c[1]], |lane| {
        let [a, b] = lane.map(|x| flushed(c, Bits::of(x)));
        if !c.has(XorSign) {
            return best(a, b).number();
        }
        let magnitude = best(a.with(a.magnitude()), b.with(b.magnitude()));
        magnitude.with(magnitude.raw | (a.sign() ^ b.sign())).nan_if(magnitude.is_nan()).number()
    })
}

pub fn change_sign<'b>(c: &Intrinsic<'b>, change: fn(Bits<'b>) -> Bits<'b>) -> Expr<'b> {
    each_lane([c[0]], |[x]| change(flushed(c, Bits::of(x))).number())
}

/// The bits may differ from the instruction's, but the error is smaller.
pub fn power_of_two<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    each_lane([c[0]], |[x]| {
        let power = narrow::round(c, c.instruction("ex2.approx", &[widen(c, x)]), x.ty(), Rounding::Nearest);
        flushed(c, Bits::of(power)).number()
    })
}

/// The first of two operands goes in the upper lane.
pub fn round<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    let convert = |&x| modified(c, Bits::of(narrow::round(c, x, c.result.scalar(), c.word()))).number();
    let lanes: Vec<_> = c.arguments.iter().rev().map(convert).collect();
    if lanes.len() == 1 { lanes[0] } else { vector(&lanes) }
}

pub fn to_tensor_float<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    const UNIT: i64 = 1 << 13;
    let float = Bits::of(c[0]);
    let rounded = round_off(float.raw, 13, c.word()) & -UNIT;
    if c.word::<Rounding>() != Rounding::NearestAway {
        return modified(c, float.with(rounded).nan_if(float.is_nan())).raw & -UNIT;
    }
    // This mode has no rule for a NaN: its bits are cut off, and `.satfinite` steps it back as it does an infinity.
    let result = float.with(float.is_nan().select(float.raw & -UNIT, rounded));
    if c.has(SatFinite) {
        result.magnitude().sge(float.infinity).select(result.raw - UNIT, result.raw)
    } else {
        result.raw
    }
}

/// From two floats or a pair of halves. Always saturates.
pub fn to_bytes<'b>(c: &Intrinsic<'b>, ByteFormat { fraction_bits, bias, largest }: ByteFormat) -> Expr<'b> {
    let floats = if let [high, low] = c.arguments[..] { vector(&[low, high]) } else { widen(c, c[0]) };
    each_lane([floats], |[x]| {
        let (float, size) = (Bits::of(x), x.abs().min(largest));
        let dropped = 23 - fraction_bits;
        let normal =
            round_off(Bits::of(size).raw, dropped, Rounding::Nearest).lshr(dropped) - ((127 - bias) << fraction_bits);
        // The sum's last place is the smallest subnormal.
        let subnormal = Bits::of(size + 2f64.powi((dropped + 1 - bias) as i32)).raw & 0xFF;
        let code = size.lt(2f64.powi(1 - bias as i32)).select(subnormal, normal);
        let signed = if c.has(Relu) { float.raw.sge(0).select(code, 0) } else { code | float.sign().lshr(24) };
        float.is_nan().select(c.i32(0x7F), signed).convert(c.module().int(8))
    })
}

pub fn from_bytes<'b>(c: &Intrinsic<'b>, ByteFormat { fraction_bits, bias, .. }: ByteFormat) -> Expr<'b> {
    let module = c.module();
    each_lane([c[0].bitcast(module.int(8).vector(2))], |[byte]| {
        let code = byte.convert_unsigned(module.int(16));
        let unscaled = ((code & 0x80) << 8 | (code & 0x7F) << (10 - fraction_bits)).bitcast(module.half());
        let scaled = (widen(c, unscaled) * 2f64.powi(15 - bias as i32)).convert(module.half());
        modified(c, Bits::of(scaled).nan_if((code & 0x7F).eq(0x7F))).number()
    })
}
