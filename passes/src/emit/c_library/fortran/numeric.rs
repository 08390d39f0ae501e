//! `MOD`, `MODULO` and `NORM2` of reals.

use super::descriptor::{Descriptor, Field};
use crate::emit::c_library::bytes::{each, fold};
use crate::emit::c_library::stops::{Place, trap};
use crate::emit::math;
use crate::emit::toolkit::{is_infinite, nan_if};
use crate::emit::when;
use crate::llvm::{Builder, Expr, Type};
use crate::tables::float_formats::two_to;
use crate::tables::math::Math;

/// flang's own runtime stops on a zero divisor too.
pub fn remainder<'b>(x: Expr<'b>, divisor: Expr<'b>) -> Expr<'b> {
    when(divisor.eq(0.0), || _ = trap(x.builder));
    math::call(Math::Fmod, &[x, divisor])
}

/// It has the divisor's sign.
pub fn modulo<'b>(x: Expr<'b>, divisor: Expr<'b>) -> Expr<'b> {
    let rest = remainder(x, divisor);
    let wraps = rest.ne(0.0) & (rest.lt(0.0) ^ divisor.lt(0.0));
    nan_if(is_infinite(divisor) | divisor.is_nan(), wraps.select(rest + divisor, rest).copysign(divisor))
}

pub fn norm<'b>(array: Expr<'b>, real: Type) -> Expr<'b> {
    let array = Descriptor(array);
    norm_of(array.count(), real, |index| array.element(index))
}

/// The result is allocated here, and has the array's dimensions but for the one that is summed.
pub fn norms_along<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    let (module, result, array) = (builder.module(), Descriptor(x[0]), Descriptor(x[1]));
    let (along, place) = (x[2].convert_signed(module.int(64)) - 1, Place { file: x[3], line: x[4], function: "NORM2" });
    place.assert(along.ult(array.rank()), "DIM is a dimension of the array");
    let bytes = array.element_bytes();
    place.assert(bytes.eq(4) | bytes.eq(8), "the kind is 4 or 8");
    result.shape(result.rank(), |at| [at.like(1), array.extent(at.slt(along).select(at, at + 1))]);
    result.allocate(bytes, place);
    let stride = array.get(along, Field::Stride);
    for (kind, real) in [(4, module.float()), (8, module.double())] {
        when(bytes.eq(kind), || {
            each(result.count(), |index| {
                let line = array.element_without(index, Some(along));
                result
                    .base()
                    .offset(index * kind)
                    .store(norm_of(array.extent(along), real, |at| line.offset(at * stride)));
            })
        });
    }
    bytes
}

/// Sums in double. A sum that overflows, or is so small that its terms may have lost bits, is made again to scale.
fn norm_of<'b>(count: Expr<'b>, real: Type, element: impl Fn(Expr<'b>) -> Expr<'b>) -> Expr<'b> {
    let (builder, double) = (count.builder, count.builder.module().double());
    let number = |value| builder.expr(double.real(value));
    let squares = |scale: Option<Expr<'b>>| {
        fold(count, number(0.0), |sum, index| {
            let term = element(index).load(real).convert(double);
            let term = scale.map_or(term, |scale| term * scale);
            term.fma(term, sum)
        })
    };
    let sum = squares(None);
    if real != double {
        return sum.sqrt().convert(real);
    }
    let is_tiny = sum.lt(two_to(-900));
    let to_scale = || {
        let [scale, back] = [600, -600].map(|power| is_tiny.select(number(two_to(power)), two_to(-power)));
        [squares(Some(scale)).sqrt() * back]
    };
    builder.rarely(is_tiny | is_infinite(sum), to_scale, || [sum.sqrt()])[0]
}
