//! Runs functions at compile time. Unlike LLVM's own evaluator it follows loops, and it runs at `-O0`.
//!
//! Every method gives `None` for what cannot be known before the module is loaded.

use super::image::Image;
use crate::llvm::{Block, Function, Global, Inst, Module, Opcode, Value};
use crate::tables::address_spaces::{CONSTANT, GENERIC, GLOBAL};
use std::collections::{HashMap, HashSet};

/// Instructions, for all functions together. Copying 64 bytes counts as one.
const STEP_LIMIT: usize = 1 << 20;
const DEPTH_LIMIT: usize = 64;

const IGNORED_INTRINSICS: &[&str] = &[
    "llvm.assume",
    "llvm.donothing",
    "llvm.experimental.noalias.scope.decl",
    "llvm.invariant.start",
    "llvm.lifetime.end",
    "llvm.lifetime.start",
];

pub struct Interpreter<'m> {
    module: Module<'m>,
    memory: HashMap<Global<'m>, Image<'m>>,
    written: HashSet<Global<'m>>,
    /// Variables that stand in for stack slots, so that their addresses are constants.
    slots: HashSet<Global<'m>>,
    steps: usize,
}

type Frame<'m> = HashMap<Value<'m>, Value<'m>>;

fn known<'m>(frame: &Frame<'m>, value: Value<'m>) -> Option<Value<'m>> {
    if value.is_constant() { Some(value) } else { frame.get(&value).copied() }
}

fn is_ignored(inst: Inst) -> bool {
    inst.callee().and_then(Function::intrinsic_name).is_some_and(|name| IGNORED_INTRINSICS.contains(&name.as_str()))
}

impl<'m> Interpreter<'m> {
    pub fn new(module: Module) -> Interpreter {
        Interpreter { module, memory: HashMap::new(), written: HashSet::new(), slots: HashSet::new(), steps: 0 }
    }

    pub fn run(&mut self, function: Function<'m>) -> Option<()> {
        self.call(function, &[], 0).map(|_| ())
    }

    /// The new contents of the variables that were written. The module is left as it was found.
    pub fn finish(self) -> Option<Vec<(Global<'m>, Value<'m>)>> {
        let is_slot = |address| self.module.symbol_and_offset(address).is_none_or(|(to, _)| self.slots.contains(&to));
        let written = self.module.variables().filter(|it| self.written.contains(it) && !self.slots.contains(it));
        let contents = |image: &Image<'m>| (!image.addresses().any(is_slot)).then(|| image.to_constant());
        let results = written.map(|variable| Some((variable, contents(&self.memory[&variable])?))).collect();
        self.slots.iter().for_each(|slot| slot.erase());
        results
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.saturating_add(steps);
        (self.steps <= STEP_LIMIT).then_some(())
    }

