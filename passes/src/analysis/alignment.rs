//! How an address is aligned if the pointers that it comes from are. Unlike LLVM's known bits, this follows a counter or a
//! pointer all the way round an unrolled loop.

use super::address::{self, Base};
use crate::llvm::{Module, Opcode, Value};
use std::collections::HashSet;

/// The search gives up after this many values.
const LONGEST_SEARCH: usize = 128;

pub struct Alignment<'m> {
    pub bytes: u32,
    /// The pointers that must be so aligned.
    pub roots: Vec<Value<'m>>,
}

/// The alignment of `base`, up to `limit`.
pub fn relative_to_roots<'m>(module: Module<'m>, base: &Base<'m>, limit: u32) -> Option<Alignment<'m>> {
    // The address is a sum of multiples of these values, each with the low zeros of its factor.
    let terms = |base: &Base<'m>| {
        let indices = base.indices.iter().map(|&(index, _, scale)| (index, scale.trailing_zeros()));
        indices.chain([(base.object, 0)]).collect::<Vec<_>>()
    };
    let (mut pending, mut seen) = (terms(base), HashSet::new());
    let (mut zeros, mut roots) = (limit.ilog2(), Vec::new());
    while let Some((value, shift)) = pending.pop() {
        if shift >= limit.ilog2() || !seen.insert((value, shift)) {
            continue;
        }
        if seen.len() > LONGEST_SEARCH || value.operands().nth(LONGEST_SEARCH).is_some() {
            return None;
        }
        let is_pointer = value.ty().address_space().is_some();
        let operand = |at| value.operands().nth(at).expect("its opcode has that operand");
        let known = |value| module.known_low_zeros(value);
        match value.operator() {
            _ if !is_pointer && known(value) + shift >= limit.ilog2() => {}
            Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast) => {
                let (inner, offset) = address::split(module, value);
                if inner.object == value {
                    return None;
                }
                zeros = zeros.min(offset.trailing_zeros());
                pending.extend(terms(&inner));
            }
            Some(Opcode::Add | Opcode::Sub | Opcode::Phi | Opcode::SExt | Opcode::ZExt) => {
                pending.extend(value.operands().map(|operand| (operand, shift)));
            }
            Some(Opcode::Select) => pending.extend([(operand(1), shift), (operand(2), shift)]),
            Some(Opcode::Mul) => pending.push((operand(0), shift + known(operand(1)))),
            _ if is_pointer => roots.push(value),
            _ => zeros = zeros.min(known(value) + shift),
        }
    }
    Some(Alignment { bytes: 1 << zeros, roots })
}
