//! Exact half and bfloat operations on any card, for the rows of `half` and for fallbacks.
//!
//! Where a function flushes float subnormals, LLVM's back end flushes half ones too, which CUDA's functions never do.
//! There the work is kept out of its sight, in assembly or in integers.

use super::Call;
use super::call::{each_lane, packed};
use crate::llvm::{Expr, Type, TypeKind};

pub(super) fn is_half(ty: Type) -> bool {
    ty.scalar().kind() == TypeKind::Half
}

/// As in PTX: `f16`, `bf16x2` and so on.
pub(super) fn suffix(ty: Type) -> String {
    format!("{}{}", if is_half(ty) { "f16" } else { "bf16" }, if ty.lanes().is_some() { "x2" } else { "" })
}

/// A floating-point number as an integer, which no denormal mode affects.
#[derive(Clone, Copy)]
pub(super) struct Bits<'b> {
    pub raw: Expr<'b>,
    ty: Type<'b>,
    pub sign_bit: i64,
    pub infinity: i64,
}

impl<'b> Bits<'b> {
    pub fn of(number: Expr<'b>) -> Self {
        let (sign_bit, infinity) = match number.ty().kind() {
            TypeKind::Half => (0x8000, 0x7C00),
            TypeKind::BFloat => (0x8000, 0x7F80),
            _ => (0x8000_0000, 0x7F80_0000),
        };
        Bits { raw: packed(number), ty: number.ty(), sign_bit, infinity }
    }

    pub fn with(self, raw: Expr<'b>) -> Self {
        Bits { raw, ..self }
    }

    pub fn number(self) -> Expr<'b> {
        self.raw.bitcast(self.ty)
    }

    pub fn sign(self) -> Expr<'b> {
        self.raw & self.sign_bit
    }

    pub fn magnitude(self) -> Expr<'b> {
        self.raw & (self.sign_bit - 1)
    }

    pub fn is_nan(self) -> Expr<'b> {
        self.magnitude().gt(self.infinity)
    }

    /// Whether it is zero or subnormal.
    pub fn is_tiny(self) -> Expr<'b> {
        (self.raw & self.infinity).eq(0)
    }

    /// Cards make one NaN only, with every bit set but the sign.
    pub fn nan_if(self, condition: Expr<'b>) -> Self {
        self.with(condition.select(self.raw.like(self.sign_bit - 1), self.raw))
    }

    /// Applies `.ftz`, if the intrinsic has it.
    pub fn flushed_for(self, c: &Call) -> Self {
        if c.has("ftz") { self.with(self.is_tiny().select(self.sign(), self.raw)) } else { self }
    }

    /// Applies the modifiers that an intrinsic has for its result.
    pub fn finished_for(self, c: &Call) -> Self {
        let mut result = self.flushed_for(c);
        if c.has("satfinite") {
            result = result.with(result.sign() | result.magnitude().min(self.infinity - 1));
        }
        if c.has("relu") || c.has("sat") {
            result = result.with(result.raw.max(0));
        }
        if c.has("sat") {
            let one = packed(self.number().like(1.0));
            return result.with(self.is_nan().select(one.like(0), result.raw.min(one)));
        }
        result.nan_if(self.is_nan())
    }
}

/// The same value as a float, in each lane.
pub(super) fn widen<'b>(c: &Call<'b>, value: Expr<'b>) -> Expr<'b> {
    let (float, word) = (c.module().float(), c.module().int(32));
    each_lane([value], |[x]| match is_half(x.ty()) {
        true if c.flushes() => c.builder.asm(float, "cvt.f32.f16 $0, $1;", "=f,h", false, &[packed(x)]),
        true => x.convert(float),
        false => (packed(x).convert_unsigned(word) << 16).bitcast(float),
    })
}

