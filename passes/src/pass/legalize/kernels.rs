//! Kernels that are marked in other ways, and kernels that are called as functions.

use crate::analysis::references;
use crate::emit::device_copy::device_copy;
use crate::job::{Job, front_end};
use crate::llvm::{Builder, Function, Inst, Value};
use std::collections::{HashMap, HashSet};

/// Marks a call whose pointer has been compared with the kernels' addresses.
const CHECKED: &str = "nvptx-no-kernel";

/// llc knows a kernel only by its calling convention.
pub fn mark(job: &mut Job) {
    if job.module.upgrade_annotations() {
        job.changed();
    }
    for function in
        job.module.functions().filter(|function| function.is_spir_kernel() || function.is_annotated_kernel())
    {
        function.set_kernel(true);
        job.changed();
    }
    let is_nvvm_ir = front_end::is_nvvm_ir(job.module);
    // Before LLVM 21 the back end knows NVVM IR's `cluster_max_blocks` only by PTX's name for it.
    for kernel in job.module.definitions().filter(|function| function.is_kernel()) {
        let blocks = kernel.annotation("cluster_max_blocks").and_then(|blocks| u32::try_from(blocks).ok());
        if let Some(blocks) = blocks.filter(|_| kernel.launch_property("maxclusterrank").is_none()) {
            kernel.set_launch_property("maxclusterrank", blocks);
            job.changed();
        }
        // Programs that read libNVVM's PTX expect all three sizes.
        for name in ["nvvm.maxntid", "nvvm.reqntid"].into_iter().filter(|_| is_nvvm_ir) {
            if let Some(sizes) = kernel.attribute(name).filter(|sizes| sizes.split(',').count() < 3) {
                kernel.set_attribute(name, &sizes.split(',').chain(["1", "1"]).take(3).collect::<Vec<_>>().join(","));
                job.changed();
            }
        }
    }
}

/// PTX cannot call an entry, and the optimiser deletes a call in the wrong convention, so callers get a copy.
pub fn redirect_calls<'m>(job: &mut Job<'m>) {
    let kernels: Vec<_> = job.module.definitions().filter(|function| function.is_kernel()).collect();
    let mut indirect = HashMap::<_, Vec<_>>::new();
    let pointed_to: HashSet<_> = kernels.iter().copied().filter(|&kernel| has_pointer(kernel)).collect();
    if !pointed_to.is_empty() {
        let is_unchecked = |call: &Inst| call.called_value().is_some_and(is_computed) && !call.has_tag(CHECKED);
        for call in super::find(job.module, |inst| Some(inst).filter(is_unchecked)) {
            indirect.entry(call.call_type()).or_default().push(call);
        }
    }
    let may_be_called = |kernel: &Function| pointed_to.contains(kernel) && indirect.contains_key(&kernel.value_type());
    let called: Vec<_> =
        kernels.into_iter().filter(|kernel| may_be_called(kernel) || !calls_to(*kernel).is_empty()).collect();
    // Declared first, so that the copies are made of bodies whose calls are already redirected.
    let copies: Vec<_> = called.iter().map(|kernel| job.module.add_function("", kernel.value_type())).collect();
    for (&kernel, &copy) in called.iter().zip(&copies) {
        for call in calls_to(kernel) {
            job.rewrote(call, || format!("kernel {} is called as a device function", kernel.demangled_name()));
            call.redirect(copy);
        }
        for &call in may_be_called(&kernel).then(|| &indirect[&kernel.value_type()]).into_iter().flatten() {
            job.rewrote(call, || format!("a call through a pointer may be to kernel {}", kernel.demangled_name()));
            let builder = Builder::before(call);
            let pointer = builder.expr(call.called_value().expect("it is a call"));
            let [kernel, copy] = [kernel, copy].map(|function| builder.expr(function).convert(pointer.ty()));
            call.redirect_through(pointer.eq(kernel).select(copy, pointer).value);
            call.tag(CHECKED);
        }
    }
    for (kernel, declared) in called.into_iter().zip(copies) {
        declared.replace_uses(device_copy(kernel));
        declared.erase();
    }
}

/// Whether code may get at its address, other than to call it by name.
fn has_pointer(kernel: Function) -> bool {
    references::mentions(kernel).into_iter().any(|at| match at.as_inst() {
        Some(inst) => !inst.only_calls(kernel.into()),
        None => !at.name().starts_with("llvm."),
    })
}

fn is_computed(callee: Value) -> bool {
    !callee.is_constant() && callee.as_inline_assembly().is_none()
}

/// Through aliases too.
fn calls_to(kernel: Function) -> Vec<Inst> {
    let (mut calls, mut spellings) = (Vec::new(), vec![Value::from(kernel)]);
    while let Some(spelling) = spellings.pop() {
        for user in spelling.users() {
            match user.as_inst() {
                Some(inst) => calls.extend((inst.called_value() == Some(spelling)).then_some(inst)),
                None => spellings.extend((user.strip_aliases() == kernel.into()).then_some(user)),
            }
        }
    }
    calls
}
