//! Tests at run time that choose between a loop and a faster version of it.

use crate::llvm::{Cast, Expr};
use crate::tables::address_spaces::GENERIC;

pub fn is_aligned(pointer: Expr, alignment: u32) -> Expr {
    misalignment(pointer, alignment).eq(0)
}

/// How many bytes, as an `i32`, a pointer lies past a multiple of `alignment`.
pub fn misalignment(pointer: Expr, alignment: u32) -> Expr {
    pointer.cast(Cast::PtrToInt, pointer.builder.module().int(32)) & i64::from(alignment - 1)
}

/// The generic addresses from `low` up to `high`, as `i64`s.
#[derive(Clone, Copy)]
pub struct Span<'b> {
    low: Expr<'b>,
    high: Expr<'b>,
}

impl<'b> Span<'b> {
    /// All that a loop touches if it accesses `bytes` in each of its trips, of which there is at least one.
    pub fn of_walk(start: Expr<'b>, stride: Expr<'b>, trips: Expr<'b>, bytes: i64) -> Self {
        let (start, travel) = (address(start), stride * (trips - 1));
        Span { low: start + travel.smin(0), high: start + travel.smax(0) + bytes }
    }

    pub fn overlaps(self, other: Span<'b>) -> Expr<'b> {
        self.low.slt(other.high) & other.low.slt(self.high)
    }
}

/// The generic address, as an `i64`.
pub fn address(pointer: Expr) -> Expr {
    let module = pointer.builder.module();
    pointer.convert(module.pointer(GENERIC)).cast(Cast::PtrToInt, module.int(64))
}
