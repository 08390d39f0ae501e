//! `__attribute__((annotate("nvptx-no-optimize")))`: a function that is made to compile and is otherwise left alone.

use crate::analysis::math::{self, Symbol};
use crate::job::Job;
use crate::job::opt_out::{NAME, is_marked};
use crate::llvm::{Function, Module, Opcode};

/// Wrappers around wrappers go no deeper than this in any header.
const DEEPEST_WRAPPER: usize = 8;

/// Marks the annotated functions, and their math, which keeps its marks when it is inlined.
pub fn mark(job: &mut Job) {
    for function in annotated(job.module) {
        function.set_attribute(NAME, "");
    }
    for function in job.module.definitions().filter(|&function| is_marked(function)) {
        job.changed();
        inline_wrappers(function);
        for inst in function.instructions() {
            if inst.callee().and_then(Symbol::of).is_some() {
                inst.add_call_attribute("nobuiltin");
            } else if matches!(inst.opcode(), Opcode::FDiv | Opcode::FRem) {
                inst.add_mark(NAME);
            }
        }
    }
}

fn annotated(module: Module) -> impl Iterator<Item = Function> {
    let list = module.variable("llvm.global.annotations").and_then(|list| list.initializer());
    let entries = list.into_iter().flat_map(|list| list.operands());
    let ours = entries.filter(|entry| entry.element(1).and_then(|text| text.as_c_string()) == Some(NAME.into()));
    ours.filter_map(|entry| entry.element(0)?.strip_pointer_casts().as_function())
}

/// A header's `pow` is shared with other functions, so this one gets a copy of the call inside it.
fn inline_wrappers(function: Function) {
    let is_wrapper = |callee: Function| {
        callee.has_attribute("alwaysinline")
            && !callee.is_declaration()
            && !math::is_prelinked(callee)
            && callee != function
    };
    for _ in 0..DEEPEST_WRAPPER {
        let calls: Vec<_> = function.instructions().filter(|inst| inst.callee().is_some_and(is_wrapper)).collect();
        calls.into_iter().rev().for_each(|call| _ = call.inline());
    }
}
