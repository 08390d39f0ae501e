//! Makes one wide access of adjacent fields, such as those of a complex number, or `p[4 * i]` to `p[4 * i + 3]`. Lanes that
//! are 16 bytes apart pay as much for a word each as for all 16 bytes.
//!
//! Such a type promises only its fields' alignment, so the kernel tests its pointers once, and keeps its old body for those
//! that fail.
//!
//! ```llvm
//! %re = load float, ptr %z, align 4            ; before
//! %im = load float, ptr %z.4, align 4
//!
//! %both = load <2 x float>, ptr %z, align 8    ; after, where the kernel's pointer is a multiple of 8
//! ```

mod groups;

use super::OPTIMIZED;
use crate::analysis::frequency;
use crate::analysis::lanes::{LaneStride, Lanes};
use crate::analysis::pointers::{self, Space};
use crate::analysis::versions::may_have_versions;
use crate::emit::{checks, versions};
use crate::job::{Job, registers};
use crate::llvm::{Analyses, Builder, Expr, Function, Inst, Opcode, Value};
use crate::transform::batches::HAS_ROWS;
use groups::{Found, Group};

const INVARIANT: &str = "invariant.load";

/// The second version must save one in this many of the kernel's accesses to global memory.
const LEAST_SHARE: u64 = 5;
/// The most work that a kernel may do for each access that is saved: where a warp touches few sectors, and where it touches many.
const WORK_FOR_NEAR: u64 = 16;
const WORK_FOR_SCATTERED: u64 = 128;

pub fn run(job: &mut Job, kernel: Function) {
    if !may_have_versions(kernel) {
        return;
    }
    let analyses = job.analyses(kernel);
    // What lies side by side there is only what a row's batches leave over.
    if analyses.loops().any(|it| it.has_hint(HAS_ROWS)) {
        return;
    }
    let Found { mut groups, blocked } = groups::find(&analyses);
    groups.retain(|group| group.saved() > 0);
    if !pays(&analyses, &groups) {
        if let Some(at) = blocked.first().map(|group| group.anchor.inst).filter(|_| pays(&analyses, &blocked)) {
            job.missed(at, || {
                "adjacent fields are accessed one by one, since an access between them may overlap them; __restrict__ on the \
                 pointers, or reading all fields before writing any, would join them"
                    .into()
            });
        }
        return;
    }
    if !registers::has_room(kernel) {
        return job.missed(groups[0].anchor.inst, || {
            "adjacent fields are accessed one by one, since the kernel has no registers to spare; alignas on their type, or a \
             smaller block in __launch_bounds__, would join them"
                .into()
        });
    }
    versions::keep_copy_unless(kernel, |builder| are_aligned(builder, &groups));
    for group in &groups {
        let (count, width) = (group.members.len(), group.width());
        OPTIMIZED.rewrote(job, group.anchor.inst, || {
            format!("{count} adjacent fields become one access of {width} bytes, if the kernel's pointers are aligned")
        });
        widen(group);
    }
}

fn pays(analyses: &Analyses, groups: &[Group]) -> bool {
    if groups.is_empty() {
        return false;
    }
    let (lanes, runs) = (Lanes::of(analyses), |inst: Inst| frequency::of(analyses, inst.block()));
    let saved = |group: &Group| group.saved() * runs(group.anchor.inst);
    let worth = |group: &Group| {
        let is_near = |pointer| matches!(lanes.stride(pointer), LaneStride::Constant(-8..=8));
        saved(group)
            * if group.anchor.inst.accessed_pointer().is_some_and(is_near) { WORK_FOR_NEAR } else { WORK_FOR_SCATTERED }
    };
    let is_global = |inst: &Inst| inst.accessed_pointer().is_some_and(pointers::is_global);
    let accesses: u64 = analyses.function.instructions().filter(is_global).map(runs).sum();
    groups.iter().map(saved).sum::<u64>() * LEAST_SHARE >= accesses
        && groups.iter().map(worth).sum::<u64>() >= frequency::work(analyses)
}

/// The parameter that a pointer is a field of, and where.
fn field_of_parameter(pointer: Value) -> Option<(Value, i64)> {
    let load = pointer.as_inst().filter(|inst| inst.opcode() == Opcode::Load && inst.is_plain_access())?;
    let (parameter, offset) = load.operand(0).strip_constant_offsets(load.function().module());
    (parameter.passed_by_value().is_some() && parameter.is_only_read()).then_some((parameter, offset))
}

/// Whether the host passes this pointer to the kernel, by itself or in a struct.
fn is_known_at_launch(pointer: Value) -> bool {
    let is_parameter = pointer.parameter_of().is_some() && pointer.passed_by_value().is_none();
    matches!(Space::of(pointer), Space::Generic | Space::Global)
        && (is_parameter || field_of_parameter(pointer).is_some())
}

fn are_aligned<'m>(builder: &'m Builder, groups: &[Group<'m>]) -> Expr<'m> {
    let mut needs = Vec::<(Value, u32)>::new();
    for (root, width) in groups.iter().flat_map(|group| group.roots.iter().map(|&root| (root, group.width()))) {
        match needs.iter_mut().find(|need| need.0 == root) {
            Some(need) => need.1 = need.1.max(width),
            None => needs.push((root, width)),
        }
    }
    let stray_bits = needs.into_iter().map(|(root, width)| {
        let pointer = field_of_parameter(root).map_or(builder.expr(root), |(parameter, offset)| {
            let alignment = root.stated_alignment();
            builder.expr(parameter).offset(builder.i64(offset)).load_with_alignment(root.ty(), alignment)
        });
        checks::misalignment(pointer, width)
    });
    stray_bits.fold(builder.i32(0), |all, bits| bits | all).eq(0)
}

fn widen(group: &Group) {
    let Group { members, anchor, .. } = group;
    let builder = Builder::before(anchor.inst);
    let lane = if anchor.ty.lanes().is_none() { anchor.ty } else { builder.module().int(8 * anchor.bytes as u32) };
    let ty = lane.vector(members.len() as u32);
    let pointer = builder.expr(anchor.inst.accessed_pointer().expect("it is an access"));
    let start = pointer.offset(builder.i64(members[0].offset - anchor.offset));
    let pointers: Vec<_> = members.iter().filter_map(|member| member.inst.accessed_pointer()).collect();
    if anchor.inst.opcode() == Opcode::Load {
        let whole = start.load_with_alignment(ty, group.width());
        if members.iter().all(|member| member.inst.has_mark(INVARIANT)) {
            whole.value.as_inst().expect("it is a load").add_mark(INVARIANT);
        }
        let parts: Vec<_> = members.iter().zip(0..).map(|(member, at)| whole.part(at).bitcast(member.ty)).collect();
        members.iter().zip(parts).for_each(|(member, part)| member.inst.replace(part));
    } else {
        let parts: Vec<_> = members.iter().map(|member| builder.expr(member.inst.operand(0)).bitcast(lane)).collect();
        start.store_with_alignment(builder.aggregate(ty, &parts), group.width());
        members.iter().for_each(|member| member.inst.erase());
    }
    pointers.into_iter().for_each(Value::erase_if_dead);
}
