//! OpenCL C's generic functions other than math. One row serves all of a function's types and widths.
//!
//! A row's declarations are written in terms of a type `T`, which stands for each element type in each width:
//!
//! | word | type |
//! |---|---|
//! | `T` | itself |
//! | `I`, `U` | the signed and the unsigned integer of `T`'s size |
//! | `W` | the integer of twice its size |
//! | `float`, `uchar` and so on | that element |
//! | `size`, `event`, `void` | `size_t`, `event_t`, nothing |
//!
//! The first four have `T`'s width, unless a number follows: `T1` is the element, and `int1` a plain `int`. A `*` makes
//! a pointer into any address space.

mod common;
mod conversions;
mod geometric;
mod integer;
mod memory;
mod relational;

use super::toolkit::{Call, narrow, vector};
use crate::llvm::{Expr, Signedness};
use crate::tables::builtins::CType;
use crate::tables::opencl_library::{Elements, WIDTHS};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

/// A call to one overload.
pub struct Generic<'b> {
    pub call: Call<'b>,
    /// What `T` stands for.
    pub ty: CType,
    /// Whether the caller allows approximations, and promises that nothing overflows.
    pub is_relaxed: bool,
}

impl<'b> std::ops::Deref for Generic<'b> {
    type Target = Call<'b>;
    fn deref(&self) -> &Call<'b> {
        &self.call
    }
}

impl<'b> Generic<'b> {
    fn sign(&self) -> Signedness {
        self.ty.signedness()
    }

    /// Makes the result from each lane of the first `N` arguments. A scalar among them serves every lane.
    fn by_lane<const N: usize>(&self, operation: impl Fn([Expr<'b>; N]) -> Expr<'b>) -> Expr<'b> {
        let arguments: [_; N] = std::array::from_fn(|index| self[index]);
        join((0..self.ty.lanes).map(|at| operation(arguments.map(|argument| lane(argument, at)))))
    }

    /// A real number in the type that longer formulas are computed in, which for a half is float.
    fn widened(&self, x: Expr<'b>) -> Expr<'b> {
        if narrow::is_half(x.ty()) { narrow::widen(self, x) } else { x }
    }
}

fn lane(value: Expr, at: u32) -> Expr {
    if value.ty().lanes().is_some() { value.part(at) } else { value }
}

fn lanes(value: Expr) -> Vec<Expr> {
    (0..value.ty().lanes().unwrap_or(1)).map(|at| lane(value, at)).collect()
}

/// A vector, or the only lane.
fn join<'b>(lanes: impl IntoIterator<Item = Expr<'b>>) -> Expr<'b> {
    match lanes.into_iter().collect::<Vec<_>>()[..] {
        [only] => only,
        ref several => vector(several),
    }
}

/// `a * b + c`, fused if that is quicker.
fn multiply_add<'b>(a: Expr<'b>, b: Expr<'b>, c: Expr<'b>) -> Expr<'b> {
    a.apply("llvm.fmuladd", &[b, c])
}

/// The result of a `void` function is ignored.
type Lowering = dyn for<'b> Fn(&Generic<'b>) -> Expr<'b> + Send + Sync;

pub struct Row {
    pub result: String,
    pub parameters: Vec<String>,
    pub elements: Elements,
    pub widths: Vec<u32>,
    pub lower: Arc<Lowering>,
}

#[derive(Default)]
struct Table(HashMap<String, Vec<Row>>);

impl Table {
    /// Adds declarations, separated by `; `, that share a lowering.
    fn add_in(
        &mut self,
        widths: &[u32],
        elements: Elements,
        text: impl AsRef<str>,
        lower: impl for<'b> Fn(&Generic<'b>) -> Expr<'b> + Send + Sync + 'static,
    ) {
        let lower: Arc<Lowering> = Arc::new(lower);
        for declaration in text.as_ref().split("; ") {
            let (result, name, parameters) = super::builtins::split_declaration(declaration);
            let row = Row { result, parameters, elements, widths: widths.to_vec(), lower: lower.clone() };
            self.0.entry(name).or_default().push(row);
        }
    }

    /// The same in every width.
    fn add(
        &mut self,
        elements: Elements,
        text: impl AsRef<str>,
        lower: impl for<'b> Fn(&Generic<'b>) -> Expr<'b> + Send + Sync + 'static,
    ) {
        self.add_in(WIDTHS, elements, text, lower);
    }
}

/// How a width is written in a name.
fn width_suffix(width: u32) -> String {
    if width == 1 { String::new() } else { width.to_string() }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for rows in [integer::rows, common::rows, geometric::rows, relational::rows, conversions::rows, memory::rows] {
        rows(&mut table);
    }
    table
});

/// The rows of one unmangled name.
pub fn rows(name: &str) -> &'static [Row] {
    TABLE.0.get(name).map_or(&[], Vec::as_slice)
}
