//! `<string.h>`, but for what needs a locale or keeps state.

use super::bytes::{byte, copy, fill, first, generic, is_null, null, size, transfer};
use super::heap::malloc;
use super::row::{Row, Slot::*, row};
use crate::emit::when;
use crate::llvm::{Builder, Expr};
use crate::tables::address_spaces::GENERIC;

pub const FUNCTIONS: &[Row] = &[
    row("memcpy", &[Pointer, Pointer, Pointer, Int], |_, x| copy(x[0], x[1], x[2])),
    row("memmove", &[Pointer, Pointer, Pointer, Int], |_, x| transfer("llvm.memmove", x[0], x[1], x[2])),
    row("mempcpy", &[Pointer, Pointer, Pointer, Int], |_, x| copy(x[0], x[1], x[2]).offset(size(x[2]))),
    row("memset", &[Pointer, Pointer, Int, Int], |_, x| fill(x[0], x[1], x[2])),
    row("bzero", &[Void, Pointer, Int], |b, x| fill(x[0], b.i32(0), x[1])),
    row("memcmp", &[Int, Pointer, Pointer, Int], |_, x| compare(x[0], x[1], Some(x[2]), false)),
    row("bcmp", &[Int, Pointer, Pointer, Int], |_, x| compare(x[0], x[1], Some(x[2]), false)),
    row("strcmp", &[Int, Pointer, Pointer], |_, x| compare(x[0], x[1], None, true)),
    row("strncmp", &[Int, Pointer, Pointer, Int], |_, x| compare(x[0], x[1], Some(x[2]), true)),
    row("strlen", &[Int, Pointer], |_, x| length(x[0], None)),
    row("strnlen", &[Int, Pointer, Int], |_, x| length(x[0], Some(x[1]))),
    row("memchr", &[Pointer, Pointer, Int, Int], |_, x| {
        let at = first(x[0].builder, Some(x[2]), |at| x[0].byte_at(at).eq(byte(x[1])));
        at.ult(size(x[2])).select(x[0].offset(at), null(x[0]))
    }),
    row("strchr", &[Pointer, Pointer, Int], |b, x| {
        let at = first(b, None, |at| x[0].byte_at(at).eq(byte(x[1])) | x[0].byte_at(at).eq(0));
        x[0].byte_at(at).eq(byte(x[1])).select(x[0].offset(at), null(x[0]))
    }),
    row("memrchr", &[Pointer, Pointer, Int, Int], |_, x| last(x[0], x[1], size(x[2]))),
    row("strrchr", &[Pointer, Pointer, Int], |_, x| last(x[0], x[1], length(x[0], None) + 1)),
    row("strspn", &[Int, Pointer, Pointer], |_, x| span(x[0], x[1], true)),
    row("strcspn", &[Int, Pointer, Pointer], |_, x| span(x[0], x[1], false)),
    row("strpbrk", &[Pointer, Pointer, Pointer], |_, x| {
        let at = span(x[0], x[1], false);
        x[0].byte_at(at).ne(0).select(x[0].offset(at), null(x[0]))
    }),
    row("strstr", &[Pointer, Pointer, Pointer], |b, x| {
        let wanted = length(x[1], None);
        let is_match = |at| compare(x[0].offset(at), x[1], Some(wanted), false).eq(0);
        let at = first(b, None, |at| is_match(at) | x[0].byte_at(at).eq(0));
        (wanted.eq(0) | x[0].byte_at(at).ne(0)).select(x[0].offset(at), null(x[0]))
    }),
    row("memmem", &[Pointer, Pointer, Int, Pointer, Int], |b, x| {
        let places = size(x[1]).ult(size(x[3])).select(b.i64(0), size(x[1]) - size(x[3]) + 1);
        let at = first(b, Some(places), |at| compare(x[0].offset(at), x[2], Some(x[3]), false).eq(0));
        at.ult(places).select(x[0].offset(at), null(x[0]))
    }),
    row("strtok_r", &[Pointer, Pointer, Pointer, Pointer], next_token),
    row("memccpy", &[Pointer, Pointer, Pointer, Int, Int], |b, x| {
        let at = first(b, Some(x[3]), |at| x[1].byte_at(at).eq(byte(x[2])));
        copy(x[0], x[1], (at + 1).umin(size(x[3])));
        at.ult(size(x[3])).select(x[0].offset(at + 1), null(x[0]))
    }),
    row("strcpy", &[Pointer, Pointer, Pointer], |_, x| copy(x[0], x[1], length(x[1], None) + 1)),
    row("stpcpy", &[Pointer, Pointer, Pointer], |_, x| x[0].offset(copy_text(x[0], x[1], None))),
    row("strncpy", &[Pointer, Pointer, Pointer, Int], |_, x| {
        copy_padded(x[0], x[1], x[2]);
        x[0]
    }),
    row("stpncpy", &[Pointer, Pointer, Pointer, Int], |_, x| x[0].offset(copy_padded(x[0], x[1], x[2]))),
    row("strlcpy", &[Int, Pointer, Pointer, Int], |_, x| copy_within(x[0], x[1], size(x[2]))),
    row("strcat", &[Pointer, Pointer, Pointer], |_, x| append(x[0], x[1], None)),
    row("strncat", &[Pointer, Pointer, Pointer, Int], |_, x| append(x[0], x[1], Some(x[2]))),
    row("strlcat", &[Int, Pointer, Pointer, Int], |_, x| {
        let used = length(x[0], Some(x[2]));
        used + copy_within(x[0].offset(used), x[1], size(x[2]) - used)
    }),
    row("strdup", &[Pointer, Pointer], |_, x| duplicate(x[0], None)).on_heap(),
    row("strndup", &[Pointer, Pointer, Int], |_, x| duplicate(x[0], Some(x[1]))).on_heap(),
];

