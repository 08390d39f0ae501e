//! Assignment of values that are copied as bytes. The right side is read as if before the left is written.

use super::descriptor::{Descriptor, Field, allocate};
use crate::emit::c_library::bytes::{byte, each, fold, is_null, null};
use crate::emit::c_library::heap::free;
use crate::emit::c_library::stops::Place;
use crate::emit::checks::address;
use crate::emit::when;
use crate::llvm::Expr;

/// The length of characters that are allocated by the assignment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    OfRightSide,
    Kept,
}

pub fn assign<'b>(x: &[Expr<'b>], length: Length) -> Expr<'b> {
    let (builder, to, from) = (x[0].builder, Descriptor(x[0]), Descriptor(x[1]));
    let place = Place { file: x[2], line: x[3], function: "assignment" };
    place.assert(to.is_plain(), "the type has no allocatable component, finaliser or defined assignment");
    let old = to.base();
    let [outgrown] = builder.branch(to.is_allocatable(), || [reallocate(to, from, length, place)], || [null(old)]);
    let count = to.count();
    place.assert(from.rank().eq(0) | from.count().eq(count), "both sides have as many elements");
    when(count.ne(0), || {
        let is_one_run = from.count().eq(count)
            & from.element_bytes().eq(to.element_bytes())
            & from.is_contiguous()
            & to.is_contiguous();
        when(is_one_run, || move_bytes(to.base(), from.base(), count * to.element_bytes()));
        when(!is_one_run, || copy_elements(to, from, place));
    });
    // The right side may have been a part of it.
    when(!is_null(outgrown), || _ = free(outgrown));
    old
}

/// Gives the left side new memory if it has none, or the wrong shape or length. Returns the memory to free, or null.
fn reallocate<'b>(to: Descriptor<'b>, from: Descriptor<'b>, length: Length, place: Place) -> Expr<'b> {
    let old = to.base();
    place.assert(from.rank().eq(to.rank()) | (from.rank().eq(0) & !is_null(old)), "the left side has a shape");
    let element_bytes = if length == Length::Kept { to.element_bytes() } else { from.element_bytes() };
    let is_unfit = is_null(old) | element_bytes.ne(to.element_bytes());
    let is_unfit = fold(from.rank(), is_unfit, |any, dimension| any | from.extent(dimension).ne(to.extent(dimension)));
    when(is_unfit, || {
        to.shape(from.rank(), |dimension| [from.get(dimension, Field::LowerBound), from.extent(dimension)]);
        to.allocate(element_bytes, place);
    });
    is_unfit.select(old, null(old))
}

fn copy_elements<'b>(to: Descriptor<'b>, from: Descriptor<'b>, place: Place) {
    let (builder, room) = (to.0.builder, to.element_bytes());
    let (bytes, is_scalar) = (from.element_bytes().umin(room), from.rank().eq(0));
    let ([to_low, to_high], [from_low, from_high]) = (to.span(), from.span());
    let save = || {
        let saved = allocate(from.count() * bytes, place);
        each(from.count(), |index| move_bytes(saved.offset(index * bytes), from.element(index), bytes));
        [saved]
    };
    let [saved] = builder.branch(to_low.ult(from_high) & from_low.ult(to_high), save, || [null(to.base())]);
    let step = is_scalar.select(bytes.like(0), bytes);
    each(to.count(), |index| {
        let [source] = builder.branch(is_null(saved), || [from.element(index)], || [saved.offset(index * step)]);
        let element = to.element(index);
        move_bytes(element, source, bytes);
        // Only characters differ in length.
        each(room - bytes, |at| {
            let starts_character = (at & (to.character_bytes() - 1)).eq(0);
            element.offset(bytes + at).store(byte(starts_character.select(at.like(i64::from(b' ')), 0)));
        });
    });
    when(!is_null(saved), || _ = free(saved));
}

/// `memmove`, which the back end would do byte by byte, in the widest words that the addresses allow.
fn move_bytes<'b>(to: Expr<'b>, from: Expr<'b>, bytes: Expr<'b>) {
    let low_bits = address(to) | address(from) | bytes | 8;
    let (alignment, goes_backwards) = (low_bits & -low_bits, address(from).ult(address(to)));
    for (width, applies) in [(8, alignment.eq(8)), (4, alignment.eq(4)), (1, alignment.ult(4))] {
        when(applies, || {
            each(bytes.udiv(width), |index| {
                let at = goes_backwards.select(bytes - (index + 1) * width, index * width);
                to.offset(at).store(from.offset(at).load(to.builder.module().int(8 * width as u32)));
            })
        });
    }
}
