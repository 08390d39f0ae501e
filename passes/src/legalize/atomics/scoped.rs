//! llc prints an `atomicrmw` that has an instruction of its own with no scope, which means the device's. One with
//! another scope becomes that instruction in assembly. The rest become compare-and-swap loops, which keep theirs.

use super::origin::Origin;
use crate::job::Job;
use crate::llvm::{Builder, EXCHANGES_KEEP_SCOPE, Expr, Inst, Opcode, Type, TypeKind, Value};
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
    let (operation, bits) = (inst.atomic_operation_name().expect("it is an atomicrmw"), job.module.bits_of(inst.ty()));
    let Some(instruction) = instruction(operation, inst.ty().kind(), bits) else { return };
    let Some(atom) = Atom::with_scope(job, inst, &instruction, scope, origin) else { return };
    let builder = Builder::before(inst);
    let value = as_integer(builder.expr(inst.operand(1)));
    let old = atom.build(&builder, &[if operation == "sub" { -value } else { value }]);
    inst.replace(from_integer(old, inst.ty()));
}

/// The same for a relaxed `cmpxchg`, where the back end drops its scope too.
pub fn keep_exchange_scope(job: &mut Job, inst: Inst, scope: &str, origin: Origin) {
    let (ty, bits) = (inst.operand(1).ty(), job.module.bits_of(inst.operand(1).ty()));
    if EXCHANGES_KEEP_SCOPE || !matches!(bits, 32 | 64) {
        return;
    }
    let Some(atom) = Atom::with_scope(job, inst, &format!("cas.b{bits}"), scope, origin) else { return };
    let builder = Builder::before(inst);
    let [expected, new] = [1, 2].map(|index| as_integer(builder.expr(inst.operand(index))));
    let old = atom.build(&builder, &[expected, new]);
    inst.replace(builder.aggregate(inst.ty(), &[from_integer(old, ty), old.eq(expected)]));
}

fn as_integer(value: Expr) -> Expr {
    let module = value.builder.module();
    let cast = if value.ty().address_space().is_some() { Opcode::PtrToInt } else { Opcode::BitCast };
    value.cast(cast, module.int(module.bits_of(value.ty())))
}

fn from_integer(value: Expr, ty: Type) -> Expr {
    value.cast(if ty.address_space().is_some() { Opcode::IntToPtr } else { Opcode::BitCast }, ty)
}

/// An `atom` instruction that will replace an atomic.
struct Atom {
    mnemonic: String,
    pointer: Value,
    space: u32,
}

impl Atom {
    /// `None` if the device's scope will do, or the target has no such instruction.
    fn with_scope(job: &mut Job, inst: Inst, instruction: &str, scope: &str, origin: Origin) -> Option<Atom> {
        let qualifier = match scope {
            // No thread outside the device sees shared memory.
            _ if origin == Origin::SHARED => return None,
            "" => "sys",
            "block" => "cta",
            _ => return None,
        };
        let (space, space_name) = if origin == Origin::GLOBAL { (GLOBAL, ".global") } else { (GENERIC, "") };
        let mnemonic = format!("atom.{qualifier}{space_name}.{instruction}");
        let is_possible = matches!(inst.operand(0).ty().address_space(), Some(GENERIC | GLOBAL))
            && 8 * inst.stated_alignment() >= job.module.bits_of(inst.operand(1).ty())
            && job.target().is_some_and(|target| target.supports_instruction(&mnemonic));
        if !is_possible {
            return None;
        }
        job.rewrote(inst, || format!("{mnemonic} keeps the scope of an atomic"));
        Some(Atom { mnemonic, pointer: inst.operand(0), space })
    }

    /// Takes and gives integers.
    fn build<'b>(&self, builder: &'b Builder, values: &[Expr<'b>]) -> Expr<'b> {
        let module = builder.module();
        let pointer = builder.expr(self.pointer).convert(module.pointer(self.space));
        let [data, address] = [values[0], pointer].map(|operand| register(module.bits_of(operand.ty())));
        let operands: String = (0..values.len()).map(|index| format!(", ${}", index + 2)).collect();
        builder.asm(
            values[0].ty(),
            &format!("{} $0, [$1]{operands};", self.mnemonic),
            &format!("={data},{address},{}~{{memory}}", format!("{data},").repeat(values.len())),
            true,
            &[&[pointer], values].concat(),
        )
    }
}
