//! Instructions on half, bfloat and smaller formats.

use crate::llvm::Expr;
use crate::tables::builtins::Call;
use crate::tables::builtins::call::{each_lane, vector};
use crate::tables::builtins::small_float::{self, Bits, round_off, widen};

/// Leaves out the members of these families that work on double, and fma on float.
pub fn covers(name: &str) -> bool {
    !(name.ends_with(".d") || name.ends_with("f64") || name.starts_with("fma.") && name.ends_with(".f"))
}

pub fn plain_fma<'b>(c: &Call<'b>) -> Expr<'b> {
    small_float::fma_in_float(c, [c[0], c[1], c[2]])
}

pub fn fma<'b>(c: &Call<'b>) -> Expr<'b> {
    let operands = [c[0], c[1], c[2]].map(|operand| each_lane([operand], |[x]| Bits::of(x).flushed_for(c).number()));
    each_lane([small_float::fma(c, operands)], |[x]| Bits::of(x).finished_for(c).number())
}

pub fn extreme<'b>(c: &Call<'b>) -> Expr<'b> {
    let best = |a, b| small_float::extreme_of_bits(c.has("fmax"), c.has("nan"), a, b);
    each_lane([c[0], c[1]], |lane| {
        let [a, b] = lane.map(|x| Bits::of(x).flushed_for(c));
        if !c.has("xorsign") {
            return best(a, b).number();
        }
        let magnitude = best(a.with(a.magnitude()), b.with(b.magnitude()));
        magnitude.with(magnitude.raw | (a.sign() ^ b.sign())).nan_if(magnitude.is_nan()).number()
    })
}

pub fn change_sign<'b>(c: &Call<'b>) -> Expr<'b> {
    each_lane([c[0]], |[x]| small_float::change_sign(Bits::of(x).flushed_for(c), c.has("neg")))
}

/// The bits may differ from the instruction's, but the error is smaller.
pub fn power_of_two<'b>(c: &Call<'b>) -> Expr<'b> {
    each_lane([c[0]], |[x]| {
        let power = small_float::narrow(c, c.nvvm("ex2.approx", &[widen(c, x)]), x.ty(), "rn");
        Bits::of(power).flushed_for(c).number()
    })
}

/// The first of two operands goes in the upper lane.
pub fn narrow<'b>(c: &Call<'b>) -> Expr<'b> {
    let convert = |&x| Bits::of(small_float::narrow(c, x, c.result.scalar(), c.word(1))).finished_for(c).number();
    let lanes: Vec<_> = c.arguments.iter().rev().map(convert).collect();
    if lanes.len() == 1 { lanes[0] } else { vector(&lanes) }
}

pub fn to_tensor_float<'b>(c: &Call<'b>) -> Expr<'b> {
    const UNIT: i64 = 1 << 13;
    let float = Bits::of(c[0]);
    let rounded = round_off(float.raw, 13, c.word(1)) & -UNIT;
    if !c.has("rna") {
        return float.with(rounded).nan_if(float.is_nan()).finished_for(c).raw & -UNIT;
    }
    // This mode has no rule for a NaN: its bits are cut off, and `.satfinite` steps it back as it does an infinity.
    let result = float.with(float.is_nan().select(float.raw & -UNIT, rounded));
    if c.has("satfinite") {
        result.magnitude().ge(float.infinity).select(result.raw - UNIT, result.raw)
    } else {
        result.raw
    }
}

/// An 8-bit float.
struct Byte {
    fraction_bits: i64,
    bias: i64,
    largest: f64,
}

fn byte_format(c: &Call) -> Byte {
    match c.has("e4m3x2") {
        true => Byte { fraction_bits: 3, bias: 7, largest: 448.0 },
        false => Byte { fraction_bits: 2, bias: 15, largest: 57344.0 },
    }
}

/// Always saturates.
pub fn to_bytes<'b>(c: &Call<'b>) -> Expr<'b> {
    let Byte { fraction_bits, bias, largest } = byte_format(c);
    let floats = if c.has("ff") { vector(&[c[1], c[0]]) } else { widen(c, c[0]) };
    each_lane([floats], |[x]| {
        let (float, size) = (Bits::of(x), x.abs().min(largest));
        let dropped = 23 - fraction_bits;
        let normal = round_off(Bits::of(size).raw, dropped, "rn").lshr(dropped) - ((127 - bias) << fraction_bits);
        // The sum's last place is the smallest subnormal.
        let subnormal = Bits::of(size + 2f64.powi((dropped + 1 - bias) as i32)).raw & 0xFF;
        let code = size.lt(2f64.powi(1 - bias as i32)).select(subnormal, normal);
        let signed = if c.has("relu") { float.raw.ge(0).select(code, 0) } else { code | float.sign().lshr(24) };
        float.is_nan().select(c.i32(0x7F), signed).convert(c.module().int(8))
    })
}

pub fn from_bytes<'b>(c: &Call<'b>) -> Expr<'b> {
    let (module, Byte { fraction_bits, bias, .. }) = (c.module(), byte_format(c));
    each_lane([c[0].bitcast(module.int(8).vector(2))], |[byte]| {
        let code = byte.convert_unsigned(module.int(16));
        let unscaled = ((code & 0x80) << 8 | (code & 0x7F) << (10 - fraction_bits)).bitcast(module.half());
        let scaled = (widen(c, unscaled) * 2f64.powi(15 - bias as i32)).convert(module.half());
        Bits::of(scaled).nan_if((code & 0x7F).eq(0x7F)).finished_for(c).number()
    })
}