fn length<'b>(text: Expr<'b>, limit: Option<Expr<'b>>) -> Expr<'b> {
    first(text.builder, limit, |at| text.byte_at(at).eq(0))
}

fn compare<'b>(left: Expr<'b>, right: Expr<'b>, limit: Option<Expr<'b>>, is_text: bool) -> Expr<'b> {
    let (builder, int) = (left.builder, left.builder.module().int(32));
    let at = first(builder, limit, |at| {
        let (left, right) = (left.byte_at(at), right.byte_at(at));
        if is_text { left.ne(right) | left.eq(0) } else { left.ne(right) }
    });
    let difference = || [left.byte_at(at).convert_unsigned(int) - right.byte_at(at).convert_unsigned(int)];
    match limit {
        Some(limit) => builder.branch(at.ult(size(limit)), difference, || [builder.i32(0)])[0],
        None => difference()[0],
    }
}

/// Where `wanted` is last found among `count` bytes, or null.
fn last<'b>(bytes: Expr<'b>, wanted: Expr<'b>, count: Expr<'b>) -> Expr<'b> {
    let after = first(bytes.builder, Some(count), |after| bytes.byte_at(count - 1 - after).eq(byte(wanted)));
    after.ult(count).select(bytes.offset(count - 1 - after), null(bytes))
}

/// How many characters at the start of a text are all in a set, or all outside it.
fn span<'b>(text: Expr<'b>, set: Expr<'b>, is_inside: bool) -> Expr<'b> {
    first(text.builder, None, |at| {
        let character = text.byte_at(at);
        let place = first(text.builder, None, |place| set.byte_at(place).eq(character) | set.byte_at(place).eq(0));
        let found = set.byte_at(place);
        if is_inside { found.eq(0) } else { found.eq(character) }
    })
}

fn next_token<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    let (text, separators, rest) = (generic(x[0]), x[1], x[2]);
    let [text] = builder.branch(is_null(text), || [rest.load(builder.module().pointer(GENERIC))], || [text]);
    let token = text.offset(span(text, separators, true));
    let count = span(token, separators, false);
    let goes_on = token.byte_at(count).ne(0);
    when(goes_on, || terminate(token, count));
    rest.store(token.offset(count + size(goes_on)));
    count.ne(0).select(token, null(token))
}

fn terminate(text: Expr, at: Expr) {
    text.offset(at).store(byte(text.builder.i32(0)));
}

/// Copies up to `limit` characters, adds a NUL, and gives their number.
fn copy_text<'b>(to: Expr<'b>, from: Expr<'b>, limit: Option<Expr<'b>>) -> Expr<'b> {
    let count = length(from, limit);
    terminate(copy(to, from, count), count);
    count
}

/// Fills `room` bytes, and gives the number of characters among them.
fn copy_padded<'b>(to: Expr<'b>, from: Expr<'b>, room: Expr<'b>) -> Expr<'b> {
    let count = length(from, Some(room));
    fill(copy(to, from, count).offset(count), to.builder.i32(0), size(room) - count);
    count
}

/// Copies what fits in `room` bytes with a NUL, and gives the length of the whole.
fn copy_within<'b>(to: Expr<'b>, from: Expr<'b>, room: Expr<'b>) -> Expr<'b> {
    when(room.ne(0), || _ = copy_text(to, from, Some(room - 1)));
    length(from, None)
}

fn append<'b>(to: Expr<'b>, from: Expr<'b>, limit: Option<Expr<'b>>) -> Expr<'b> {
    copy_text(to.offset(length(to, None)), from, limit);
    to
}

fn duplicate<'b>(text: Expr<'b>, limit: Option<Expr<'b>>) -> Expr<'b> {
    let count = length(text, limit);
    let block = malloc(count + 1);
    when(!is_null(block), || terminate(copy(block, text, count), count));
    block
}
