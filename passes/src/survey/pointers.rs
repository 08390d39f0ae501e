//! Which memory a generic pointer points into.

use crate::llvm::{Function, Inst, Module, Opcode, Value};
use std::collections::HashSet;

/// The search for a pointer's origins gives up after this many values.
const LONGEST_SEARCH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Generic,
    Global,
    Shared,
    Constant,
    Local,
    Cluster,
    Parameter,
    Other,
}

impl Space {
    pub fn of(pointer: Value) -> Space {
        match pointer.ty().scalar().address_space() {
            Some(0) => Space::Generic,
            Some(1) => Space::Global,
            Some(3) => Space::Shared,
            Some(4) => Space::Constant,
            Some(5) => Space::Local,
            Some(7) => Space::Cluster,
            Some(101) => Space::Parameter,
            _ => Space::Other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Space::Constant => "constant",
            Space::Cluster => "cluster-shared",
            _ => self.key(),
        }
    }

    /// Its name in the tables' keys.
    pub fn key(self) -> &'static str {
        match self {
            Space::Generic | Space::Parameter | Space::Other => "generic",
            Space::Global => "global",
            Space::Shared => "shared",
            Space::Constant => "const",
            Space::Local => "local",
            Space::Cluster => "cluster",
        }
    }
}

/// The spaces that `pointer` comes from within its function. `Generic` stands for an origin that is not known.
pub fn origins(pointer: Value) -> Vec<Space> {
    let (mut spaces, mut seen, mut pending) = (Vec::new(), Vec::new(), vec![pointer]);
    while let Some(value) = pending.pop() {
        if seen.contains(&value) {
            continue;
        }
        seen.push(value);
        let space = match (Space::of(value), value.operator()) {
            (Space::Generic, _) if seen.len() > LONGEST_SEARCH => return vec![Space::Generic],
            (Space::Generic, Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast)) => {
                pending.extend(value.operands().take(1));
                continue;
            }
            (Space::Generic, Some(opcode @ (Opcode::Phi | Opcode::Select))) => {
                pending.extend(value.operands().skip(usize::from(opcode == Opcode::Select)).take(LONGEST_SEARCH + 1));
                continue;
            }
            (Space::Generic, Some(Opcode::Alloca)) => Space::Local,
            (Space::Generic, None) if value.as_global().is_some() || is_kernel_parameter(value) => Space::Global,
            (space, _) => space,
        };
        if !spaces.contains(&space) {
            spaces.push(space);
        }
    }
    spaces
}

fn is_kernel_parameter(value: Value) -> bool {
    value.parameter_of().is_some_and(Function::is_kernel) && value.passed_by_value().is_none()
}

/// The one space that `pointer` points into, or `Generic` if it takes a generic address to reach it. An unknown
/// origin is taken for global memory, as the compilers for sm_1x did.
pub fn space_of(pointer: Value) -> Space {
    let mut spaces =
        origins(pointer).into_iter().map(|space| if space == Space::Generic { Space::Global } else { space });
    let first = spaces.next().unwrap_or(Space::Global);
    if spaces.all(|space| space == first) { first } else { Space::Generic }
}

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
    let mut users = if slot.operator() == Some(Opcode::Alloca) { slot.users() } else { Vec::new() };
    users.retain(|&user| user != *store);
    if users.iter().all(|user| user.operator() == Some(Opcode::Load)) { users } else { Vec::new() }
}
