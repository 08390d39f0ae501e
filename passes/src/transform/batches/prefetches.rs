//! Asks the cache for a row some way ahead of its batches.

use super::rows::Cursor;
use crate::emit::checks::address;
use crate::emit::prefetch;
use crate::llvm::{Builder, Expr};

/// The bytes that a cache holds under one tag, and how far ahead of a row they are asked for.
const CACHE_LINE: i64 = 128;
const PREFETCH_DISTANCE: i64 = 256;
/// More threads than this fill the bus by themselves, and would push each other's lines out of the cache.
const MOST_PREFETCHING_THREADS: i64 = 1 << 16;

pub fn is_small_grid(builder: &Builder) -> Expr<'_> {
    let read = |name: &str| builder.nvvm(&format!("read.ptx.sreg.{name}.x"), &[]);
    (read("nctaid") * read("ntid")).ult(MOST_PREFETCHING_THREADS + 1)
}

/// Asks for each line of the row once, unless the row ends before it.
pub fn ask_ahead<'m>(cursor: &Cursor<'_, 'm>, done: Expr<'m>, size: u32, trips: Expr<'m>) {
    let (builder, place, row) = (done.builder, cursor.place(done, size), cursor.row);
    let bytes = i64::from(size) * row.width();
    let is_new_line = (address(place).convert(done.ty()) & (CACHE_LINE - 1)).ult(bytes);
    let is_in_row = (done + (i64::from(size) + PREFETCH_DISTANCE / row.width())).sle(trips);
    prefetch::insert_if(is_new_line & is_in_row, place, builder.i64(PREFETCH_DISTANCE * row.step.signum()));
}
