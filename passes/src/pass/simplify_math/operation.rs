//! What a rule rewrites.

use crate::analysis::math::Call;
use crate::job::opt_out;
use crate::llvm::{Inst, Opcode};
use crate::tables::math::Math;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Division,
    /// Products are many, and only those of two calls are of interest.
    ProductOfCalls,
    Call(Math),
}

impl Operation {
    pub fn of(inst: Inst) -> Option<Operation> {
        let is_call = |at| inst.operand(at).as_inst().is_some_and(Inst::is_call);
        let operation = match inst.opcode() {
            Opcode::FDiv => Operation::Division,
            Opcode::FMul if is_call(0) && is_call(1) => Operation::ProductOfCalls,
            Opcode::FRem => Operation::Call(Math::Fmod),
            Opcode::Call => Operation::Call(Call::of(*inst).filter(|call| !call.is_opaque())?.function.id),
            _ => return None,
        };
        (!opt_out::covers(inst)).then_some(operation)
    }

    pub fn is(self, function: Math) -> bool {
        self == Operation::Call(function)
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Operation::Division => "fdiv",
            Operation::ProductOfCalls => "fmul",
            Operation::Call(function) => function.row().name,
        })
    }
}
