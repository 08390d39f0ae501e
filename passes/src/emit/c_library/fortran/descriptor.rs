//! flang's descriptor of an array or a scalar, as its `ISO_Fortran_binding.h` lays it out.

use crate::emit::c_library::bytes::{each, fold, is_null, size};
use crate::emit::c_library::heap::malloc;
use crate::emit::c_library::stops::Place;
use crate::emit::checks::address;
use crate::llvm::Expr;
use crate::tables::address_spaces::GENERIC;

const ELEMENT_BYTES: i64 = 8;
const RANK: i64 = 20;
const TYPE: i64 = 21;
const ATTRIBUTE: i64 = 22;
const EXTRA: i64 = 23;
const DIMENSIONS: i64 = 24;
const DIMENSION_BYTES: i64 = 24;

const ALLOCATABLE: i64 = 2;
const DERIVED: i64 = 42;
const CHARACTER_16: i64 = 43;
const CHARACTER_32: i64 = 44;

/// Where flang 22's description of a derived type says that it has no allocatable component, no finaliser and no
/// defined assignment.
const PLAIN_FLAGS: [i64; 3] = [430, 431, 432];

/// The fields of a dimension, by their offsets. A stride is in bytes.
#[derive(Clone, Copy)]
pub enum Field {
    LowerBound = 0,
    Extent = 8,
    Stride = 16,
}

/// Each method reads the descriptor anew. Numbers are `i64`s, and dimensions and elements count from 0.
#[derive(Clone, Copy)]
pub struct Descriptor<'b>(pub Expr<'b>);

impl<'b> Descriptor<'b> {
    fn at(self, offset: i64) -> Expr<'b> {
        self.0.offset(self.0.builder.i64(offset))
    }

    fn number(self, offset: i64, bits: u32) -> Expr<'b> {
        size(self.at(offset).load(self.0.builder.module().int(bits)))
    }

    /// The first element, or null.
    pub fn base(self) -> Expr<'b> {
        self.0.load(self.0.builder.module().pointer(GENERIC))
    }

    pub fn element_bytes(self) -> Expr<'b> {
        self.number(ELEMENT_BYTES, 64)
    }

    pub fn rank(self) -> Expr<'b> {
        self.number(RANK, 8)
    }

    pub fn is_allocatable(self) -> Expr<'b> {
        self.number(ATTRIBUTE, 8).eq(ALLOCATABLE)
    }

    pub fn character_bytes(self) -> Expr<'b> {
        let code = self.number(TYPE, 8);
        code.eq(CHARACTER_32).select(code.like(4), code.eq(CHARACTER_16).select(code.like(2), 1))
    }

    /// Whether a copy of its bytes is a copy of its value.
    pub fn is_plain(self) -> Expr<'b> {
        let (builder, yes) = (self.0.builder, self.0.builder.bool(true));
        let ask_type = || {
            // Its address follows the last dimension.
            let ty = Descriptor(Descriptor(self.place(self.rank(), Field::LowerBound)).base());
            let ask = || [PLAIN_FLAGS.into_iter().fold(yes, |all, flag| all & ty.number(flag, 8).ne(0))];
            builder.branch(is_null(ty.0), || [yes], ask)
        };
        builder.branch(self.number(TYPE, 8).eq(DERIVED) & (self.number(EXTRA, 8) & 1).ne(0), ask_type, || [yes])[0]
    }

    fn place(self, dimension: Expr<'b>, field: Field) -> Expr<'b> {
        self.0.offset(dimension * DIMENSION_BYTES + (DIMENSIONS + field as i64))
    }

    pub fn get(self, dimension: Expr<'b>, field: Field) -> Expr<'b> {
        self.place(dimension, field).load(dimension.ty())
    }

    fn set(self, dimension: Expr<'b>, field: Field, value: Expr) {
        self.place(dimension, field).store(value);
    }

    pub fn extent(self, dimension: Expr<'b>) -> Expr<'b> {
        self.get(dimension, Field::Extent).smax(0)
    }

    pub fn count(self) -> Expr<'b> {
        fold(self.rank(), self.0.builder.i64(1), |count, dimension| count * self.extent(dimension))
    }

    pub fn is_contiguous(self) -> Expr<'b> {
        // The stride that the next dimension needs, or -1 after one that had another.
        let next_stride = fold(self.rank(), self.element_bytes(), |stride, dimension| {
            let extent = self.extent(dimension);
            let follows = extent.eq(1) | self.get(dimension, Field::Stride).eq(stride);
            (stride.sge(0) & follows).select(stride * extent, -1)
        });
        next_stride.sge(0)
    }

    /// The lowest address that it covers, and the one after the highest.
    pub fn span(self) -> [Expr<'b>; 2] {
        let travel = |dimension| (self.extent(dimension) - 1) * self.get(dimension, Field::Stride);
        let start = address(self.base());
        [
            fold(self.rank(), start, |low, dimension| low + travel(dimension).smin(0)),
            fold(self.rank(), start + self.element_bytes(), |high, dimension| high + travel(dimension).smax(0)),
        ]
    }

    /// The address of an element, in array element order. A scalar stands for every element.
    pub fn element(self, index: Expr<'b>) -> Expr<'b> {
        self.element_without(index, None)
    }

    /// The same for the array that is left when one dimension stays at its start.
    pub fn element_without(self, index: Expr<'b>, skipped: Option<Expr<'b>>) -> Expr<'b> {
        let (builder, rank) = (self.0.builder, self.rank());
        let step = |[dimension, index, place]: [Expr<'b>; 3]| {
            let extent = self.extent(dimension);
            let extent = skipped.map_or(extent, |skipped| dimension.eq(skipped).select(extent.like(1), extent));
            // The last dimension needs no division.
            let [beyond] = builder.branch((dimension + 1).eq(rank), || [index.like(0)], || [index.udiv(extent)]);
            [dimension + 1, beyond, place.offset((index - beyond * extent) * self.get(dimension, Field::Stride))]
        };
        builder.repeat_while([builder.i64(0), index, self.base()], |[dimension, ..]| dimension.slt(rank), step)[2]
    }

    /// Gives it new, contiguous memory for the extents that it has.
    pub fn allocate(self, element_bytes: Expr<'b>, place: Place) {
        self.at(ELEMENT_BYTES).store(element_bytes);
        let bytes = fold(self.rank(), element_bytes, |stride, dimension| {
            self.set(dimension, Field::Stride, stride);
            stride * self.extent(dimension)
        });
        self.0.store(allocate(bytes, place));
    }

    /// Sets the lower bound and the extent of its first `rank` dimensions.
    pub fn shape(self, rank: Expr<'b>, bounds: impl FnOnce(Expr<'b>) -> [Expr<'b>; 2]) {
        each(rank, |dimension| {
            let [lower_bound, extent] = bounds(dimension);
            self.set(dimension, Field::LowerBound, extent.ne(0).select(lower_bound, 1));
            self.set(dimension, Field::Extent, extent);
        });
    }
}

/// Never null, since an empty array counts as allocated.
pub fn allocate<'b>(bytes: Expr<'b>, place: Place) -> Expr<'b> {
    let block = malloc(bytes.umax(1));
    place.assert(!is_null(block), "the device's heap has room");
    block
}
