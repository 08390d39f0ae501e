//! LLVM copies and moves a call unless it is `convergent`, and trusts the front end to say so of every function that
//! leads to a barrier or a warp operation. Many front ends do not.

use super::ptx_text;
use super::suppliers::Supplier;
use crate::llvm::{Function, Inst, Module, Value};
use std::collections::HashSet;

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

/// Instructions that work on one thread's registers alone. Whatever is not known to, may not.
const SOLITARY: &[&str] = &[
    "", "abs", "add", "and", "bfe", "bfi", "cvt", "ex2", "fma", "lg2", "lop3", "mad", "max", "min", "mov", "mul",
    "neg", "not", "or", "prmt", "rcp", "rsqrt", "selp", "set", "setp", "shf", "shl", "shr", "sqrt", "sub", "tanh",
    "xor",
];

/// Special registers that never change for a thread, by how they start.
const STEADY: [&str; 4] = ["%lane", "%tid", "%ntid", "%ctaid"];

/// Whether assembly is sure to involve no other thread, and nothing else that moving or copying it would disturb: the carry
/// flag, a clock, or a name that it shares with other assembly. The empty name is that of a directive such as `.reg`.
pub fn only_computes(assembly: &str) -> bool {
    let is_solitary = |mnemonic: &str| {
        let mut words = mnemonic.split('.');
        words.next().is_some_and(|name| SOLITARY.contains(&name)) && words.all(|modifier| modifier != "cc")
    };
    ptx_text::statements(assembly).iter().all(|it| is_solitary(&it.mnemonic))
        && ptx_text::outside_names(assembly).iter().all(|name| STEADY.iter().any(|start| name.starts_with(start)))
        && !ptx_text::declares_unscoped_name(assembly)
}

/// Whether it is such assembly, whatever the front end has called it.
pub fn is_solitary_assembly(inst: Inst) -> bool {
    inst.assembly().is_some_and(|it| !it.is_volatile && only_computes(&it.text))
}

/// Whether a function may hold only one copy of it.
pub fn is_unique(inst: Inst) -> bool {
    inst.assembly().is_some_and(|it| ptx_text::declares_unscoped_name(&it.text))
        || inst.has_call_attribute("noduplicate")
        || inst.callee().is_some_and(|callee| callee.has_attribute("noduplicate"))
}

/// The functions and calls that lead to a barrier or a warp operation, and do not say so.
pub fn unmarked<'m>(module: Module<'m>) -> Vec<Value<'m>> {
    let (mut found, mut indirect) = (Vec::new(), Vec::new());
    let mut pending: Vec<_> = module.functions().filter(|&it| it.has_attribute(CONVERGENT) || is_unknown(it)).collect();
    let mut add_call = |call: Inst<'m>, pending: &mut Vec<_>| {
        found.extend((!call.has_call_attribute(CONVERGENT)).then_some(*call));
        pending.push(call.function());
    };
    // A convergent function's own calls need the mark as much as any.
    for call in module.definitions().flat_map(Function::instructions).filter(|it| it.is_call() && it.callee().is_none())
    {
        match call.assembly() {
            Some(assembly) if is_collective(&assembly.text) => add_call(call, &mut pending),
            Some(_) => {}
            None => indirect.push(call),
        }
    }
    let mut convergent = HashSet::new();
    while let Some(callee) = pending.pop() {
        if convergent.insert(callee) {
            pending.extend(callee.calls().into_iter().map(Inst::function));
            if !indirect.is_empty() && !callee.is_kernel() && callee.is_address_taken() {
                indirect.drain(..).for_each(|call| add_call(call, &mut pending));
            }
        }
    }
    found.extend(
        module.functions().filter(|it| convergent.contains(it) && !it.has_attribute(CONVERGENT)).map(Value::from),
    );
    found
}

/// Whether a later link supplies it, with nothing to say that it has no barrier.
fn is_unknown(function: Function) -> bool {
    function.is_declaration()
        && !["nosync", "memory"].iter().any(|attribute| function.has_attribute(attribute))
        && matches!(Supplier::of(function), Supplier::DeviceRuntime | Supplier::OtherUnit)
}

fn is_collective(assembly: &str) -> bool {
    ptx_text::statements(assembly).iter().any(|it| COLLECTIVE.iter().any(|start| it.mnemonic.starts_with(start)))
}
