//! In IR, `fneg` and `fabs` change one bit, and LLVM makes them of a program's own bit logic. PTX's `neg` and `abs` may
//! change the rest of a NaN, and flush a subnormal. So where bits are only passed along, they stay bit logic.

use crate::job::Job;
use crate::llvm::{Builder, Expr, Function, Inst, Opcode, TypeKind, Value};

/// How many values a search looks at before it takes the bits to matter.
const LONGEST_SEARCH: usize = 32;

pub fn run(job: &mut Job) {
    // Any flag shows that the source meant a number: what LLVM makes of bit logic has none.
    let needs_bits = |&inst: &Inst| {
        changes_sign(inst)
            && inst.fast_math().is_empty()
            && inst.ty().scalar().kind() != TypeKind::LongDouble
            && !all_along(inst, sources, is_computed)
            && !all_along(inst, |value| value.users(), only_computes_with)
    };
    for inst in super::find(job.module, |inst| Some(inst).filter(needs_bits)) {
        job.rewrote(inst, || "a change of sign keeps the other bits, even a NaN's".into());
        let builder = Builder::before(inst);
        let exact = on_bits(builder.expr(inst.operand(0)), inst.opcode() == Opcode::FNeg);
        // Arithmetic takes a negated operand for nothing.
        for user in inst.users().into_iter().filter_map(Value::as_inst).filter(|&user| !only_computes_with(*user)) {
            user.replace_operand(*inst, exact);
        }
        inst.erase_if_dead();
    }
}

fn on_bits(number: Expr, negates: bool) -> Expr {
    let (builder, ty) = (number.builder, number.ty());
    if let Some(lanes) = ty.lanes() {
        return builder.aggregate(ty, &(0..lanes).map(|lane| on_bits(number.part(lane), negates)).collect::<Vec<_>>());
    }
    let width = builder.module().bits_of(ty);
    let (bits, sign) = (number.bitcast(builder.module().int(width)), 1u64 << (width - 1));
    let (operation, mask) = if negates { ("xor", sign) } else { ("and", sign - 1) };
    // In assembly, or llc would turn it back.
    let constraints = format!("={0},{0}", super::register_letter(width));
    builder
        .asm(bits.ty(), &format!("{operation}.b{width} $0, $1, {mask:#x};"), &constraints, false, &[bits])
        .bitcast(ty)
}

fn changes_sign(inst: Inst) -> bool {
    inst.opcode() == Opcode::FNeg || inst.calls("llvm.fabs")
}

fn passes_along(inst: Inst) -> bool {
    use Opcode::*;
    matches!(inst.opcode(), Phi | Select | Freeze | ExtractElement | InsertElement | ShuffleVector)
        || changes_sign(inst)
}

fn sources(value: Value) -> Vec<Value> {
    value.operands().filter(|operand| operand.ty().scalar().is_real()).collect()
}

/// Whether every way from `start`, through the instructions that pass a value along, comes to one that passes `test`.
fn all_along(start: Inst, next: fn(Value) -> Vec<Value>, test: fn(Value) -> bool) -> bool {
    let (mut found, mut done) = (vec![*start], 0);
    while let Some(&value) = found.get(done) {
        done += 1;
        if value.as_inst().is_some_and(passes_along) {
            for further in next(value).into_iter().filter(|&further| !test(further)) {
                if found.len() == LONGEST_SEARCH {
                    return false;
                }
                found.extend((!found.contains(&further)).then_some(further));
            }
        } else if !test(value) {
            return false;
        }
    }
    true
}

/// Whether it is a number and not just any bits. A NaN that arithmetic gives has no particular ones.
fn is_computed(value: Value) -> bool {
    value.is_constant()
        || matches!(value.operator(), Some(Opcode::SIToFP | Opcode::UIToFP))
        || only_computes_with(value)
}

fn only_computes_with(user: Value) -> bool {
    use Opcode::*;
    let Some(inst) = user.as_inst() else { return false };
    let moves_bits =
        |name: String| ["shfl", "d2i.hi", "d2i.lo", "lohi", "copysign", "fabs"].iter().any(|it| name.contains(it));
    match inst.opcode() {
        FAdd | FSub | FMul | FDiv | FRem | FCmp | FPExt | FPTrunc | FPToSI | FPToUI => true,
        _ => inst.only_computes() && inst.callee().and_then(Function::intrinsic_name).is_some_and(|it| !moves_bits(it)),
    }
}
