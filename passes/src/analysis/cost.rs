//! About how many machine instructions a piece of IR becomes.

use super::{math, ptx_text};
use crate::llvm::{Inst, Loop, Opcode, Type, TypeKind};
use crate::tables::math::Supplier;

/// The intrinsics that become nothing, by how their names start.
const NOTES: [&str; 4] = ["llvm.dbg.", "llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias."];

/// Whether it is only a note to LLVM or to a debugger.
pub fn is_note(inst: Inst) -> bool {
    inst.callee()
        .and_then(|callee| callee.intrinsic_name())
        .is_some_and(|name| NOTES.iter().any(|it| name.starts_with(it)))
}

/// Whether it is a division, a math function or a call: a sequence with branches and registers of its own.
pub fn is_long(inst: Inst) -> bool {
    const LEAST: u32 = 8;
    inst.ty().lanes().is_none() && inst.opcode() != Opcode::Switch && of(inst) >= LEAST
}

pub fn of_all<'m>(all: impl IntoIterator<Item = Inst<'m>>) -> u32 {
    all.into_iter().map(of).fold(0, u32::saturating_add)
}

pub fn of(inst: Inst) -> u32 {
    use Opcode::*;
    let (ty, lanes) = (inst.ty(), inst.ty().lanes().unwrap_or(1));
    let by_constant = || inst.operand(1).is_constant();
    let each = match inst.opcode() {
        Phi | BitCast | AddrSpaceCast | PtrToInt | IntToPtr | Trunc | Freeze | FNeg | Alloca | Unreachable => 0,
        ExtractValue | InsertValue | ExtractElement | InsertElement | ShuffleVector => 0,
        GetElementPtr => inst.operands().skip(1).filter(|index| !index.is_constant()).count() as u32,
        Br => inst.as_fork().is_some().into(),
        Switch => inst.operands().count() as u32,
        Load | Store => return 1,
        Add | Sub | And | Or | Xor | Shl | LShr | AShr | Select => words(ty),
        ICmp => words(inst.operand(0).ty()),
        // One instruction takes two words to their whole product.
        Mul if inst.operands().all(|it| it.is_constant() || matches!(it.operator(), Some(SExt | ZExt))) => 1,
        Mul => words(ty).pow(2),
        UDiv | SDiv | URem | SRem => words(ty).pow(2) * if by_constant() { 3 } else { 20 },
        FDiv => 8 * words(ty),
        FRem => 40,
        Call | Invoke => of_call(inst),
        _ => 1,
    };
    each.saturating_mul(lanes)
}

/// The size of each copy of a loop that is unrolled: its counter, its test and its branch go.
pub fn of_one_copy(it: Loop) -> u32 {
    of_all(it.instructions()).saturating_sub(3)
}

/// The 32-bit words that the loads among these bring in.
pub fn loaded_words<'m>(all: impl IntoIterator<Item = Inst<'m>>) -> u64 {
    let loads = all.into_iter().filter(|inst| inst.opcode() == Opcode::Load);
    loads.map(|load| load.function().module().size_of(load.ty()).unwrap_or(0).div_ceil(4)).sum()
}

fn of_call(call: Inst) -> u32 {
    match (math::Call::of(*call), call.assembly()) {
        _ if is_note(call) => 0,
        (Some(math), _) if math.function.supplier != Supplier::Native => 20 * words(call.ty()),
        (_, Some(assembly)) => ptx_text::statements(&assembly.text).len() as u32,
        _ if call.calls("llvm.sqrt") => 8 * words(call.ty()),
        _ if call.callee().is_some_and(|callee| callee.is_intrinsic()) => 1,
        _ => 20,
    }
}

/// The registers that one lane of a value takes, but no more than a long integer's.
pub fn words(ty: Type) -> u32 {
    match ty.scalar().kind() {
        TypeKind::Int(33..) | TypeKind::Double | TypeKind::Pointer { .. } => 2,
        _ => 1,
    }
}
