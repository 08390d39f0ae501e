//! Lists what a module needs from its target. `nvptx-verify-sm` judges the list and `print<nvptx-requirements>` sums it up.

mod assembly;
mod atomics;
mod calls;
mod functions;
pub mod memory;
mod operations;
mod run_time;
mod stack;
mod symbols;

pub use operations::INEXACT;

use crate::analysis::guards::{self, Guards};
use crate::analysis::references::{self, References};
use crate::llvm::{Block, Function, Global, Inst, Module, Opcode, Value};
use crate::tables::capabilities::{Requirement, documented};
use crate::target::Target;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

/// Something at one place in the module that some targets cannot do.
pub struct Need<'m> {
    /// An instruction or a symbol; `None` for the module as a whole.
    pub at: Option<Value<'m>>,
    pub what: String,
    pub requirement: Requirement,
    pub advice: Advice,
}

/// What to say when no target will do.
#[derive(Clone, Copy, PartialEq)]
pub struct Advice {
    /// Completes the sentence that `Need::what` begins.
    pub problem: &'static str,
    pub help: &'static str,
}

const UNSUPPORTED: Advice =
    Advice { problem: "is not supported on any target", help: "remove it from the code that runs on the GPU" };

pub struct Survey<'a> {
    pub module: Module<'a>,
    pub needs: Vec<Need<'a>>,
    /// Whether a requirement is worth listing.
    matters: &'a dyn Fn(Requirement) -> bool,
    /// Whether to look for what only sm_1x lacks, which is all over ordinary code.
    minds_first_generation: bool,
    /// The blocks that the back end drops on every target.
    dropped: HashSet<Block<'a>>,
    references: OnceCell<References<'a>>,
    callees: HashMap<Function<'a>, calls::Callee>,
    assembly: HashMap<String, Vec<(String, Requirement)>>,
    stack_addresses: OnceCell<HashSet<Value<'a>>>,
}

/// The part of a module that is compiled for one target.
pub struct Live<'m> {
    pub guards: Guards<'m>,
    /// The symbols that a kernel or another module can come to.
    pub used: HashSet<Global<'m>>,
    /// Those, and the ones that nothing mentions but the back end compiles all the same.
    pub emitted: HashSet<Global<'m>>,
}

impl<'m> Live<'m> {
    /// Whether `at`, an instruction or a symbol, is in one of `symbols` and not ruled out by a guard.
    pub fn finds(&self, at: Value, symbols: &HashSet<Global>) -> bool {
        match at.as_inst() {
            Some(inst) => symbols.contains(&inst.function()) && !self.guards.rule_out(inst.block()),
            None => at.as_global().is_none_or(|symbol| symbols.contains(&symbol)),
        }
    }
}

impl<'a> Survey<'a> {
    pub fn of(module: Module<'a>, matters: &'a dyn Fn(Requirement) -> bool) -> Survey<'a> {
        let mut survey = Survey {
            module,
            needs: Vec::new(),
            matters,
            minds_first_generation: matters(documented::FERMI),
            dropped: module.definitions().flat_map(dropped_blocks).collect(),
            references: OnceCell::new(),
            callees: HashMap::new(),
            assembly: HashMap::new(),
            stack_addresses: OnceCell::new(),
        };
        survey.symbols();
        survey.top_level_assembly();
        survey.debug_information();
        for function in module.definitions() {
            survey.function(function);
            for block in function.blocks() {
                survey.label(block);
                if !survey.dropped.contains(&block) {
                    block.instructions().for_each(|inst| survey.instruction(inst));
                }
            }
        }
        survey.recursion();
        survey
    }

    fn debug_information(&mut self) {
        let requirement = documented::DEBUG_NAME_TABLES;
        if (self.matters)(requirement) && self.module.has_debug_name_tables() {
            let what = "full debug information with name tables".into();
            self.needs.push(Need { at: None, what, requirement, advice: UNSUPPORTED });
        }
    }

    fn instruction(&mut self, inst: Inst<'a>) {
        self.access_to_code(inst);
        self.size_of_result(inst);
        match inst.opcode() {
            Opcode::Call | Opcode::Invoke => self.call(inst),
            Opcode::CallBr => _ = inst.operands().last().map(|assembly| self.inline_assembly(inst, assembly)),
            Opcode::AtomicRMW | Opcode::AtomicCmpXchg | Opcode::Fence => self.atomic(inst),
            Opcode::Load | Opcode::Store if inst.synchronisation().is_some() => self.atomic(inst),
            opcode => self.operation(inst, opcode),
        }
    }

    /// Lists a need if it matters, and says whether it did.
    fn need(
        &mut self,
        at: impl Into<Value<'a>>,
        requirement: Requirement,
        advice: Advice,
        what: impl FnOnce() -> String,
    ) -> bool {
        let is_listed = requirement != Requirement::ANY && (self.matters)(requirement);
        if is_listed {
            self.needs.push(Need { at: Some(at.into()), what: what(), requirement, advice });
        }
        is_listed
    }

    fn refuse(&mut self, at: impl Into<Value<'a>>, advice: Advice, what: impl Into<String>) {
        self.need(at, Requirement::NEVER, advice, || what.into());
    }

    pub fn references(&self) -> &References<'a> {
        self.references.get_or_init(|| References::of(self.module, |inst| !self.dropped.contains(&inst.block())))
    }

    /// The instructions and symbols that mention `symbol`, outside the blocks that are dropped.
    pub fn mentions(&self, symbol: impl Into<Value<'a>>) -> Vec<Value<'a>> {
        let mut mentions = references::mentions(symbol);
        mentions.retain(|at| !at.as_inst().is_some_and(|inst| self.dropped.contains(&inst.block())));
        mentions
    }

    /// With no target, no guard rules anything out.
    pub fn live_on(&self, target: Option<Target>) -> Live<'a> {
        let (module, references) = (self.module, self.references());
        let guards = target.map_or_else(Guards::default, |target| Guards::on(module, target));
        let used = guards.reach(references, references::roots(module));
        let mut emitted = used.clone();
        // After LLVM's own reflect pass, what nothing mentions is what the guards left behind.
        if guards::answered_already(module).is_empty() {
            let mentioned = Guards::default().reach(references, references::roots(module));
            emitted.extend(guards.reach(references, module.symbols().filter(|symbol| !mentioned.contains(symbol))));
        }
        Live { guards, used, emitted }
    }
}

/// The blocks that no path leads to. Nothing is thrown on a GPU, so the back end drops exception handlers too.
fn dropped_blocks(function: Function) -> Vec<Block> {
    let mut pending: Vec<Block> = function.blocks().take(1).collect();
    let mut reached: HashSet<Block> = pending.iter().copied().collect();
    while let Some(block) = pending.pop() {
        let last = block.terminator();
        let decided = last.choice_condition().and_then(|condition| last.successor_for(condition));
        let ways = if last.opcode() == Opcode::Invoke { 1 } else { usize::MAX };
        let taken = block.successors().take(ways).filter(|&next| decided.is_none_or(|only| only == next));
        pending.extend(taken.filter(|&next| reached.insert(next)));
    }
    function.blocks().filter(|block| !reached.contains(block)).collect()
}
