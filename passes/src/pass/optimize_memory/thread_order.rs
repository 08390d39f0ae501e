//! The lanes of a warp are neighbours along x. Where x picks a row and y a column, each lane touches a cache line of its own.
//! Threads that never meet can trade their numbers within the block, so that lanes are neighbours along y, or along z.
//!
//! ```c
//! out[x * n + y] = in[x * n + y];                       // before
//!
//! int place = threadIdx.y * blockDim.x + threadIdx.x;   // after, and the same line
//! threadIdx.x = place / blockDim.y, threadIdx.y = place % blockDim.y;
//! ```

use super::OPTIMIZED;
use crate::analysis::lanes::{
    AXES, LANE_AXIS, Lanes, SECTOR, lane_axis, special_register, special_registers_behind, thread_axis,
};
use crate::analysis::pointers::{self, Space};
use crate::analysis::{cost, frequency};
use crate::job::Job;
use crate::llvm::{Analyses, Builder, Expr, Function, Inst, Loop, Opcode};

/// The instructions that a multiprocessor could issue while it serves one access whose lanes lie apart.
const COST_OF_SCATTERING: u64 = 64;
/// The special registers that do not tell a thread where in its block it really is, by how they start.
const COORDINATES: [&str; 4] = ["tid.", "ntid.", "ctaid.", "nctaid."];

/// Only marks the kernel, so that the rewrites that follow can still read its indices.
pub fn choose(job: &mut Job, kernel: Function) {
    let reads = |axis| kernel.instructions().any(|inst| thread_axis(*inst) == Some(axis));
    let others: Vec<_> = (1..AXES.len()).filter(|&axis| kernel.is_kernel() && reads(axis)).collect();
    if others.is_empty() || !kernel.calls().is_empty() || !kernel.instructions().all(is_solitary) {
        return;
    }
    let analyses = job.analyses(kernel);
    let lanes = Lanes::of(&analyses);
    // Lanes that now run equally many trips might not afterwards.
    let is_even = |it: Loop| {
        let is_over_grid = || special_registers_behind(*it.place()).iter().any(|name| name.starts_with("nctaid."));
        it.blocks()
            .into_iter()
            .filter(|block| block.successors().any(|next| !it.contains(next)))
            .all(|block| lanes.is_uniform(block.terminator()) || block.terminator() == it.place() && is_over_grid())
    };
    let best = others.into_iter().map(|axis| (saving(&analyses, &lanes, axis), axis)).max().expect("there is one");
    if best.0 * COST_OF_SCATTERING > frequency::work(&analyses) && analyses.loops().all(is_even) {
        let access = kernel.instructions().find(|inst| inst.is_plain_access()).expect("it has a saving");
        OPTIMIZED.rewrote(job, access, || {
            format!(
                "the block's threads trade their numbers, so that a warp runs along {}, as the arrays do",
                AXES[best.1]
            )
        });
        kernel.set_attribute(LANE_AXIS, AXES[best.1]);
    }
}

/// Whether it does the same in any lane of any warp, and lets no thread wait for another.
fn is_solitary(inst: Inst) -> bool {
    if let Some(register) = special_register(inst) {
        return COORDINATES.iter().any(|start| register.starts_with(start));
    }
    match inst.opcode() {
        Opcode::Load | Opcode::Store => {
            let is_unshared = |space: &Space| matches!(space, Space::Global | Space::Local | Space::Constant);
            inst.is_plain_access()
                && inst.accessed_pointer().is_some_and(|it| pointers::origins(it).iter().all(is_unshared))
        }
        _ if inst.is_call() => {
            // Assembly and other functions may read `%tid` themselves.
            let is_known = inst.callee().is_some_and(|it| it.is_intrinsic()) && !inst.is_convergent();
            cost::is_note(inst) || is_known && inst.only_computes()
        }
        _ => !inst.may_write(),
    }
}

/// How many fewer scattered accesses a thread would make. One that becomes scattered counts double, since the block's shape is
/// not known.
fn saving<'a>(analyses: &'a Analyses<'a>, lanes: &Lanes<'a>, axis: usize) -> u64 {
    let (turned, mut gained, mut lost) = (lanes.along(axis), 0, 0);
    for access in analyses.function.instructions().filter(|inst| inst.is_plain_access()) {
        let pointer = access.accessed_pointer().expect("it is an access");
        match [lanes, &turned].map(|lanes| pointers::is_global(pointer) && lanes.are_apart(pointer, SECTOR)) {
            [true, false] => gained += frequency::of(analyses, access.block()),
            [false, true] => lost += frequency::of(analyses, access.block()),
            _ => {}
        }
    }
    gained.saturating_sub(2 * lost)
}

/// Numbers the threads of a marked kernel with the chosen axis fastest, and x slowest.
pub fn renumber(job: &mut Job, kernel: Function) {
    let fastest = lane_axis(kernel);
    if fastest == 0 {
        return;
    }
    let reads = kernel.instructions().filter(|&it| special_register(it).is_some());
    let old: Vec<_> = reads.filter_map(|it| Some((it, thread_axis(*it).filter(|&axis| axis <= fastest)?))).collect();
    let builder = Builder::before(kernel.instructions().find(|it| !it.is_stack_slot()).expect("it has a body"));
    let read = |name: &str, axis: usize| builder.nvvm(&format!("read.ptx.sreg.{name}.{}", AXES[axis]), &[]);
    let mut place =
        (0..fastest).rfold(read("tid", fastest), |slower, axis| slower * read("ntid", axis) + read("tid", axis));
    let mut indices = Vec::new();
    for size in (1..=fastest).rev().map(|axis| read("ntid", axis)) {
        let rest = small_quotient(place, size);
        indices.insert(0, place - rest * size);
        place = rest;
    }
    indices.insert(0, place);
    // Rows that fit in one block may be so short that most lanes would be idle.
    let has_long_rows = read("nctaid", fastest).ne(1);
    // Without the mask llc does not know that they are small.
    let chosen = |(axis, index)| has_long_rows.select(index, read("tid", axis)) & 1023;
    let indices: Vec<_> = indices.into_iter().enumerate().map(chosen).collect();
    old.into_iter().for_each(|(inst, axis)| inst.replace(indices[axis]));
    kernel.remove_attribute(LANE_AXIS);
    job.changed();
}

/// Exact up to 1,024, where the dividend and a half is at least 2^-11 of itself away from any multiple of the divisor.
fn small_quotient<'b>(dividend: Expr<'b>, divisor: Expr<'b>) -> Expr<'b> {
    let (builder, float) = (dividend.builder, dividend.builder.module().float());
    let inverse = builder.nvvm("rcp.approx.ftz.f", &[divisor.convert_unsigned(float)]);
    ((dividend.convert_unsigned(float) + 0.5) * inverse).convert_unsigned(dividend.ty())
}
