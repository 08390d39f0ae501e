//! `read_image*`, by the formulas of OpenCL's specification. With a constant sampler only its own case is left.

use super::{Channel, Image, constraints, operand_list};
use crate::emit::toolkit::branch;
use crate::llvm::Expr;
use crate::tables::images::{Field, SIZES, order, sampler};

type Pixel<'b> = [Expr<'b>; 4];

fn floor(x: Expr) -> Expr {
    x.apply("llvm.floor", &[])
}

fn nearest_whole(x: Expr) -> Expr {
    x.apply("llvm.rint", &[])
}

/// `condition ? then() : otherwise`, with no code for `then` if the condition is known to fail.
fn only_if<'b>(condition: Expr<'b>, then: impl FnOnce() -> Expr<'b>, otherwise: Expr<'b>) -> Expr<'b> {
    if condition.value.as_int() == Some(0) { otherwise } else { condition.select(then(), otherwise) }
}

struct Reader<'b> {
    image: Image<'b>,
    channel: Channel,
    sampler: Expr<'b>,
    layer: Option<Expr<'b>>,
}

impl<'b> Image<'b> {
    /// The red, green, blue and alpha at a coordinate of ints or floats. `sampler` is an `i32`, and 0 stands for none.
    pub fn read(self, channel: Channel, sampler: Expr<'b>, coordinate: Expr<'b>) -> Pixel<'b> {
        let (position, layer) = self.split(coordinate);
        let reader = Reader { image: self, channel, sampler, layer: layer.map(|layer| self.nearest_layer(layer)) };
        let stored = if self.shape.is_buffer {
            reader.fetch(&position)
        } else if position[0].ty().is_real() {
            reader.sample(&position)
        } else {
            // With integers, OpenCL defines only samplers that do not scale, filter or repeat.
            let float = self.module().float();
            reader.fetch_or_border(&position.iter().map(|index| index.convert_signed(float)).collect::<Vec<_>>())
        };
        self.reorder(self.fill_missing(stored))
    }

    fn nearest_layer(self, layer: Expr<'b>) -> Expr<'b> {
        let int = self.module().int(32);
        let whole = if layer.ty().is_real() {
            layer.builder.intrinsic("llvm.fptosi.sat", &[int, layer.ty()], &[nearest_whole(layer)])
        } else {
            layer
        };
        whole.smax(0).smin(self.field(Field::ArraySize) - 1)
    }

    /// A colour that the image lacks is 0, and a missing alpha is 1.
    fn fill_missing(self, [x, y, z, w]: Pixel<'b>) -> Pixel<'b> {
        let number = |value| x.builder.expr(x.ty().int(value));
        let has_one = self.has_order(order::R);
        let is_short = has_one | self.has_order(order::RG);
        [x, has_one.select(number(0), y), is_short.select(number(0), z), is_short.select(number(1), w)]
    }
}

impl<'b> Reader<'b> {
    fn addresses_by(&self, mode: i64) -> Expr<'b> {
        (self.sampler & sampler::ADDRESS_MASK).eq(mode)
    }

    fn size(&self, axis: usize) -> Expr<'b> {
        self.image.field(SIZES[axis]).convert_signed(self.image.module().float())
    }

    /// The stored channels at whole indices, which the texture clamps to its edges.
    fn fetch(&self, indices: &[Expr<'b>]) -> Pixel<'b> {
        let module = self.image.module();
        let (ty, name, letter) = match self.channel {
            Channel::Real => (module.float(), "f32", "=f,"),
            Channel::Signed => (module.int(32), "s32", "=r,"),
            Channel::Unsigned => (module.int(32), "u32", "=r,"),
        };
        let operands = [&[self.image.object()], self.layer.as_slice(), indices].concat();
        let text = format!(
            "tex.{}.v4.{name}.{} {{$0, $1, $2, $3}}, [$4, {}];",
            self.image.shape.geometry(),
            if indices[0].ty().is_real() { "f32" } else { "s32" },
            operand_list(5, operands.len() - 1)
        );
        // A kernel cannot change an image that it reads, so LLVM may merge and hoist the fetch.
        let constraints = letter.repeat(4) + &constraints(&operands);
        let pixel = self.sampler.builder.asm(module.structure(&[ty; 4]), &text, &constraints, false, &operands);
        [0, 1, 2, 3].map(|at| pixel.part(at))
    }

    fn fetch_or_border(&self, indices: &[Expr<'b>]) -> Pixel<'b> {
        let beyond = |(axis, index): (usize, &Expr<'b>)| index.lt(0.0) | index.ge(self.size(axis));
        let is_outside = || indices.iter().enumerate().map(beyond).reduce(|a, b| a | b).expect("it has an axis");
        let is_border =
            only_if(self.addresses_by(sampler::ADDRESS_CLAMP), is_outside, self.sampler.builder.bool(false));
        self.fetch(indices).map(|value| only_if(is_border, || value.builder.expr(value.ty().zero()), value))
    }

    /// A coordinate in pixels, brought into the image if that repeats.
    fn in_pixels(&self, axis: usize, s: Expr<'b>) -> Expr<'b> {
        let scaled = || {
            let repeated = only_if(self.addresses_by(sampler::ADDRESS_REPEAT), || s - floor(s), s);
            let mirrored = || (s - nearest_whole(s * 0.5) * 2.0).abs();
            only_if(self.addresses_by(sampler::ADDRESS_MIRRORED_REPEAT), mirrored, repeated) * self.size(axis)
        };
        only_if((self.sampler & sampler::NORMALIZED_COORDS).ne(0), scaled, s)
    }

    /// In an image that repeats, the index just past one edge is that of the other edge.
    fn wrapped(&self, axis: usize, index: Expr<'b>) -> Expr<'b> {
        let wrap = || {
            let size = self.size(axis);
            index.lt(0.0).select(index + size, index.ge(size).select(index - size, index))
        };
        only_if(self.addresses_by(sampler::ADDRESS_REPEAT), wrap, index)
    }

    fn sample(&self, position: &[Expr<'b>]) -> Pixel<'b> {
        let position: Vec<_> = position.iter().enumerate().map(|(axis, &s)| self.in_pixels(axis, s)).collect();
        let nearest = || {
            let indices = position.iter().enumerate().map(|(axis, &u)| self.wrapped(axis, floor(u)));
            self.fetch_or_border(&indices.collect::<Vec<_>>())
        };
        if self.channel != Channel::Real {
            return nearest();
        }
        branch((self.sampler & sampler::FILTER_LINEAR).ne(0), || self.interpolate(&position), nearest)
    }

    /// The weighted sum of the 2, 4 or 8 pixels around a position. The hardware's own weights would have 8 bits.
    fn interpolate(&self, position: &[Expr<'b>]) -> Pixel<'b> {
        let neighbours = |(axis, &u): (usize, &Expr<'b>)| {
            let low = floor(u - 0.5);
            let fraction = u - 0.5 - low;
            [(self.wrapped(axis, low), 1.0 - fraction), (self.wrapped(axis, low + 1.0), fraction)]
        };
        let axes: Vec<_> = position.iter().enumerate().map(neighbours).collect();
        let corner = |number: usize| {
            let (indices, weights): (Vec<_>, Vec<_>) =
                axes.iter().enumerate().map(|(axis, sides)| sides[number >> axis & 1]).unzip();
            (self.fetch_or_border(&indices), weights.into_iter().reduce(|a, b| a * b).expect("it has an axis"))
        };
        let (first, weight) = corner(0);
        (1..1 << axes.len()).map(corner).fold(first.map(|value| value * weight), |sum, (pixel, weight)| {
            std::array::from_fn(|at| pixel[at].fma(weight, sum[at]))
        })
    }
}
