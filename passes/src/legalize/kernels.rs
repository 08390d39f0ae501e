//! Kernels that are marked in other ways, and kernels that are called as functions.

use crate::job::Job;
use crate::llvm::{Function, Inst, Linkage, Value};
use std::collections::HashMap;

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
}

/// PTX cannot call an entry, and the optimiser deletes a call in the wrong convention, so callers get a copy.
pub fn redirect_calls(job: &mut Job) {
    let kernels = job.module.definitions().filter(|function| function.is_kernel());
    let called: Vec<_> = kernels.filter(|&kernel| !calls_to(kernel).is_empty()).collect();
    let copies: HashMap<_, _> = called.iter().map(|&kernel| (kernel, device_copy(kernel))).collect();
    for kernel in called {
        for call in calls_to(kernel) {
            job.rewrote(call, || format!("kernel {} is called as a device function", kernel.demangled_name()));
            call.redirect(copies[&kernel]);
        }
    }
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

fn device_copy(kernel: Function) -> Function {
    let copy = kernel.copy(&format!("{}.device", kernel.name()), Linkage::LLVMInternalLinkage);
    copy.set_kernel(false);
    copy.remove_attributes_under("nvvm.");
    copy
}
