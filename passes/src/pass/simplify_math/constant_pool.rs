//! Moves double constants into the constant bank, on sm_90.
//!
//! There an instruction holds only the top word of a double, and ptxas spends two more instructions on each longer
//! constant, which is half the time of a polynomial. From the bank a constant costs one, and none in a loop that has
//! registers to spare.

use crate::analysis::pressure::long_constant;
use crate::analysis::suppliers::Supplier;
use crate::job::{Job, front_end, registers};
use crate::llvm::{Builder, Function, Inst, Module, Opcode, TypeKind};
use crate::tables::address_spaces::{CONSTANT, SHARED};
use crate::tables::capabilities::documented::CONSTANT_BYTES;
use std::collections::{BTreeMap, HashSet};

/// ptxas keeps fewer than this in registers.
const FEWEST_WORTH_POOLING: usize = 4;

/// More would not stay in the constant cache.
const MOST_CONSTANTS: usize = 256;

/// An instruction, the place of an operand, and that operand's bits.
type Use<'m> = (Inst<'m>, u32, u64);

pub fn run(job: &mut Job) {
    let module = job.module;
    // Units that are linked together share one bank.
    if job.target().is_none_or(|target| target.sm.number != 90) || !(job.sees_whole_program() || stands_alone(module)) {
        return;
    }
    let uses: Vec<_> = super::candidates(job).flat_map(uses_worth_pooling).collect();
    let (mut places, mut contents) = (BTreeMap::new(), Vec::new());
    for &(.., bits) in &uses {
        if contents.len() < MOST_CONSTANTS && !places.contains_key(&bits) {
            places.insert(bits, contents.len() as i64 * 8);
            contents.push(module.double().real(f64::from_bits(bits)));
        }
    }
    // A program that fills the bank needs the constant cache for itself.
    if contents.is_empty() || bytes_in_bank(module) > CONSTANT_BYTES / 2 {
        return;
    }

    job.changed();
    let pool = module.add_constant("__nvptx_constants", module.double().array_of(&contents), CONSTANT);
    pool.hide_initializer();
    for (inst, index, bits) in uses {
        if let Some(&place) = places.get(&bits) {
            registers::note_change(job, inst.function());
            let builder = Builder::before(inst);
            inst.set_operand(index, builder.expr(pool).offset(builder.i64(place)).load(module.double()));
        }
    }
}

/// Whether it is NVVM IR that neither needs anything of another unit nor offers a function to one, as most of Numba's kernels are.
/// libNVVM's interface has no way to say that nothing else will be linked.
fn stands_alone(module: Module) -> bool {
    let is_own = |function: Function| match function.is_declaration() {
        true => matches!(Supplier::of(function), Supplier::BackEnd | Supplier::Driver),
        false => function.is_kernel() || function.is_local(),
    };
    front_end::is_nvvm_ir(module)
        && module.functions().all(is_own)
        && module.variables().all(|it| !it.is_declaration() || it.ty().address_space() == Some(SHARED))
}

fn uses_worth_pooling(function: Function) -> Vec<Use> {
    let arithmetic =
        function.instructions().filter(|&inst| inst.ty().kind() == TypeKind::Double && is_arithmetic(inst));
    let uses: Vec<_> = arithmetic
        .flat_map(|inst| {
            inst.operands().zip(0..).filter_map(move |(it, index)| Some((inst, index, long_constant(it)?)))
        })
        .collect();
    let distinct: HashSet<_> = uses.iter().map(|&(.., bits)| bits).collect();
    if distinct.len() < FEWEST_WORTH_POOLING { Vec::new() } else { uses }
}

fn is_arithmetic(inst: Inst) -> bool {
    const CALLS: [&str; 5] =
        ["llvm.fma", "llvm.fmuladd", "llvm.nvvm.fma.rn.d", "llvm.nvvm.mul.rn.d", "llvm.nvvm.add.rn.d"];
    matches!(inst.opcode(), Opcode::FAdd | Opcode::FSub | Opcode::FMul)
        || inst.callee().and_then(Function::intrinsic_name).is_some_and(|name| CALLS.contains(&name.as_str()))
}

fn bytes_in_bank(module: Module) -> u64 {
    let in_bank = module.variables().filter(|variable| variable.ty().address_space() == Some(CONSTANT));
    in_bank.filter_map(|variable| module.size_of(variable.value_type())).fold(0, u64::saturating_add)
}
