//! The way out of a fast path.
//!
//! A rule ends in a detour: a pure call that gives `if ordinary { fast } else { cold(operands) }`. To LLVM that is still
//! straight-line code, to hoist and to unroll. `branches` makes it a branch once LLVM is done.

use super::operation::Operation;
use crate::llvm::{Function, Inst, Value};
use crate::tables::math::Math;

pub const DETOUR: &str = "__nvptx_detour_";
pub const COLD: &str = "__nvptx_cold_";

/// A call to a detour.
pub struct Detour<'m> {
    pub ordinary: Value<'m>,
    pub fast: Value<'m>,
    pub operands: Vec<Value<'m>>,
    /// The operation as it was.
    pub cold: Function<'m>,
}

impl<'m> Detour<'m> {
    pub fn of(inst: Inst) -> Option<Detour> {
        let cold = inst.callee().filter(|&callee| is_detour(callee))?.instructions().find_map(Inst::callee)?;
        let mut arguments = inst.arguments().into_iter();
        Some(Detour { ordinary: arguments.next()?, fast: arguments.next()?, operands: arguments.collect(), cold })
    }

    /// Whether the cold path gives the same bits as the fast one.
    pub fn is_exact(&self) -> bool {
        let exact = [Operation::Division, Operation::Call(Math::Fmod), Operation::Call(Math::Sqrt)];
        exact.iter().any(|operation| self.cold.name().starts_with(&format!("{COLD}{operation}_")))
    }
}

pub fn is_detour(function: Function) -> bool {
    function.is_local() && function.name().starts_with(DETOUR)
}

pub fn is_cold_path(function: Function) -> bool {
    function.is_local() && function.name().starts_with(COLD)
}