    /// The inner `None` is the result of a function that returns nothing.
    fn call(&mut self, function: Function<'m>, arguments: &[Value<'m>], depth: usize) -> Option<Option<Value<'m>>> {
        let parameters = function.parameters();
        if function.is_interposable() || depth > DEPTH_LIMIT || parameters.len() != arguments.len() {
            return None;
        }
        let mut frame = Frame::new();
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            let mut argument = argument;
            if let Some((ty, _)) = parameter.passed_by_value() {
                let copy = self.new_slot(self.module.size_of(ty)?, parameter)?;
                self.copy(copy, argument, self.module.size_of(ty)? as usize)?;
                argument = copy;
            }
            frame.insert(parameter, argument);
        }
        let mut block = function.blocks().next()?;
        loop {
            let end = block.terminator();
            for inst in block.instructions().filter(|inst| inst.opcode() != Opcode::Phi) {
                self.spend(1)?;
                if (inst != end || end.is_call()) && !is_ignored(inst) {
                    let operands: Vec<_> = if inst.is_call() { inst.arguments() } else { inst.operands().collect() };
                    let operands = operands.into_iter().map(|it| known(&frame, it)).collect::<Option<Vec<_>>>()?;
                    let callee = inst.called_value().and_then(|callee| known(&frame, callee));
                    frame.extend(self.execute(inst, callee, &operands, depth)?.map(|result| (inst.into(), result)));
                }
            }
            let next = match (end.opcode(), end.choice_condition()) {
                (Opcode::Return, _) => return Some(end.operands().next().and_then(|result| known(&frame, result))),
                (_, Some(condition)) => end.successor_for(known(&frame, condition)?)?,
                (Opcode::Br | Opcode::Invoke, None) => block.successors().next()?,
                _ => return None,
            };
            enter(&mut frame, block, next)?;
            block = next;
        }
    }

    fn execute(
        &mut self,
        inst: Inst<'m>,
        callee: Option<Value<'m>>,
        operands: &[Value<'m>],
        depth: usize,
    ) -> Option<Option<Value<'m>>> {
        Some(match inst.opcode() {
            Opcode::Alloca => {
                let size = self.module.size_of(inst.slot_type()?)?.checked_mul(operands[0].as_int()? as u64)?;
                Some(self.new_slot(size, inst.into())?)
            }
            Opcode::Load => {
                let (image, at) = self.locate(operands[0], false)?;
                Some(image.read(at, inst.ty())?)
            }
            Opcode::Store => {
                let (image, at) = self.locate(operands[1], true)?;
                image.write(at, operands[0])?;
                None
            }
            Opcode::Call | Opcode::Invoke => {
                let callee = callee?.strip_aliases().as_function().filter(|it| it.value_type() == inst.call_type())?;
                self.execute_call(inst, callee, operands, depth)?
            }
            _ => Some(self.fold(inst, operands)?),
        })
    }

    fn execute_call(
        &mut self,
        call: Inst<'m>,
        callee: Function<'m>,
        arguments: &[Value<'m>],
        depth: usize,
    ) -> Option<Option<Value<'m>>> {
        let count = || usize::try_from(arguments[2].as_int()?).ok();
        match callee.intrinsic_name().as_deref() {
            Some("llvm.memcpy" | "llvm.memcpy.inline" | "llvm.memmove") => {
                self.copy(arguments[0], arguments[1], count()?)?
            }
            Some("llvm.memset" | "llvm.memset.inline") => {
                self.spend(count()? / 64)?;
                let (image, at) = self.locate(arguments[0], true)?;
                image.fill(at..at.checked_add(count()?)?, arguments[1].as_int()? as u8)?;
            }
            Some(_) if call.opcode() == Opcode::Call && call.only_computes() => {
                return self.fold(call, &[arguments, &[callee.into()]].concat()).map(Some);
            }
            _ => return self.call(callee, arguments, depth + 1),
        }
        Some(None)
    }

    /// A struct or a vector may be built up from nothing, which LLVM will not fold, so nothing is taken as zero.
    fn fold(&self, inst: Inst<'m>, operands: &[Value<'m>]) -> Option<Value<'m>> {
        let defined = |operand: &Value<'m>| if operand.is_undefined() { operand.ty().zero() } else { *operand };
        inst.fold_with(&operands.iter().map(defined).collect::<Vec<_>>())
    }

    fn new_slot(&mut self, size: u64, pointer: Value) -> Option<Value<'m>> {
        self.spend(usize::try_from(size / 64).ok()?)?;
        let slot = self.module.add_constant("", self.module.int(8).array(size).zero(), pointer.ty().address_space()?);
        slot.set_mutable();
        self.slots.insert(slot);
        Some(slot.into())
    }

    fn copy(&mut self, to: Value<'m>, from: Value<'m>, count: usize) -> Option<()> {
        self.spend(count / 64)?;
        let (source, at) = self.locate(from, false)?;
        let part = source.slice(at..at.checked_add(count)?)?;
        let (destination, at) = self.locate(to, true)?;
        destination.paste(at, &part)
    }

    fn locate(&mut self, pointer: Value<'m>, to_write: bool) -> Option<(&mut Image<'m>, usize)> {
        let (variable, offset) = self.module.symbol_and_offset(pointer)?;
        // The host may fill such a variable, so what it holds is unknown.
        if variable.is_externally_initialised() && !to_write {
            return None;
        }
        if !self.memory.contains_key(&variable) {
            let is_loaded = matches!(variable.ty().address_space()?, GENERIC | GLOBAL | CONSTANT)
                && !variable.is_interposable()
                && !variable.is_per_thread();
            let contents = variable.initializer().filter(|_| is_loaded || self.slots.contains(&variable))?;
            self.spend(usize::try_from(self.module.size_of(contents.ty())? / 64).ok()?)?;
            self.memory.insert(variable, Image::of(self.module, contents)?);
        }
        if to_write {
            self.written.insert(variable);
        }
        Some((self.memory.get_mut(&variable)?, offset.try_into().ok()?))
    }
}

/// Gives the `phi`s of `to` their values, all at once.
fn enter<'m>(frame: &mut Frame<'m>, from: Block<'m>, to: Block<'m>) -> Option<()> {
    let input =
        |phi: Inst<'m>| Some((phi.into(), known(frame, phi.phi_inputs().find(|&(_, block)| block == from)?.0)?));
    let inputs = to.phis().map(input).collect::<Option<Vec<(Value, _)>>>()?;
    frame.extend(inputs);
    Some(())
}
