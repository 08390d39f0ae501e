//! The constant cache serves a warp one address at a time. A table whose element differs by lane is read through its generic
//! address, and so through the L1 cache. It stays where it is, since the host may write it.

use crate::analysis::lanes::{LaneStride, Lanes};
use crate::analysis::pointers::{Space, origins};
use crate::analysis::spread::{MANY, Spread};
use crate::emit::opaque;
use crate::job::Job;
use crate::job::registers::{NO_ROOM, has_room};
use crate::llvm::{Builder, Function, Inst, Module, Opcode};
use crate::tables::address_spaces::GENERIC;

pub fn run(job: &mut Job) {
    let module = job.module;
    if !module.variables().any(|it| Space::of(*it) == Space::Constant) || takes_constant_buffers(module) {
        return;
    }
    for function in super::OPTIMIZED.candidates(job) {
        for (load, obstacle) in reads_by_lane(job, function) {
            match obstacle {
                None => reroute(job, load),
                Some(reason) => job.missed(load, || format!("a table is read through the constant cache: {reason}")),
            }
        }
    }
}

/// PTX allows such a program no generic address of constant memory.
fn takes_constant_buffers(module: Module) -> bool {
    let kernels = module.definitions().filter(|it| it.is_kernel());
    kernels.flat_map(Function::parameters).any(|it| Space::of(it) == Space::Constant)
}

/// The loads that might gain, each with what stands in its way.
fn reads_by_lane<'m>(job: &Job<'m>, function: Function<'m>) -> Vec<(Inst<'m>, Option<&'static str>)> {
    let mut loads: Vec<_> = function.instructions().filter(|&inst| reads_large_table(inst)).collect();
    if loads.is_empty() {
        return Vec::new();
    }
    let analyses = job.analyses(function);
    let lanes = Lanes::of(&analyses);
    loads.retain(|load| analyses.is_reachable(load.block()));
    let obstacle = |load: Inst<'m>| match Spread::of(&lanes, load.operand(0)) {
        Spread::Alike => None,
        Spread::Unclear if lanes.stride(load.operand(0)) == LaneStride::Irregular && !is_by_bit_field(load) => {
            Some(Some("its lanes may all read one element; if they do not, declare it __device__"))
        }
        _ if !has_room(function) => Some(Some(NO_ROOM)),
        _ => Some(None),
    };
    loads.into_iter().filter_map(|load| Some((load, obstacle(load)?))).collect()
}

/// Whether it is a load from constant memory, at one of many places.
fn reads_large_table(inst: Inst) -> bool {
    let module = inst.function().module();
    let is_small = || {
        let table = inst.operand(0).pointed_object().as_global().and_then(|it| module.size_of(it.value_type()));
        table.zip(module.size_of(inst.ty())).is_some_and(|(table, element)| (1..MANY as u64 * element).contains(&table))
    };
    inst.opcode() == Opcode::Load
        && inst.is_plain_access()
        && !inst.operand(0).is_constant()
        && origins(inst.operand(0)) == [Space::Constant]
        && !is_small()
}

/// Whether its index is a few bits of a word, as in a cipher or a checksum. Lanes seldom agree on those.
fn is_by_bit_field(load: Inst) -> bool {
    use Opcode::*;
    let steps = load.operand(0).derivation().filter(|step| step.indexed_type().is_some());
    steps.flat_map(|step| step.operands().skip(1)).any(|index| {
        let widening = index.as_inst().filter(|it| matches!(it.opcode(), ZExt | SExt));
        matches!(widening.map_or(index, |it| it.operand(0)).operator(), Some(And | LShr))
    })
}

fn reroute(job: &mut Job, load: Inst) {
    super::OPTIMIZED.rewrote(job, load, || "a constant table is read by lane, so through the L1 cache".into());
    let (builder, pointer, generic) = (Builder::before(load), load.operand(0), job.module.pointer(GENERIC));
    // Offsets stay in sight, so that llc still joins neighbouring loads.
    let (start, offset) = (pointer.derivation().last().expect("it has itself"), builder.offset_in_object(pointer));
    // Or llc would infer the space again.
    let hidden = opaque::copy(builder.expr(start).convert(generic).convert(job.module.int(job.module.word_bits())));
    let copy = hidden.convert(generic).offset(offset).load_with_alignment(load.ty(), load.stated_alignment());
    copy.value.as_inst().expect("it is a load").mark_invariant();
    load.replace(copy);
}
