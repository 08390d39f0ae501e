//! LLVM copies and moves a call unless it is `convergent`, and trusts the front end to say so of every function that
//! leads to a barrier or a warp operation. Many front ends do not.

use crate::job::Job;
use crate::llvm::{Function, Inst};
use crate::tables::stdio;
use crate::tables::symbols::DRIVER_FUNCTIONS;
use crate::{math, tables};

const CONVERGENT: &str = "convergent";

/// Instructions that involve other threads, by how they start.
const COLLECTIVE: &[&str] = &[
    "activemask",
    "bar.",
    "barrier.",
    "elect.",
    "ldmatrix.",
    "match.",
    "mma.",
    "movmatrix.",
    "redux.",
    "setmaxnreg.",
    "shfl.",
    "stmatrix.",
    "tcgen05.",
    "vote.",
    "wgmma.",
    "wmma.",
];

pub fn mark_callers(job: &mut Job) {
    let module = job.module;
    let (mut pending, mut indirect): (Vec<_>, Vec<_>) = Default::default();
    for function in module.functions() {
        if function.has_attribute(CONVERGENT) || (is_unknown(function) && mark(job, function)) {
            pending.push(function);
        }
    }
    // A convergent function's own calls need the mark as much as any.
    for call in module.definitions().flat_map(Function::instructions).filter(|it| it.is_call() && it.callee().is_none())
    {
        match call.called_value().and_then(|called| called.as_inline_assembly()) {
            Some(assembly) if is_collective(&assembly.text) => mark_call(job, call, &mut pending),
            Some(_) => {}
            None => indirect.push(call),
        }
    }
    while let Some(callee) = pending.pop() {
        pending.extend(callee.calls().into_iter().map(Inst::function).filter(|&caller| mark(job, caller)));
        if !indirect.is_empty() && !callee.is_kernel() && callee.is_address_taken() {
            indirect.drain(..).for_each(|call| mark_call(job, call, &mut pending));
        }
    }
}

/// Whether a later link supplies it, with nothing to say that it has no barrier.
fn is_unknown(function: Function) -> bool {
    let is_library = |name: &str| {
        name.starts_with("llvm.")
            || name.starts_with("__nv")
            || DRIVER_FUNCTIONS.contains(&name)
            || stdio::FUNCTIONS.iter().any(|row| row.name == name)
            || tables::c_library::supplies(name)
    };
    function.is_declaration()
        && !["nosync", "memory"].iter().any(|attribute| function.has_attribute(attribute))
        && !is_library(&function.name())
        && math::Symbol::of(function).is_none()
}

fn is_collective(assembly: &str) -> bool {
    let mut words = assembly.split(|it: char| it.is_whitespace() || "{};".contains(it));
    words.any(|word| COLLECTIVE.iter().any(|start| word.starts_with(start)))
}

/// Says whether the mark is new.
fn mark(job: &mut Job, function: Function) -> bool {
    let is_new = !function.has_attribute(CONVERGENT);
    if is_new {
        function.add_attribute(CONVERGENT);
        job.changed();
    }
    is_new
}

fn mark_call(job: &mut Job, call: Inst, pending: &mut Vec<Function>) {
    if !call.has_call_attribute(CONVERGENT) {
        call.add_call_attribute(CONVERGENT);
        job.changed();
    }
    pending.extend(Some(call.function()).filter(|&caller| mark(job, caller)));
}
