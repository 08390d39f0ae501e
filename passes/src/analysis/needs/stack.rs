//! Where the addresses of stack slots go.

use crate::llvm::{Function, Inst, Module, Opcode, Value};
use std::collections::HashSet;

/// Whether a function asks at run time which memory a pointer is in.
fn tests_addresses(function: Function) -> bool {
    function.instructions().filter_map(Inst::called_value).any(|callee| match callee.as_inline_assembly() {
        Some(assembly) => assembly.text.contains("isspacep"),
        None => callee.name().starts_with("llvm.nvvm.isspacep."),
    })
}

/// The pointers that may hold the address of a stack slot, in the functions that do not test for it.
pub fn stack_addresses(module: Module) -> HashSet<Value> {
    let unwary: HashSet<Function> = module.definitions().filter(|&function| !tests_addresses(function)).collect();
    let slots =
        unwary.iter().flat_map(|function| function.instructions()).filter(|inst| inst.opcode() == Opcode::Alloca);
    let mut pending: Vec<Value> = slots.map(Value::from).collect();
    let mut found: HashSet<Value> = pending.iter().copied().collect();
    let mut spills_followed = HashSet::new();
    while let Some(address) = pending.pop() {
        for user in address.users().into_iter().filter_map(Value::as_inst) {
            let next = match user.opcode() {
                Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast | Opcode::Phi | Opcode::Select => {
                    vec![*user]
                }
                Opcode::Store if user.operand(0) == address && spills_followed.insert(user.operand(1)) => reloads(user),
                Opcode::Call | Opcode::Invoke => {
                    let parameters = user.callee().filter(|callee| unwary.contains(callee)).map(Function::parameters);
                    let passed = parameters.unwrap_or_default().into_iter().zip(user.arguments());
                    passed.filter(|&(_, argument)| argument == address).map(|(parameter, _)| parameter).collect()
                }
                _ => Vec::new(),
            };
            pending.extend(next.into_iter().filter(|&value| found.insert(value)));
        }
    }
    found
}

/// The loads from a slot that only `store` writes to, as unoptimised code has for each parameter.
fn reloads(store: Inst) -> Vec<Value> {
    let slot = store.operand(1);
    let mut users = if slot.is_stack_slot() { slot.users() } else { Vec::new() };
    users.retain(|&user| user != *store);
    if users.iter().all(|user| user.operator() == Some(Opcode::Load)) { users } else { Vec::new() }
}
