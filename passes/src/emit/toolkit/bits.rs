//! Values as their bits.

use crate::llvm::{Cast, Expr, Extreme, Type};
use crate::tables::float_formats::Format;
use crate::tables::ptx_words::Rounding;

/// A number, a vector or a pointer as one integer.
pub fn as_integer(value: Expr) -> Expr {
    let module = value.builder.module();
    let cast = if value.ty().address_space().is_some() { Cast::PtrToInt } else { Cast::BitCast };
    value.cast(cast, module.int(module.bits_of(value.ty())))
}

pub fn from_integer<'b>(value: Expr<'b>, ty: Type<'b>) -> Expr<'b> {
    value.cast(if ty.address_space().is_some() { Cast::IntToPtr } else { Cast::BitCast }, ty)
}

pub fn sign_bit(x: Expr) -> Expr {
    as_integer(x).slt(0)
}

/// Adds to a float's bits what rounds them when the lowest `dropped` are cut off.
pub fn round_off(bits: Expr, dropped: i64, rounding: Rounding) -> Expr {
    let all = (1 << dropped) - 1;
    match rounding {
        Rounding::Nearest => bits + all / 2 + (bits.lshr(dropped) & 1),
        Rounding::NearestAway => bits + (all / 2 + 1),
        Rounding::Up => bits + (!bits.ashr(31) & all),
        Rounding::Down => bits + (bits.ashr(31) & all),
        Rounding::TowardZero => bits,
    }
}

/// A floating-point number of up to 32 bits as an integer, which no denormal mode affects.
#[derive(Clone, Copy)]
pub struct Bits<'b> {
    pub raw: Expr<'b>,
    ty: Type<'b>,
    pub sign_bit: i64,
    pub infinity: i64,
}

impl<'b> Bits<'b> {
    pub fn of(number: Expr<'b>) -> Self {
        let Format { width, digits, max_exponent } = Format::of(number.ty().kind());
        let (sign_bit, infinity) = (1 << (width - 1), i64::from(2 * max_exponent + 1) << (digits - 1));
        Bits { raw: as_integer(number), ty: number.ty(), sign_bit, infinity }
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
        self.magnitude().sgt(self.infinity)
    }

    /// Whether it is zero or subnormal.
    pub fn is_tiny(self) -> Expr<'b> {
        (self.raw & self.infinity).eq(0)
    }

    /// Cards make one NaN only, with every bit set but the sign.
    pub fn nan_if(self, condition: Expr<'b>) -> Self {
        self.with(condition.select(self.raw.like(self.sign_bit - 1), self.raw))
    }

    /// PTX's `neg`.
    pub fn negated(self) -> Self {
        self.with(self.raw ^ self.sign_bit).nan_if(self.is_nan())
    }

    /// PTX's `abs`.
    pub fn abs(self) -> Self {
        self.with(self.magnitude()).nan_if(self.is_nan())
    }

    /// PTX's `min` and `max`, in which -0 is less than +0 and a NaN loses unless `keeps_nan`.
    pub fn extreme(self, which: Extreme, keeps_nan: bool, other: Self) -> Self {
        let rank = |x: Self| x.raw.slt(0).select(!x.magnitude(), x.raw);
        let is_better = match which {
            Extreme::Min => rank(self).slt(rank(other)),
            Extreme::Max => rank(self).sgt(rank(other)),
        };
        let (is_nan, other_is_nan) = (self.is_nan(), other.is_nan());
        let best = self.with((other_is_nan | (!is_nan & is_better)).select(self.raw, other.raw));
        best.nan_if(if keeps_nan { is_nan | other_is_nan } else { is_nan & other_is_nan })
    }
}
