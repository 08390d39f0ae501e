//! Exact half and bfloat operations on any card.
//!
//! Where a function flushes float subnormals, LLVM's back end flushes half ones too, which CUDA's functions never do.
//! There the work is kept out of its sight, in assembly or in integers.

use super::{Bits, Device, as_integer, each_lane, round_off};
use crate::llvm::{Expr, Type, TypeKind};
use crate::tables::ptx_words::Rounding::{self, Down, Nearest, TowardZero, Up};

pub fn is_half(ty: Type) -> bool {
    ty.scalar().kind() == TypeKind::Half
}

/// As in PTX: `f16`, `bf16x2` and so on.
pub fn suffix(ty: Type) -> String {
    format!("{}{}", if is_half(ty) { "f16" } else { "bf16" }, if ty.lanes().is_some() { "x2" } else { "" })
}

/// The same value as a float, in each lane.
pub fn widen<'b>(device: &Device<'b>, value: Expr<'b>) -> Expr<'b> {
    let (float, word) = (device.module().float(), device.module().int(32));
    each_lane([value], |[x]| match is_half(x.ty()) {
        true if device.flushes() => device.builder.asm(float, "cvt.f32.f16 $0, $1;", "=f,h", false, &[as_integer(x)]),
        true => x.convert(float),
        false => (as_integer(x).convert_unsigned(word) << 16).bitcast(float),
    })
}

/// A float rounded to `ty`, which is half or bfloat.
pub fn round<'b>(device: &Device<'b>, value: Expr<'b>, ty: Type, rounding: Rounding) -> Expr<'b> {
    match (is_half(ty), rounding) {
        (true, Nearest) => value.convert(ty),
        (true, _) => device
            .builder
            .asm(device.module().int(16), &format!("cvt.{rounding}.f16.f32 $0, $1;"), "=h,f", false, &[value])
            .bitcast(ty),
        (false, Nearest | TowardZero) if device.supports("f2bf16.rn") => {
            device.builder.nvvm(&format!("f2bf16.{rounding}"), &[value])
        }
        (false, _) => {
            let float = Bits::of(value);
            let rounded = float.with(round_off(float.raw, 16, rounding)).nan_if(float.is_nan());
            rounded.raw.lshr(16).convert(device.module().int(16)).bitcast(ty)
        }
    }
}

/// Rounds once to `ty` what `as_float` can compute in any rounding. For the nearest, the float in between is rounded to
/// odd, so that it is a tie only if the exact value is.
pub fn round_once<'b>(
    device: &Device<'b>,
    ty: Type,
    rounding: Rounding,
    as_float: impl Fn(Rounding) -> Expr<'b>,
) -> Expr<'b> {
    if rounding != Nearest {
        return round(device, as_float(rounding), ty, rounding);
    }
    let (below, above) = (as_float(Down), as_float(Up));
    round(device, (as_integer(below) & 1).ne(0).select(below, above), ty, rounding)
}

/// An fma for cards that lack one, where the back end would round twice.
pub fn fma_in_float<'b>(device: &Device<'b>, operands: [Expr<'b>; 3]) -> Expr<'b> {
    each_lane(operands, |lane| {
        let floats = lane.map(|operand| widen(device, operand));
        round_once(device, lane[0].ty(), Nearest, |rounding| device.builder.nvvm(&format!("fma.{rounding}.f"), &floats))
    })
}

/// An fma that neither LLVM nor ptxas will flush, or merge with its neighbours.
pub fn pinned_fma<'b>(device: &Device<'b>, operands: [Expr<'b>; 3]) -> Expr<'b> {
    let ty = operands[0].ty();
    let instruction = format!("fma.rn.{}", suffix(ty));
    if !device.supports(&instruction) {
        return fma_in_float(device, operands);
    }
    let (words, registers) = (operands.map(as_integer), if ty.lanes().is_some() { "=r,r,r,r" } else { "=h,h,h,h" });
    device.builder.asm(words[0].ty(), &format!("{instruction} $0, $1, $2, $3;"), registers, false, &words).bitcast(ty)
}

/// LLVM's own bfloat fma rounds twice on most targets, so only that for half is left to it.
pub fn fma<'b>(device: &Device<'b>, operands: [Expr<'b>; 3]) -> Expr<'b> {
    let [a, b, sum] = operands;
    if is_half(a.ty()) && device.supports("fma.rn.f16") && !device.flushes() {
        a.fma(b, sum)
    } else {
        pinned_fma(device, operands)
    }
}
