//! Which values a pointer may hold: the constants that a format is chosen from, or the stream that it names.

use crate::llvm::{Inst, Opcode, TypeKind, Value};
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

/// A search looks at no more values than this, and takes the rest as unknown.
const MOST_VISITED: usize = 1024;

pub struct Origin<'m> {
    pub value: Value<'m>,
    /// Whether only selects and phis lead from it to the pointer. Through memory or a parameter it is a mere candidate.
    pub is_direct: bool,
}

#[derive(Default)]
pub struct Origins<'m> {
    pub found: Vec<Origin<'m>>,
    /// Whether other modules or stores to a variable may supply more.
    pub is_open: bool,
}

#[derive(Default)]
struct Inputs<'m> {
    values: Vec<Value<'m>>,
    is_open: bool,
}

impl<'m> Inputs<'m> {
    fn new(values: impl Iterator<Item = Value<'m>>, is_open: bool) -> Inputs<'m> {
        let mut seen = HashSet::new();
        Inputs { values: values.filter(|&value| seen.insert(value)).collect(), is_open }
    }
}

/// Remembers what it learns of variables and parameters, so it must not outlive a change to the module.
#[derive(Default)]
pub struct Tracer<'m> {
    contents: HashMap<Value<'m>, Rc<Inputs<'m>>>,
    arguments: HashMap<Value<'m>, Rc<Inputs<'m>>>,
}

impl<'m> Tracer<'m> {
    pub fn origins(&mut self, pointer: Value<'m>) -> Origins<'m> {
        let (mut origins, mut seen) = (Origins::default(), HashSet::new());
        let (mut queue, mut budget) = (VecDeque::from([(pointer, true)]), MOST_VISITED);
        while let Some((value, is_direct)) = queue.pop_front() {
            let value = value.strip_pointer_casts();
            if value.is_undefined() || !seen.insert(value) {
                continue;
            }
            let (inputs, is_choice) = match value.as_inst().map(|inst| (inst, inst.opcode())) {
                Some((_, Opcode::Select)) => (Rc::new(Inputs::new(value.operands().skip(1), false)), true),
                Some((_, Opcode::Phi)) => (Rc::new(Inputs::new(value.operands(), false)), true),
                Some((load, Opcode::Load)) => (self.contents(load.operand(0).pointed_object()), false),
                _ => (self.arguments.entry(value).or_insert_with(|| Rc::new(arguments(value))).clone(), false),
            };
            if inputs.values.is_empty() || inputs.values.len() > budget {
                origins.found.push(Origin { value, is_direct });
                continue;
            }
            budget -= inputs.values.len();
            origins.is_open |= inputs.is_open;
            queue.extend(inputs.values.iter().map(|&input| (input, is_direct && is_choice)));
        }
        origins
    }

    fn contents(&mut self, object: Value<'m>) -> Rc<Inputs<'m>> {
        let find = || match object.as_inst() {
            Some(slot) if slot.opcode() == Opcode::Alloca => stored_in(slot),
            _ => initial_pointers(object),
        };
        self.contents.entry(object).or_insert_with(|| Rc::new(find())).clone()
    }
}

/// What is stored straight into a stack slot, which is where unoptimised code keeps every variable.
fn stored_in(slot: Inst) -> Inputs {
    let (mut stored, mut is_open) = (Vec::new(), false);
    for user in slot.users().into_iter().filter_map(Value::as_inst) {
        match user.opcode() {
            Opcode::Store if user.operand(0) != *slot && user.operand(0).ty().address_space().is_some() => {
                stored.push(user.operand(0));
            }
            Opcode::Load => {}
            _ => is_open |= !user.marks_lifetime(),
        }
    }
    Inputs::new(stored.into_iter(), is_open)
}

/// The pointers that a variable starts with, as in a table of formats.
fn initial_pointers(variable: Value) -> Inputs {
    let mut pending: Vec<_> = variable.as_global().and_then(|global| global.initializer()).into_iter().collect();
    let mut pointers = Vec::new();
    while let Some(constant) = pending.pop() {
        match constant.ty().kind() {
            TypeKind::Pointer { .. } if !constant.is_all_zeros() => pointers.push(constant),
            TypeKind::Array { .. } | TypeKind::Struct => pending.extend(constant.operands()),
            _ => {}
        }
    }
    Inputs::new(pointers.into_iter().rev(), true)
}

/// What this module's calls pass for a parameter.
fn arguments(parameter: Value) -> Inputs {
    let Some(function) = parameter.parameter_of() else { return Inputs::default() };
    let Some(index) = function.parameters().iter().position(|&each| each == parameter) else {
        return Inputs::default();
    };
    let passed = function.calls().into_iter().filter_map(|call| call.arguments().get(index).copied());
    Inputs::new(passed.filter(|argument| argument.ty() == parameter.ty()), true)
}
