//! What is known of a function that can be supplied.

use crate::llvm::{Builder, Expr};

/// The type of a result or a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Void,
    Pointer,
    /// Of any width.
    Int,
    /// An `i1`, or an integer that is true unless it is zero.
    Flag,
    Int128,
    Float,
    Double,
}

type Body = for<'b> fn(&'b Builder, &[Expr<'b>]) -> Expr<'b>;

pub struct Row {
    pub name: &'static str,
    /// The result, then the parameters.
    pub signature: &'static [Slot],
    pub body: Body,
    /// Whether the body calls `malloc` or `free`.
    pub needs_heap: bool,
    /// Whether the optimiser may have the body to inline.
    pub is_lent: bool,
    /// Whether the body waits for another thread, which may be in the same warp.
    pub waits: bool,
}

pub const fn row(name: &'static str, signature: &'static [Slot], body: Body) -> Row {
    Row { name, signature, body, needs_heap: false, is_lent: true, waits: false }
}

impl Row {
    pub const fn on_heap(self) -> Row {
        Row { needs_heap: true, ..self }
    }

    /// For what a runtime may have its own way to do, and for what is too rare to be worth inlining.
    pub const fn never_lent(self) -> Row {
        Row { is_lent: false, ..self }
    }

    pub const fn waiting(self) -> Row {
        Row { waits: true, ..self }
    }
}
