//! `convert_TYPE`, with saturation and rounding.

use super::integer::saturated;
use super::{Generic, Table, width_suffix};
use crate::emit::fallbacks::Portable;
use crate::emit::toolkit::narrow;
use crate::llvm::{Expr, Signedness, Type, TypeKind};
use crate::tables::builtins::Scalar;
use crate::tables::float_formats::Format;
use crate::tables::opencl_library::{ELEMENTS, INTEGERS, NUMBERS, ROUNDINGS, WIDTHS};
use crate::tables::ptx_words::Rounding::{self, Down, Nearest, Up};

fn to_integer<'b>(c: &Generic<'b>, x: Expr<'b>, sign: Signedness, saturates: bool, mode: Option<Rounding>) -> Expr<'b> {
    let to = c.result.scalar();
    if !x.ty().is_real() {
        return if saturates { saturated(x, c.sign(), to, sign) } else { x.convert_as(c.sign(), to) };
    }
    let x = c.widened(x);
    let whole = match mode {
        Some(Nearest) => x.apply("llvm.rint", &[]),
        Some(Up) => x.apply("llvm.ceil", &[]),
        Some(Down) => x.apply("llvm.floor", &[]),
        _ => x,
    };
    if saturates {
        c.builder.intrinsic(&format!("llvm.fpto{}i.sat", sign.letter()), &[to, x.ty()], &[whole])
    } else {
        // Out of range, OpenCL's result is some number, and LLVM's is poison.
        whole.convert_as(sign, to).frozen()
    }
}

/// Any number as a half, a float or a double, or in its own type.
pub(super) fn to_real<'b>(c: &Generic<'b>, x: Expr<'b>, to: Type<'b>, mode: Rounding) -> Expr<'b> {
    let float = c.module().float();
    let letter = if to == float { "f" } else { "d" };
    match (x.ty().kind(), to.kind()) {
        (from, to) if from == to => x,
        (TypeKind::Double, TypeKind::Half) => narrow::round_once(c, to, mode, |mode| to_real(c, x, float, mode)),
        // An integer that is no float lies far beyond every half.
        (_, TypeKind::Half) => narrow::round(c, to_real(c, x, float, mode), to, mode),
        (TypeKind::Double, _) if mode != Nearest => c.instruction(format!("d2f.{mode}{}", c.ftz()), &[x]),
        (TypeKind::Int(bits), _) if mode != Nearest && bits as i32 > Format::of(to.kind()).digits => {
            let word = if bits == 64 { "ll" } else { "i" };
            c.instruction(format!("{}{word}2{letter}.{mode}", c.sign().prefix()), &[x])
        }
        _ => c.widened(x).convert_as(c.sign(), to),
    }
}

pub fn rows(t: &mut Table) {
    for (element, scalar) in ELEMENTS {
        let sign = Signedness::signed_if(matches!(scalar, Scalar::Signed(_)));
        for (&width, (ending, mode)) in WIDTHS.iter().flat_map(|width| ROUNDINGS.map(|rounding| (width, rounding))) {
            let form = |sat| format!("{element} convert_{element}{}{sat}{ending}(T)", width_suffix(width));
            if !INTEGERS(scalar) {
                t.add_in(&[width], NUMBERS, form(""), move |c| {
                    c.by_lane(|[x]| to_real(c, x, c.result.scalar(), mode.unwrap_or(Nearest)))
                });
                continue;
            }
            for (sat, saturates) in [("", false), ("_sat", true)] {
                t.add_in(&[width], NUMBERS, form(sat), move |c| {
                    c.by_lane(|[x]| to_integer(c, x, sign, saturates, mode))
                });
            }
        }
    }
}
