//! Atomics: the orderings and scopes that llc drops or refuses, and addresses on the stack.

mod cuda;
mod exchange_loop;
mod fences;
mod origin;
mod scoped;

pub use cuda::{relax_cuda_wrappers, relax_nvvm_intrinsics};

use crate::job::Job;
use crate::llvm::{Builder, EXCHANGES_KEEP_SCOPE, Expr, Inst, Opcode, Ordering, Type, TypeKind, Update};
use crate::tables::address_spaces::{GENERIC, LOCAL};
use crate::tables::capabilities::{Requirement, construct};
use crate::tables::float_formats::two_to;
use crate::target::denormals;
use origin::Origin;
use std::cell::LazyCell;

pub fn run<'m>(job: &mut Job<'m>) {
    let module = job.module;
    let stack_escapes = LazyCell::new(|| origin::stack_escapes(module));
    let classified = super::find(module, |inst| {
        let how = inst.synchronisation()?;
        let origin = inst.accessed_pointer().map_or(Origin::empty(), Origin::of);
        let may_be_local = matches!(inst.opcode(), Opcode::AtomicRMW | Opcode::AtomicCmpXchg)
            && inst.operand(0).ty().address_space() == Some(GENERIC)
            && !inst.avoids_space(LOCAL)
            && (origin.contains(Origin::LOCAL)
                || origin.contains(Origin::UNKNOWN) && (!inst.function().is_kernel() || *stack_escapes));
        Some((inst, how, origin, may_be_local))
    });
    if classified.is_empty() {
        return;
    }

    let supports = |instruction| job.target().is_some_and(|target| target.supports_instruction(instruction));
    let (has_orderings, has_clusters) = (supports("atom.acquire"), supports("atom.cluster"));
    let may_use_clusters = LazyCell::new(|| origin::may_use_clusters(module));
    for (mut inst, how, origin, may_be_local) in classified {
        let is_private = how.scope == "singlethread";
        let mut scope = known_scope(&how.scope, has_clusters);
        if origin == Origin::SHARED && scope != "block" {
            scope = if has_clusters && *may_use_clusters { "cluster" } else { "block" };
        }
        if inst.opcode() == Opcode::Fence && is_private {
            // Nothing interrupts a thread, so it has nobody to synchronise with.
            job.changed();
            inst.erase();
            continue;
        }
        if origin == Origin::LOCAL {
            job.rewrote(inst, || "an atomic on the stack becomes a plain access".into());
            inst.replace(plainly(Builder::before(inst), inst));
            continue;
        }
        if scope != how.scope {
            job.changed();
            inst.set_scope(scope);
        }
        if inst.opcode() == Opcode::Fence {
            continue;
        }
        let is_ordered = !matches!(how.ordering, Ordering::Unordered | Ordering::Monotonic);
        if is_ordered && (is_private || !has_orderings || !back_end_keeps_ordering(inst)) {
            job.rewrote(inst, || format!("fences keep the {} ordering of an atomic", how.ordering));
            if !is_private {
                surround_with_fences(inst, how.ordering, scope);
            }
            inst.synchronise(Ordering::Monotonic, scope);
        }
        if may_be_local {
            job.rewrote(inst, || "an atomic tests at run time whether its address is on the stack".into());
            inst = branch_around_stack(inst);
        }
        if inst.opcode() == Opcode::AtomicRMW {
            relax_strictness(job, inst);
            inst = keep_subnormals(job, inst, scope, origin);
        }
        match inst.opcode() {
            Opcode::AtomicRMW => scoped::keep_scope(job, inst, scope, origin),
            Opcode::Load => access_vector_as_integer(job, inst, inst.ty()),
            Opcode::Store => access_vector_as_integer(job, inst, inst.operand(0).ty()),
            Opcode::AtomicCmpXchg => scoped::keep_exchange_scope(job, inst, scope, origin),
            _ => {}
        }
    }
    fences::write_out(job);
}

fn back_end_keeps_ordering(inst: Inst) -> bool {
    match inst.opcode() {
        Opcode::AtomicRMW => false,
        Opcode::AtomicCmpXchg => EXCHANGES_KEEP_SCOPE,
        _ => construct("load.i32.seq_cst.system") != Requirement::NEVER,
    }
}

/// The narrowest scope of the target that includes this one. Other targets' names come with portable code.
fn known_scope(scope: &str, has_clusters: bool) -> &'static str {
    match scope.trim_end_matches("-one-as") {
        "block" | "singlethread" | "subgroup" | "wavefront" | "workgroup" => "block",
        "cluster" if has_clusters => "cluster",
        "cluster" | "device" | "agent" => "device",
        _ => "",
    }
}

/// In a `strictfp` function llc builds its compare-and-swap loops from constrained operations, which it cannot do on
/// 16 bits. The attribute means nothing to it otherwise: the device has no floating-point environment.
fn relax_strictness(job: &mut Job, inst: Inst) {
    if matches!(inst.ty().scalar().kind(), TypeKind::Half | TypeKind::BFloat)
        && inst.function().has_attribute("strictfp")
    {
        job.changed();
        inst.function().remove_attribute("strictfp");
    }
}

