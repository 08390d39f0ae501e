//! CUDA's `atomicAdd` and its kin are relaxed and have the device's scope, but clang gives them `seq_cst` for the whole
//! system. They can be told from real `seq_cst` operations only while its header's wrappers still exist.

use crate::analysis::mangling::static_name;
use crate::job::Job;
use crate::job::front_end;
use crate::llvm::{Builder, Function, Inst, Opcode, Ordering, Signedness, Update};
use crate::target::denormals;

/// A wrapper is named `__`, one of these, `Atomic` and the operation.
const TYPE_CODES: &[&str] = &["d", "f", "i", "ill", "ll", "u", "ull", "us"];

pub fn relax_cuda_wrappers(job: &mut Job) {
    for function in job.module.definitions() {
        let Some(sign) = signedness_of_wrapper(function) else { continue };
        for inst in function.instructions() {
            if inst.synchronisation().is_some_and(|how| how.ordering == Ordering::Sequential)
                && inst.accessed_pointer().is_some()
            {
                relax(job, inst);
            } else if sign == Signedness::Unsigned {
                compare_unsigned(job, inst);
            }
        }
    }
}

/// NVVM's own intrinsics are relaxed too, but LLVM reads them as `seq_cst` operations that NVVM IR has no other way to
/// write.
pub fn relax_nvvm_intrinsics<'m>(job: &mut Job<'m>) {
    if !front_end::is_nvvm_ir(job.module) {
        return;
    }
    let was_intrinsic = |inst: &Inst| {
        matches!(inst.update(), Some(Update::FAdd | Update::UIncWrap | Update::UDecWrap))
            && inst.synchronisation().is_some_and(|how| how.ordering == Ordering::Sequential)
    };
    for inst in crate::pass::legalize::find(job.module, |inst| Some(inst).filter(was_intrinsic)) {
        relax(job, inst);
    }
    // libNVVM gives an atomic that names no scope the device's, where LLVM gives it the system's.
    let is_unscoped = |inst: &Inst| {
        matches!(inst.opcode(), Opcode::AtomicRMW | Opcode::AtomicCmpXchg)
            && inst.synchronisation().is_some_and(|how| how.scope.is_empty())
    };
    for inst in crate::pass::legalize::find(job.module, |inst| Some(inst).filter(is_unscoped)) {
        inst.set_scope("device");
        job.changed();
    }
}

fn relax(job: &mut Job, atomic: Inst) {
    atomic.synchronise(Ordering::Monotonic, "device");
    denormals::let_atomic_flush(atomic);
    job.changed();
}

/// `None` for a function that is no wrapper.
fn signedness_of_wrapper(function: Function) -> Option<Signedness> {
    let name = (function.is_local() && function.has_attribute("alwaysinline")).then(|| function.name())?;
    let plain = static_name(&name).unwrap_or(&name);
    let (code, _) = plain.strip_prefix("__")?.split_once("Atomic")?;
    TYPE_CODES.contains(&code).then(|| Signedness::signed_if(!code.starts_with('u')))
}

/// For an unsigned `atomicMax_block`, `atomicMin_system` and so on, clang calls an intrinsic that compares signed.
fn compare_unsigned(job: &mut Job, call: Inst) {
    let (update, scope) = match call.callee().and_then(Function::intrinsic_name).as_deref() {
        Some("llvm.nvvm.atomic.max.gen.i.cta") => (Update::UMax, "block"),
        Some("llvm.nvvm.atomic.max.gen.i.sys") => (Update::UMax, ""),
        Some("llvm.nvvm.atomic.min.gen.i.cta") => (Update::UMin, "block"),
        Some("llvm.nvvm.atomic.min.gen.i.sys") => (Update::UMin, ""),
        _ => return,
    };
    job.changed();
    let builder = Builder::before(call);
    call.replace(builder.expr(call.operand(0)).relaxed_update(update, builder.expr(call.operand(1)), scope));
}
