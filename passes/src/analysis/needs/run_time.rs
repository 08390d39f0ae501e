//! Values that llc cannot fold. It folds much, so only the plain cases count.

use crate::analysis::{pointers, reflect};
use crate::llvm::{Inst, Opcode, Value};

const LONGEST_CHAIN: usize = 8;
const INDICES: [&str; 2] = ["llvm.nvvm.read.ptx.sreg.tid.", "llvm.nvvm.read.ptx.sreg.ctaid."];

/// Whether a value is certain not to be a constant when llc selects instructions.
pub fn varies(value: Value) -> bool {
    std::iter::successors(Some(value), |&value| one_to_one_source(value))
        .take(LONGEST_CHAIN)
        .any(|source| source.parameter_of().is_some() || source.as_inst().is_some_and(is_read_at_run_time))
}

fn one_to_one_source(value: Value) -> Option<Value> {
    let inst = value.as_inst()?;
    match inst.opcode() {
        Opcode::ZExt | Opcode::SExt => Some(inst.operand(0)),
        Opcode::Add | Opcode::Sub | Opcode::Xor if inst.operand(1).is_constant() => Some(inst.operand(0)),
        _ => None,
    }
}

fn is_read_at_run_time(inst: Inst) -> bool {
    match inst.opcode() {
        // llc forwards a store to a load, and reads a constant variable's initialiser.
        Opcode::Load => {
            let is_outside = |root: &Value| root.parameter_of().is_some();
            let pointer = inst.operand(0);
            pointers::roots(pointer).is_some_and(|roots| roots.iter().all(is_outside))
                && pointer.users().iter().all(|user| user.operator() != Some(Opcode::Store))
        }
        Opcode::Call => inst.callee().is_some_and(|callee| {
            let name = callee.name();
            INDICES.iter().any(|start| name.starts_with(start))
                || !(callee.is_intrinsic() || reflect::FUNCTIONS.contains(&name.as_str()))
        }),
        // A loop's counter.
        Opcode::Phi => inst.operands().any(|input| one_to_one_source(input) == Some(*inst)),
        _ => false,
    }
}
