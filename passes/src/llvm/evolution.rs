//! LLVM's scalar evolution: values as formulas in the trips of loops.

use super::sys::prelude::*;
use super::{Analyses, Loop, Value, scope};
use std::ffi::c_void;

type Raw = *mut c_void;

// SAFETY: a formula belongs to one result of the analysis, and asserts that no edit has outdated that. Each
// wrapper asserts the kinds and types that LLVM takes.
unsafe extern "C" {
    fn np_evolution(manager: Raw, function: LLVMValueRef) -> Raw;
    fn np_formula_of(evolution: Raw, value: LLVMValueRef) -> Raw;
    fn np_exact_trips(evolution: Raw, of: Raw) -> u32;
    fn np_most_trips(evolution: Raw, of: Raw) -> u32;
    fn np_repeats(evolution: Raw, of: Raw) -> Raw;
    fn np_formula_kind(formula: Raw) -> Kind;
    fn np_formula_operands(formula: Raw, count: &mut usize) -> *const Raw;
    fn np_formula_leaf(formula: Raw) -> LLVMValueRef;
    fn np_formula_loop(formula: Raw) -> Raw;
    fn np_formula_is_invariant(evolution: Raw, formula: Raw, of: Raw) -> bool;
    fn np_recurrence(evolution: Raw, of: Raw, value: LLVMValueRef) -> Raw;
}

#[repr(C)]
#[expect(dead_code, reason = "only the shim makes these")]
enum Kind {
    Leaf,
    Cast,
    Sum,
    Product,
    Quotient,
    Recurrence,
    Other,
}

/// An integer or a pointer, as LLVM understands it. An edit ends it.
#[derive(Clone, Copy)]
pub struct Formula<'a> {
    raw: Raw,
    analyses: &'a Analyses<'a>,
    edits: u64,
}

/// A formula's outermost operation.
pub enum Form<'a> {
    /// A constant, or a value that LLVM does not see into.
    Leaf(Value<'a>),
    Cast(Formula<'a>),
    Sum(Vec<Formula<'a>>),
    Product(Vec<Formula<'a>>),
    Quotient([Formula<'a>; 2]),
    /// `start + trip * step`.
    Affine {
        of: Loop<'a>,
        start: Formula<'a>,
        step: Formula<'a>,
    },
    /// An extreme, or a polynomial in the trip.
    Other(Vec<Formula<'a>>),
}

impl<'a> Analyses<'a> {
    fn evolution(&self) -> Raw {
        unsafe { np_evolution(self.manager(), self.function.raw()) }
    }

    fn wrap_formula(&'a self, raw: Raw) -> Option<Formula<'a>> {
        (!raw.is_null()).then(|| Formula { raw, analyses: self, edits: scope::edits() })
    }

    /// `None` for what is no scalar integer or pointer.
    pub fn formula_of(&'a self, value: Value) -> Option<Formula<'a>> {
        value.ty().int_width().or(value.ty().address_space())?;
        self.wrap_formula(unsafe { np_formula_of(self.evolution(), value.raw()) })
    }
}

impl<'a> Loop<'a> {
    /// How often the header runs, if that is a constant.
    pub fn exact_trips(self) -> Option<u32> {
        Some(unsafe { np_exact_trips(self.analyses.evolution(), self.raw()) }).filter(|&trips| trips != 0)
    }

    pub fn most_trips(self) -> Option<u32> {
        Some(unsafe { np_most_trips(self.analyses.evolution(), self.raw()) }).filter(|&trips| trips != 0)
    }

    /// How often it goes back to its header, if that can be computed before it starts.
    pub fn repeats(self) -> Option<Formula<'a>> {
        self.analyses.wrap_formula(unsafe { np_repeats(self.analyses.evolution(), self.raw()) })
    }

    /// An integer or a pointer as a polynomial in the trip of some loop, if no index wraps.
    pub fn recurrence(self, value: Value) -> Option<Formula<'a>> {
        self.analyses.formula_of(value)?;
        self.analyses.wrap_formula(unsafe { np_recurrence(self.analyses.evolution(), self.raw(), value.raw()) })
    }
}

impl<'a> Formula<'a> {
    fn raw(self) -> Raw {
        assert!(self.edits == scope::edits(), "a formula is used after an edit");
        self.raw
    }

    pub fn form(self) -> Form<'a> {
        let operands = || {
            let mut count = 0;
            let start = unsafe { np_formula_operands(self.raw(), &mut count) };
            (0..count).map(|at| Formula { raw: unsafe { *start.add(at) }, ..self }).collect::<Vec<_>>()
        };
        match (unsafe { np_formula_kind(self.raw()) }, operands()) {
            (Kind::Leaf, _) => Form::Leaf(Value::wrap(unsafe { np_formula_leaf(self.raw) })),
            (Kind::Cast, operands) => Form::Cast(operands[0]),
            (Kind::Sum, operands) => Form::Sum(operands),
            (Kind::Product, operands) => Form::Product(operands),
            (Kind::Quotient, operands) => Form::Quotient([operands[0], operands[1]]),
            (Kind::Recurrence, operands) if operands.len() == 2 => {
                let of = self.analyses.wrap_loop(unsafe { np_formula_loop(self.raw) }).expect("it has a loop");
                Form::Affine { of, start: operands[0], step: operands[1] }
            }
            (_, operands) => Form::Other(operands),
        }
    }

    pub fn as_int(self) -> Option<i64> {
        if let Form::Leaf(value) = self.form() { value.as_int() } else { None }
    }

    pub fn is_invariant_in(self, of: Loop) -> bool {
        unsafe { np_formula_is_invariant(self.analyses.evolution(), self.raw(), of.raw()) }
    }
}
