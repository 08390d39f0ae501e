//! llc prints an `atomicrmw` that has an instruction of its own with no scope, which means the device's. One with
//! another scope becomes that instruction in assembly. The rest become compare-and-swap loops, which keep theirs.

use super::origin::Origin;
use crate::job::Job;
use crate::llvm::{Builder, Inst, Opcode, TypeKind};
use crate::tables::address_spaces::{GENERIC, GLOBAL};

/// PTX's operation and type for an `atomicrmw` on a value of this kind and size.
fn instruction(operation: &str, kind: TypeKind, bits: u32) -> Option<String> {
    let (name, letters) = match (operation, kind, bits) {
        ("xchg", _, 32 | 64) => ("exch", "b"),
        ("and" | "or" | "xor", _, 32 | 64) => (operation, "b"),
        ("add" | "sub", _, 32 | 64) => ("add", "u"),
        ("min" | "max", _, 32 | 64) => (operation, "s"),
        ("umin" | "umax", _, 32 | 64) => (&operation[1..], "u"),
        ("uinc_wrap", _, 32) => ("inc", "u"),
        ("udec_wrap", _, 32) => ("dec", "u"),
        ("fadd", TypeKind::Float | TypeKind::Double, _) => ("add", "f"),
        ("fadd", TypeKind::Half, _) => ("add.noftz", "f"),
        ("fadd", TypeKind::BFloat, _) => ("add.noftz", "bf"),
        _ => return None,
    };
    Some(format!("{name}.{letters}{bits}"))
}

fn register(bits: u32) -> char {
    match bits {
        16 => 'h',
        32 => 'r',
        _ => 'l',
    }
}

pub fn keep_scope(job: &mut Job, inst: Inst, scope: &str, origin: Origin) {
    let module = job.module;
    let qualifier = match scope {
        // No thread outside the device sees shared memory.
        _ if origin == Origin::SHARED => return,
        "" => "sys",
        "block" => "cta",
        _ => return,
    };
    let (operation, bits) = (inst.atomic_operation_name().expect("it is an atomicrmw"), module.bits_of(inst.ty()));
    let Some(instruction) = instruction(operation, inst.ty().kind(), bits) else { return };
    let (space, space_name) = if origin == Origin::GLOBAL { (GLOBAL, ".global") } else { (GENERIC, "") };
    let mnemonic = format!("atom.{qualifier}{space_name}.{instruction}");
    let is_possible = matches!(inst.operand(0).ty().address_space(), Some(GENERIC | GLOBAL))
        && 8 * inst.stated_alignment() >= bits
        && job.target().is_some_and(|target| target.supports_instruction(&mnemonic));
    if !is_possible {
        return;
    }
    job.rewrote(inst, || format!("{mnemonic} keeps the scope of an atomic"));
    let builder = Builder::before(inst);
    let pointer = builder.expr(inst.operand(0)).convert(module.pointer(space));
    let (integer, value) = (module.int(bits), builder.expr(inst.operand(1)));
    let is_pointer = inst.ty().address_space().is_some();
    let value = if is_pointer { value.cast(Opcode::PtrToInt, integer) } else { value.bitcast(integer) };
    let (data, address) = (register(bits), register(module.bits_of(pointer.ty())));
    let old = builder.asm(
        integer,
        &format!("{mnemonic} $0, [$1], $2;"),
        &format!("={data},{address},{data},~{{memory}}"),
        true,
        &[pointer, if operation == "sub" { -value } else { value }],
    );
    inst.replace(old.cast(if is_pointer { Opcode::IntToPtr } else { Opcode::BitCast }, inst.ty()));
}
