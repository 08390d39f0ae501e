//! What is done through a pointer, and through those that are derived from it.

use super::cost;
use crate::llvm::{Inst, Opcode, Value};
use std::collections::HashSet;

/// The instructions that use a pointer, by what they do with it.
#[derive(Default)]
pub struct Uses<'m> {
    /// Plain loads, and copies from it.
    pub reads: Vec<Inst<'m>>,
    /// Plain stores, and copies and fills to it.
    pub writes: Vec<Inst<'m>>,
    /// Marks of its lifetime, and the like.
    pub notes: Vec<Inst<'m>>,
    /// Comparisons, and tests of its low bits.
    pub tests: Vec<Inst<'m>>,
    /// Whether a `phi` or a `select` mixes it with other pointers.
    pub is_merged: bool,
    /// Whether it is cast to another address space.
    pub is_cast: bool,
}

/// An address is of no use to anyone with all but this many of its low bits cleared.
const HARMLESS_BITS: u32 = 12;

impl<'m> Uses<'m> {
    /// `None` if the pointer goes where it cannot be followed, or is used by an atomic or a volatile access.
    pub fn of(pointer: Value<'m>) -> Option<Self> {
        let (mut uses, mut pending, mut seen) = (Uses::default(), vec![pointer], HashSet::from([pointer]));
        while let Some(derived) = pending.pop() {
            for user in derived.users() {
                match (user.operator()?, user.as_inst()) {
                    (opcode @ (Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::Phi | Opcode::Select), _) => {
                        uses.is_merged |= matches!(opcode, Opcode::Phi | Opcode::Select);
                        uses.is_cast |= opcode == Opcode::AddrSpaceCast;
                        pending.extend(seen.insert(user).then_some(user));
                    }
                    (_, inst) => uses.add(inst?, derived)?,
                }
            }
        }
        Some(uses)
    }

    fn add(&mut self, inst: Inst<'m>, pointer: Value) -> Option<()> {
        let list = match inst.opcode() {
            Opcode::Load if inst.is_plain_access() => &mut self.reads,
            Opcode::Store if inst.is_plain_access() && inst.operand(0) != pointer => &mut self.writes,
            Opcode::Call if is_plain_copy_or_fill(inst) && inst.operand(0) == pointer => &mut self.writes,
            Opcode::Call if is_plain_copy_or_fill(inst) => &mut self.reads,
            Opcode::Call if cost::is_note(inst) => &mut self.notes,
            Opcode::ICmp => &mut self.tests,
            Opcode::PtrToInt if inst.users().into_iter().all(keeps_only_low_bits) => &mut self.tests,
            _ => return None,
        };
        list.push(inst);
        Some(())
    }
}

/// Whether it copies or fills memory, and is not volatile.
pub fn is_plain_copy_or_fill(inst: Inst) -> bool {
    let name = inst.callee().and_then(|callee| callee.intrinsic_name());
    matches!(name.as_deref(), Some("llvm.memcpy" | "llvm.memmove" | "llvm.memset"))
        && inst.operand(3).as_int() == Some(0)
}

fn keeps_only_low_bits(user: Value) -> bool {
    const DEEPEST: usize = 4;
    fn look(user: Value, depth: usize) -> bool {
        let Some(inst) = user.as_inst() else { return false };
        let is_small = || inst.operand(1).as_int().is_some_and(|number| (0..1 << HARMLESS_BITS).contains(&number));
        match inst.opcode() {
            Opcode::ICmp => true,
            Opcode::And | Opcode::URem | Opcode::SRem if is_small() => true,
            Opcode::Or | Opcode::Add | Opcode::Sub | Opcode::Trunc if depth > 0 => {
                inst.users().into_iter().all(|next| look(next, depth - 1))
            }
            _ => false,
        }
    }
    look(user, DEEPEST)
}
