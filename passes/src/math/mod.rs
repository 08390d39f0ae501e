//! Math calls in the IR, whatever their spelling: finding them and making them.

#![allow(dead_code, unused_imports)] // TEMPORARY
mod emit;
mod spelling;

pub use emit::{call, canonical_callee, declare, function_type};
pub use spelling::{Callee, Spelling};

use crate::llvm::{Inst, Module, Type, TypeKind, Value};
use crate::tables::math::{MathFunction, Precision};

/// A well-typed call to a function of the math table.
#[derive(Clone, Copy)]
pub struct Call {
    pub inst: Inst,
    pub function: &'static MathFunction,
    pub precision: Precision,
    pub spelling: Spelling,
}

impl Precision {
    pub fn of(ty: Type) -> Option<Precision> {
        match ty.kind() {
            TypeKind::Float => Some(Precision::Float),
            TypeKind::Double => Some(Precision::Double),
            _ => None,
        }
    }

    pub fn ty(self, module: Module) -> Type {
        if self == Precision::Float { module.float() } else { module.double() }
    }
}

impl Call {
    /// The math call that a value is the result of.
    pub fn of(value: Value) -> Option<Call> {
        let inst = value.as_inst()?;
        Callee::of(inst.callee()?)?.call(inst)
    }

    /// Whether the front end asked for the call to be taken as written.
    pub fn is_opaque(self) -> bool {
        self.inst.has_call_attribute("nobuiltin")
            || ["optnone", "strictfp"].iter().any(|attribute| self.inst.function().has_attribute(attribute))
    }
}

/// The math functions that a module declares, in its order.
pub fn callees(module: Module) -> Vec<Callee> {
    module.functions().filter_map(Callee::of).collect()
}