/// A float rounded to `ty`, which is half or bfloat, in one of PTX's modes.
pub(super) fn narrow<'b>(c: &Call<'b>, value: Expr<'b>, ty: Type, mode: &str) -> Expr<'b> {
    match (is_half(ty), mode) {
        (true, "rn") => value.convert(ty),
        (true, _) => c
            .builder
            .asm(c.module().int(16), &format!("cvt.{mode}.f16.f32 $0, $1;"), "=h,f", false, &[value])
            .bitcast(ty),
        (false, "rn" | "rz") if c.supports("f2bf16.rn") => c.nvvm(format!("f2bf16.{mode}"), &[value]),
        (false, _) => {
            let float = Bits::of(value);
            let rounded = float.with(round_off(float.raw, 16, mode)).nan_if(float.is_nan());
            rounded.raw.lshr(16).convert(c.module().int(16)).bitcast(ty)
        }
    }
}

/// Adds to a float's bits what rounds them when the lowest `dropped` are cut off.
pub(super) fn round_off<'b>(bits: Expr<'b>, dropped: i64, mode: &str) -> Expr<'b> {
    let all = (1 << dropped) - 1;
    match mode {
        "rn" => bits + all / 2 + (bits.lshr(dropped) & 1),
        "rna" => bits + (all / 2 + 1),
        "rp" => bits + (!(bits >> 31) & all),
        "rm" => bits + ((bits >> 31) & all),
        _ => bits,
    }
}

/// Rounds once to `ty` what `as_float` can compute in any mode. For the nearest, the float in between is rounded to
/// odd, so that it is a tie only if the exact value is.
pub(super) fn narrow_exactly<'b>(c: &Call<'b>, ty: Type, mode: &str, as_float: impl Fn(&str) -> Expr<'b>) -> Expr<'b> {
    if mode != "rn" {
        return narrow(c, as_float(mode), ty, mode);
    }
    let (below, above) = (as_float("rm"), as_float("rp"));
    narrow(c, (packed(below) & 1).ne(0).select(below, above), ty, mode)
}

pub(super) fn fma_in_float<'b>(c: &Call<'b>, operands: [Expr<'b>; 3]) -> Expr<'b> {
    each_lane(operands, |lane| {
        let floats = lane.map(|operand| widen(c, operand));
        narrow_exactly(c, lane[0].ty(), "rn", |mode| c.nvvm(format!("fma.{mode}.f"), &floats))
    })
}

/// An fma that neither LLVM nor ptxas will flush, or merge with its neighbours.
pub(super) fn pinned_fma<'b>(c: &Call<'b>, operands: [Expr<'b>; 3]) -> Expr<'b> {
    let ty = operands[0].ty();
    let instruction = format!("fma.rn.{}", suffix(ty));
    if !c.supports(&instruction) {
        return fma_in_float(c, operands);
    }
    let (words, registers) = (operands.map(packed), if ty.lanes().is_some() { "=r,r,r,r" } else { "=h,h,h,h" });
    c.builder.asm(words[0].ty(), &format!("{instruction} $0, $1, $2, $3;"), registers, false, &words).bitcast(ty)
}

/// LLVM's own bfloat fma rounds twice on most targets, so only that for half is left to it.
pub(super) fn fma<'b>(c: &Call<'b>, operands: [Expr<'b>; 3]) -> Expr<'b> {
    let [a, b, sum] = operands;
    if is_half(a.ty()) && c.supports("fma.rn.f16") && !c.flushes() { a.fma(b, sum) } else { pinned_fma(c, operands) }
}

/// PTX's `min` and `max`, in which -0 is less than +0 and a NaN loses unless `keeps_nan`.
pub(super) fn extreme_of_bits<'b>(is_max: bool, keeps_nan: bool, a: Bits<'b>, b: Bits<'b>) -> Bits<'b> {
    let rank = |x: Bits<'b>| x.raw.lt(0).select(!x.magnitude(), x.raw);
    let a_is_better = if is_max { rank(a).gt(rank(b)) } else { rank(a).lt(rank(b)) };
    let (a_is_nan, b_is_nan) = (a.is_nan(), b.is_nan());
    let best = a.with((b_is_nan | (!a_is_nan & a_is_better)).select(a.raw, b.raw));
    best.nan_if(if keeps_nan { a_is_nan | b_is_nan } else { a_is_nan & b_is_nan })
}

/// `neg`, or else `abs`.
pub(super) fn change_sign(x: Bits, negates: bool) -> Expr {
    x.with(if negates { x.raw ^ x.sign_bit } else { x.magnitude() }).nan_if(x.is_nan()).number()
}
