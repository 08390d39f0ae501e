//! Device code for OpenCL's images.
//!
//! CUDA fixes the sampler in a texture object, and knows no channel orders. So the hardware only fetches and stores
//! single pixels, and the rest is computed here from the sampler's bits and from the struct that the host passes.

mod read;
mod write;

use super::toolkit::vector;
use crate::llvm::{Expr, Module, Type};
use crate::tables::address_spaces::GENERIC;
use crate::tables::images::{FIELD_COUNT, Field, SIZES, Shape, order};

/// What a function reads or writes: the letters that end its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Real,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy)]
pub struct Image<'b> {
    shape: &'static Shape,
    /// The generic address of the host's struct.
    description: Expr<'b>,
}

/// The type of the host's struct.
pub fn description_type(module: Module) -> Type {
    module.structure(&[&[module.int(64)][..], &[module.int(32); FIELD_COUNT]].concat())
}

impl<'b> Image<'b> {
    /// `handle` is a value of the image's type, which holds the bits of the struct's address.
    pub fn new(shape: &'static Shape, handle: Expr<'b>) -> Self {
        Image { shape, description: super::pointer_bits::reinterpret(handle, GENERIC) }
    }

    fn module(self) -> Module<'b> {
        self.description.builder.module()
    }

    /// The texture or surface object.
    fn object(self) -> Expr<'b> {
        self.description.load(self.module().int(64))
    }

    pub fn field(self, field: Field) -> Expr<'b> {
        let offset = self.module().field_offset(description_type(self.module()), field as u32 + 1);
        self.description.offset(self.description.builder.i64(offset as i64)).load(self.module().int(32))
    }

    /// `get_image_dim`
    pub fn sizes(self) -> Expr<'b> {
        let mut sizes: Vec<_> = SIZES[..self.shape.axes].iter().map(|&size| self.field(size)).collect();
        sizes.resize(sizes.len().next_power_of_two(), self.description.builder.i32(0));
        vector(&sizes)
    }

    /// A coordinate's position on each axis, and its layer.
    fn split(self, coordinate: Expr<'b>) -> (Vec<Expr<'b>>, Option<Expr<'b>>) {
        let lane = |at: usize| if self.shape.lanes() == 1 { coordinate } else { coordinate.part(at as u32) };
        ((0..self.shape.axes).map(lane).collect(), self.shape.has_layers.then(|| lane(self.shape.axes)))
    }

    fn has_order(self, order: i64) -> Expr<'b> {
        self.field(Field::ChannelOrder).eq(order)
    }

    /// From the order in memory to red, green, blue and alpha, or back.
    fn reorder(self, [x, y, z, w]: [Expr<'b>; 4]) -> [Expr<'b>; 4] {
        let is_reversed = self.has_order(order::BGRA);
        [is_reversed.select(z, x), y, is_reversed.select(x, z), w]
    }
}

/// PTX's vector of `count` operands, from the one numbered `first` on. It has no vectors of three.
fn operand_list(first: usize, count: usize) -> String {
    let operands = (0..count.next_power_of_two()).map(|at| format!("${}", first + at.min(count - 1)));
    format!("{{{}}}", operands.collect::<Vec<_>>().join(", "))
}

/// The constraints of inline assembly for these operands.
fn constraints(operands: &[Expr]) -> String {
    let letter = |operand: &Expr| match operand.ty().int_width() {
        None => "f",
        Some(16) => "h",
        Some(32) => "r",
        Some(_) => "l",
    };
    operands.iter().map(letter).collect::<Vec<_>>().join(",")
}