/// In global memory the card's float addition flushes subnormals. That can only matter if the addend is tiny, which
/// then takes a loop. Returns the atomic that is left for the others.
fn keep_subnormals<'m>(job: &mut Job, inst: Inst<'m>, scope: &str, origin: Origin) -> Inst<'m> {
    /// A subnormal is under half the last place of this, and no sum with it is subnormal.
    const LEAST_SAFE_EXPONENT: i32 = -100;
    let is_float_sum = inst.update() == Some(Update::FAdd) && inst.ty().kind() == TypeKind::Float;
    if !is_float_sum || origin == Origin::SHARED || denormals::atomic_may_flush(inst) {
        return inst;
    }
    denormals::let_atomic_flush(inst);
    job.rewrote(inst, || "an atomic sum tests its addend, so that subnormals are kept".into());
    let builder = Builder::before(inst);
    let is_tiny = builder.expr(inst.operand(1)).abs().lt(two_to(LEAST_SAFE_EXPONENT));
    if is_tiny.value.as_int() == Some(0) {
        return inst;
    }
    let [tiny, ordinary] = on_either_side(builder, is_tiny, inst);
    let exchange = exchange_loop::replace(tiny, scope);
    scoped::keep_exchange_scope(job, exchange, scope, origin);
    ordinary
}

/// Replaces an instruction with a copy for when `seldom` holds, and one for when it does not.
fn on_either_side<'b>(builder: &'b Builder, seldom: Expr<'b>, inst: Inst<'b>) -> [Inst<'b>; 2] {
    let (mut first, mut second) = (inst, inst);
    let copy_to = |copy: &mut Inst<'b>| {
        *copy = builder.copy_of(inst);
        [builder.expr(*copy)]
    };
    let [result] = builder.rarely(seldom, || copy_to(&mut first), || copy_to(&mut second));
    inst.replace(result);
    [first, second]
}

/// PTX's release pattern is a fence and then a write, and its acquire pattern a read and then a fence.
fn surround_with_fences(inst: Inst, ordering: Ordering, scope: &str) {
    if ordering != Ordering::Acquire {
        Builder::before(inst)
            .insert_fence(if ordering == Ordering::Sequential { ordering } else { Ordering::Release }, scope);
    }
    if ordering != Ordering::Release && inst.opcode() != Opcode::Store {
        Builder::before(inst.next().expect("an atomic ends no block")).insert_fence(Ordering::Acquire, scope);
    }
}

/// The same access for memory that no other thread can see.
fn plainly<'b>(builder: &'b Builder, inst: Inst<'b>) -> Expr<'b> {
    let pointer = builder.expr(inst.accessed_pointer().expect("it accesses memory"));
    let operand = |index| builder.expr(inst.operand(index));
    let aligned = |access: Expr| access.value.align_to(inst.stated_alignment());
    if inst.opcode() == Opcode::Store {
        let store = pointer.store(operand(0));
        aligned(store);
        return store;
    }
    let old = pointer.load(if inst.opcode() == Opcode::Load { inst.ty() } else { operand(1).ty() });
    aligned(old);
    match inst.opcode() {
        Opcode::AtomicRMW => aligned(pointer.store(builder.atomic_operation(inst, old))),
        Opcode::AtomicCmpXchg => {
            let matches = old.eq(operand(1));
            aligned(pointer.store(matches.select(operand(2), old)));
            return builder.aggregate(inst.ty(), &[old, matches]);
        }
        _ => {}
    }
    old
}

/// Returns the atomic that is left for other addresses.
fn branch_around_stack(inst: Inst) -> Inst {
    let builder = Builder::before(inst);
    let is_local = builder.intrinsic("llvm.nvvm.isspacep.local", &[], &[builder.expr(inst.operand(0))]);
    let [local, atomic] = on_either_side(builder, is_local, inst);
    local.replace(plainly(Builder::before(local), local));
    atomic.mark_avoiding_space(LOCAL);
    atomic
}

/// llc cannot split an atomic load or store of a vector.
fn access_vector_as_integer(job: &mut Job, inst: Inst, ty: Type) {
    if ty.lanes().is_none() || ty.scalar().address_space().is_some() {
        return;
    }
    job.changed();
    let (builder, integer) = (Builder::before(inst), job.module.int(job.module.bits_of(ty)));
    let pointer = builder.expr(inst.accessed_pointer().expect("it accesses memory"));
    let is_load = inst.opcode() == Opcode::Load;
    let access =
        if is_load { pointer.load(integer) } else { pointer.store(builder.expr(inst.operand(0)).bitcast(integer)) };
    let (how, atomic) = (inst.synchronisation().expect("it is atomic"), access.value.as_inst().expect("it was built"));
    atomic.align_to(inst.stated_alignment());
    atomic.synchronise(how.ordering, &how.scope);
    inst.replace(if is_load { access.bitcast(ty) } else { access });
}
