//! What is built on the driver's `malloc` and `free`.

use super::bytes::{fill, generic, is_null, size};
use super::row::{Row, Slot::*, row};
use super::stops::trap;
use crate::emit::when;
use crate::llvm::{Builder, Expr, Module, Type};
use crate::tables::address_spaces::GENERIC;

pub type HeapFunction = (&'static str, fn(Module) -> Type);

const MALLOC: HeapFunction = ("malloc", |module| module.pointer(GENERIC).function(&[module.int(64)]));
const FREE: HeapFunction = ("free", |module| module.void().function(&[module.pointer(GENERIC)]));
pub const HEAP: [HeapFunction; 2] = [MALLOC, FREE];

pub const FUNCTIONS: &[Row] = &[
    // C++'s new and delete, for objects and arrays. Every virtual destructor refers to delete.
    row("_Znwm", &[Pointer, Int], |_, x| allocate(x[0])).on_heap(),
    row("_Znam", &[Pointer, Int], |_, x| allocate(x[0])).on_heap(),
    row("_ZdlPv", &[Void, Pointer], |_, x| free(x[0])).on_heap(),
    row("_ZdaPv", &[Void, Pointer], |_, x| free(x[0])).on_heap(),
    row("_ZdlPvm", &[Void, Pointer, Int], |_, x| free(x[0])).on_heap(),
    row("_ZdaPvm", &[Void, Pointer, Int], |_, x| free(x[0])).on_heap(),
    row("calloc", &[Pointer, Int, Int], allocate_zeros).on_heap(),
];

fn call_heap<'b>((name, ty): HeapFunction, argument: Expr<'b>) -> Expr<'b> {
    let (builder, module) = (argument.builder, argument.builder.module());
    match module.declare(name, ty(module)) {
        Some(function) => builder.call(function, &[argument]),
        // A variable has the name.
        None => {
            trap(builder);
            builder.expr(module.pointer(GENERIC).zero())
        }
    }
}

pub fn malloc(bytes: Expr) -> Expr {
    call_heap(MALLOC, size(bytes))
}

pub fn free(block: Expr) -> Expr {
    call_heap(FREE, generic(block))
}

/// Never null. Where the host would throw, this traps.
fn allocate(bytes: Expr) -> Expr {
    let block = malloc(size(bytes).umax(1));
    when(is_null(block), || _ = trap(bytes.builder));
    block
}

fn allocate_zeros<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    let product = size(x[0]).apply("llvm.umul.with.overflow", &[size(x[1])]);
    let (bytes, null) = (product.part(0), builder.expr(builder.module().pointer(GENERIC).zero()));
    let [block] = builder.branch(product.part(1), || [null], || [malloc(bytes)]);
    when(!is_null(block), || _ = fill(block, builder.i32(0), bytes));
    block
}
