//! llc prints an `atomicrmw` that has an instruction of its own with no scope, which means the device's. One with
//! another scope becomes that instruction in assembly. The rest become compare-and-swap loops, which keep theirs
//! from LLVM 22 on.

use super::exchange_loop;
use super::origin::Origin;
use crate::emit::toolkit::{as_integer, from_integer};
use crate::job::Job;
use crate::llvm::{Builder, EXCHANGES_KEEP_SCOPE, Expr, Inst, TypeKind, Update, Value};
use crate::pass::legalize::register_letter;
use crate::tables::address_spaces::{GENERIC, GLOBAL};
use crate::target::{Ptx, Sm, Suffix, Target};

const FIRST_WITH_SCOPES: Target = Target { sm: Sm { number: 60, suffix: Suffix::None }, ptx: Ptx(50) };

/// PTX's operation and type for an `atomicrmw` on a value of this kind and size.
fn instruction(update: Update, kind: TypeKind, bits: u32) -> Option<String> {
    use Update::*;
    let (name, letters) = match (update, kind, bits) {
        (Xchg, _, 32 | 64) => ("exch", "b"),
        (And, _, 32 | 64) => ("and", "b"),
        (Or, _, 32 | 64) => ("or", "b"),
        (Xor, _, 32 | 64) => ("xor", "b"),
        (Add | Sub, _, 32 | 64) => ("add", "u"),
        (Min, _, 32 | 64) => ("min", "s"),
        (Max, _, 32 | 64) => ("max", "s"),
        (UMin, _, 32 | 64) => ("min", "u"),
        (UMax, _, 32 | 64) => ("max", "u"),
        (UIncWrap, _, 32) => ("inc", "u"),
        (UDecWrap, _, 32) => ("dec", "u"),
        (FAdd, TypeKind::Float | TypeKind::Double, _) => ("add", "f"),
        (FAdd, TypeKind::Half, _) => ("add.noftz", "f"),
        (FAdd, TypeKind::BFloat, _) => ("add.noftz", "bf"),
        _ => return None,
    };
    Some(format!("{name}.{letters}{bits}"))
}

pub fn keep_scope<'m>(job: &mut Job, inst: Inst<'m>, scope: &str, origin: Origin) {
    let native = inst.update().and_then(|update| instruction(update, inst.ty().kind(), job.module.bits_of(inst.ty())));
    match native.as_ref().and_then(|instruction| Atom::with_scope(job, inst, instruction, scope, origin)) {
        Some(atom) => atom.replace(job, inst, |builder| {
            let value = as_integer(builder.expr(inst.operand(1)));
            from_integer(
                atom.build(builder, &[if inst.update() == Some(Update::Sub) { -value } else { value }]),
                inst.ty(),
            )
        }),
        // With no target, nothing says whether the back end will make a loop.
        None if !EXCHANGES_KEEP_SCOPE || (native.is_some() && job.target().is_none()) => {
            keep_scope_in_loop(job, inst, scope, origin)
        }
        None => {}
    }
}

/// The same for a relaxed `cmpxchg`, where the back end drops its scope too.
pub fn keep_exchange_scope<'m>(job: &mut Job, inst: Inst<'m>, scope: &str, origin: Origin) {
    let (ty, bits) = (inst.operand(1).ty(), job.module.bits_of(inst.operand(1).ty()));
    if EXCHANGES_KEEP_SCOPE {
        return;
    }
    if bits < 32 {
        return keep_scope_in_loop(job, inst, scope, origin);
    }
    let Some(atom) = Atom::with_scope(job, inst, &format!("cas.b{bits}"), scope, origin) else { return };
    atom.replace(job, inst, |builder| {
        let [expected, new] = [1, 2].map(|index| as_integer(builder.expr(inst.operand(index))));
        let old = atom.build(builder, &[expected, new]);
        builder.aggregate(inst.ty(), &[from_integer(old, ty), old.eq(expected)])
    });
}

/// The device's scope, which the back end's own loop would have, includes all others but the system's.
fn keep_scope_in_loop<'m>(job: &mut Job, inst: Inst<'m>, scope: &str, origin: Origin) {
    if scope.is_empty() && Atom::with_scope(job, inst, "cas.b32", scope, origin).is_some() {
        job.rewrote(inst, || "a loop of compare-and-swap keeps the scope of an atomic".into());
        keep_exchange_scope(job, exchange_loop::replace(inst, scope), scope, origin);
    }
}

/// An `atom` instruction that will replace an atomic.
struct Atom<'m> {
    mnemonic: String,
    pointer: Value<'m>,
    space: u32,
}

impl<'m> Atom<'m> {
    /// `None` if the device's scope will do, or the target has no such instruction.
    fn with_scope(job: &Job, inst: Inst<'m>, instruction: &str, scope: &str, origin: Origin) -> Option<Atom<'m>> {
        let qualifier = match scope {
            // No thread outside the device sees shared memory.
            _ if origin == Origin::SHARED => return None,
            "" => "sys",
            "block" if job.target().is_some() => "cta",
            _ => return None,
        };
        let (space, space_name) = if origin == Origin::GLOBAL { (GLOBAL, ".global") } else { (GENERIC, "") };
        let mnemonic = format!("atom.{qualifier}{space_name}.{instruction}");
        let is_possible = matches!(inst.operand(0).ty().address_space(), Some(GENERIC | GLOBAL))
            && 8 * inst.stated_alignment() >= job.module.bits_of(inst.operand(1).ty())
            && job.module.bits_of(inst.operand(1).ty()) <= 64
            && job.target().unwrap_or(FIRST_WITH_SCOPES).supports_instruction(&mnemonic);
        is_possible.then(|| Atom { mnemonic, pointer: inst.operand(0), space })
    }

    /// With no target the choice is left to llc, which answers reflect queries.
    fn replace(&self, job: &mut Job, inst: Inst<'m>, scoped: impl FnOnce(&'m Builder) -> Expr<'m>) {
        job.rewrote(inst, || format!("{} keeps the scope of an atomic", self.mnemonic));
        let builder = Builder::before(inst);
        if job.target().is_some() {
            return inst.replace(scoped(builder));
        }
        let has_scopes = ask_architecture(builder).sge(i64::from(FIRST_WITH_SCOPES.sm.number) * 10);
        let unscoped = || {
            let copy = builder.copy_of(inst);
            copy.set_scope("device");
            [builder.expr(copy)]
        };
        inst.replace(builder.branch(has_scopes, || [scoped(builder)], unscoped)[0]);
    }

    /// Takes and gives integers.
    fn build<'b>(&self, builder: &'b Builder, values: &[Expr<'b>]) -> Expr<'b> {
        let module = builder.module();
        let pointer = builder.expr(self.pointer).convert(module.pointer(self.space));
        let [data, address] = [values[0], pointer].map(|operand| register_letter(module.bits_of(operand.ty())));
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

/// A query for `__CUDA_ARCH`.
fn ask_architecture(builder: &Builder) -> Expr<'_> {
    let module = builder.module();
    let name = builder.expr(module.add_constant("arch", module.terminated_text(b"__CUDA_ARCH"), 0));
    builder.intrinsic("llvm.nvvm.reflect", &[name.ty()], &[name])
}
