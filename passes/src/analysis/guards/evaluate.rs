//! Follows constants through one function, in one pass over its blocks.

use super::DEEPEST_HELPER;
use crate::analysis::reflect;
use crate::llvm::{Block, Function, Inst, Module, Opcode, Value};
use crate::target::Target;
use crate::target::denormals;
use std::collections::{HashMap, HashSet};

/// Keeps the state copied from block to block small.
const MOST_REASSIGNED_SLOTS: usize = 32;
/// A helper is evaluated for new arguments until this many of its instructions have been.
const WORK_PER_HELPER: usize = 20_000;

#[derive(Default)]
pub struct Outcome<'m> {
    known: HashMap<Value<'m>, Value<'m>>,
    pub(super) dead: HashSet<Block<'m>>,
    /// The defined functions that are passed a constant which is not written at the call.
    pub(super) told: Vec<Function<'m>>,
    returned: Option<Value<'m>>,
    work: usize,
}

pub(super) fn literal(value: Value) -> Option<Value> {
    (value.is_constant() && !value.is_undefined()).then_some(value)
}

impl<'m> Outcome<'m> {
    pub fn constant(&self, value: Value<'m>) -> Option<Value<'m>> {
        self.known.get(&value).copied().or_else(|| literal(value))
    }
}

pub(super) struct Evaluator<'a> {
    target: Target,
    queries: HashSet<Inst<'a>>,
    asking: HashSet<Function<'a>>,
    results: HashMap<(Function<'a>, Vec<Option<Value<'a>>>), Option<Value<'a>>>,
    work: HashMap<Function<'a>, usize>,
}

/// A function's blocks, each after those that lead to it except around loops.
fn in_flow_order(function: Function) -> Vec<Block> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    let mut stack: Vec<_> = function.blocks().take(1).map(|entry| (entry, entry.successors())).collect();
    while let Some((block, successors)) = stack.last_mut() {
        match successors.find(|&next| seen.insert(next)) {
            Some(next) => stack.push((next, next.successors())),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The one value that all of `values` are.
fn agreed<'m>(mut values: impl Iterator<Item = Option<Value<'m>>>) -> Option<Value<'m>> {
    let first = values.next()??;
    values.all(|value| value == Some(first)).then_some(first)
}

/// For a stack slot that is only loaded and stored whole, its stores.
fn stores_to(slot: Inst) -> Option<Vec<Inst>> {
    let (ty, mut stores) = (slot.slot_type()?, Vec::new());
    for user in slot.users().into_iter().filter_map(Value::as_inst) {
        match user.opcode() {
            Opcode::Load if user.ty() == ty => {}
            Opcode::Store if user.operand(0).ty() == ty && user.operand(0) != *slot => stores.push(user),
            Opcode::Call if user.marks_lifetime() => {}
            _ => return None,
        }
    }
    Some(stores)
}

/// The constants in the slots that are stored to more than once.
type Slots<'m> = HashMap<Value<'m>, Value<'m>>;

struct Walk<'m> {
    outcome: Outcome<'m>,
    position: HashMap<Block<'m>, usize>,
    /// For each slot that is followed, its number of stores and the position of the last.
    slots: HashMap<Value<'m>, (usize, usize)>,
    /// The constants in the slots that are stored to once.
    settled: Slots<'m>,
    /// The edges that can be taken, as far as the walk has come.
    taken: HashSet<(Block<'m>, Block<'m>)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(module: Module<'a>, target: Target, asking: HashSet<Function<'a>>) -> Self {
        let queries = reflect::queries(module).into_iter().map(|query| query.call).collect();
        Evaluator { target, queries, asking, results: HashMap::new(), work: HashMap::new() }
    }

    pub fn run(&mut self, function: Function<'a>, arguments: &[Option<Value<'a>>], depth: usize) -> Outcome<'a> {
        let order = in_flow_order(function);
        let position: HashMap<Block, usize> = order.iter().copied().zip(0..).collect();
        let mut loop_headers = HashSet::new();
        for block in &order {
            loop_headers.extend(block.successors().filter(|next| position[next] <= position[block]));
        }
        // A loop with several entries can come back to a block that seemed dead; such blocks are then taken as live.
        let mut assume_live = HashSet::new();
        loop {
            let mut walk = Walk::start(function, arguments, position.clone());
            let mut entering: HashMap<Block, Slots> =
                order.iter().take(1).map(|&entry| (entry, Slots::new())).collect();
            let mut results = Vec::new();
            for &block in &order {
                let Some(mut slots) = entering.remove(&block).or(assume_live.contains(&block).then(Slots::new)) else {
                    walk.outcome.dead.insert(block);
                    continue;
                };
                if loop_headers.contains(&block) {
                    slots.retain(|slot, _| walk.slots[slot].1 < position[&block]);
                }
                for inst in block.instructions() {
                    self.step(inst, &mut walk, &mut slots, depth);
                }
                let last = block.terminator();
                if last.opcode() == Opcode::Return {
                    results.push(last.operands().next().and_then(|result| walk.outcome.constant(result)));
                }
                let decided = last.choice_condition().and_then(|it| last.successor_for(walk.outcome.constant(it)?));
                for next in block.successors().filter(|&next| decided.is_none_or(|only| only == next)) {
                    walk.taken.insert((block, next));
                    let merge = |other: &mut Slots| other.retain(|slot, value| slots.get(slot) == Some(value));
                    entering.entry(next).and_modify(merge).or_insert_with(|| slots.clone());
                }
            }
            if entering.keys().any(|block| walk.outcome.dead.contains(block)) {
                assume_live.clone_from(&loop_headers);
                continue;
            }
            walk.outcome.dead.extend(function.blocks().filter(|block| !position.contains_key(block)));
            return Outcome { returned: agreed(results.into_iter()), ..walk.outcome };
        }
    }

    fn step(&mut self, inst: Inst<'a>, walk: &mut Walk<'a>, slots: &mut Slots<'a>, depth: usize) {
        walk.outcome.work += 1;
        let result = match inst.opcode() {
            Opcode::Store => return walk.store(inst, slots),
            Opcode::Load if walk.slots.contains_key(&inst.operand(0)) => {
                slots.get(&inst.operand(0)).or(walk.settled.get(&inst.operand(0))).copied()
            }
            Opcode::Phi => walk.merge(inst),
            _ if inst.callee().is_some_and(|callee| !callee.is_intrinsic()) || self.queries.contains(&inst) => {
                self.call(inst, &mut walk.outcome, depth)
            }
            Opcode::Call if inst.callee().is_some_and(|callee| callee.name().starts_with("llvm.expect")) => {
                walk.outcome.constant(inst.operand(0))
            }
            _ => walk.fold(inst),
        };
        walk.outcome.known.extend(result.map(|constant| (*inst, constant)));
    }

    fn call(&mut self, call: Inst<'a>, outcome: &mut Outcome<'a>, depth: usize) -> Option<Value<'a>> {
        let arguments: Vec<_> = call.arguments().into_iter().map(|argument| outcome.constant(argument)).collect();
        if self.queries.contains(&call) {
            let name = (*arguments.first()?)?.as_c_string()?;
            return Some(call.ty().int(reflect::answer(
                &name,
                Some(self.target),
                denormals::library_flushes(call.function()),
            )));
        }
        let callee = call.callee().filter(|callee| !callee.is_declaration() && !callee.is_interposable())?;
        let is_told = call
            .arguments()
            .iter()
            .any(|argument| argument.ty().int_width().is_some() && outcome.known.contains_key(argument));
        if is_told {
            outcome.told.push(callee);
        }
        let is_worth_it = (is_told || self.asking.contains(&callee)) && call.ty().int_width().is_some();
        if !is_worth_it || call.call_type() != callee.value_type() || depth == DEEPEST_HELPER {
            return None;
        }
        let key = (callee, arguments);
        if let Some(&result) = self.results.get(&key) {
            return result;
        }
        if self.work.get(&callee).is_some_and(|&work| work > WORK_PER_HELPER) {
            return None;
        }
        // A recursive call with the same arguments finds this; one with others finds the work running out.
        self.results.insert(key.clone(), None);
        *self.work.entry(callee).or_default() += 1;
        let inner = self.run(callee, &key.1, depth + 1);
        *self.work.entry(callee).or_default() += inner.work;
        self.results.insert(key, inner.returned);
        inner.returned
    }
}

impl<'m> Walk<'m> {
    fn start(function: Function<'m>, arguments: &[Option<Value<'m>>], position: HashMap<Block<'m>, usize>) -> Walk<'m> {
        // A pointer that is passed by value points to a copy.
        let parameters =
            function.parameters().into_iter().zip(arguments).filter(|(it, _)| it.passed_by_value().is_none());
        let known = parameters.filter_map(|(parameter, argument)| Some((parameter, (*argument)?))).collect();
        let follow = |slot: Inst<'m>| {
            let stores = stores_to(slot)?;
            Some((*slot, (stores.len(), *stores.iter().filter_map(|store| position.get(&store.block())).max()?)))
        };
        let slots = function.blocks().take(1).flat_map(Block::instructions).filter_map(follow).collect();
        Walk {
            outcome: Outcome { known, ..Outcome::default() },
            position,
            slots,
            settled: Slots::new(),
            taken: HashSet::new(),
        }
    }

    fn store(&mut self, store: Inst<'m>, slots: &mut Slots<'m>) {
        let slot = store.operand(1);
        let Some(&(stores, _)) = self.slots.get(&slot) else { return };
        slots.remove(&slot);
        match self.outcome.constant(store.operand(0)) {
            Some(constant) if stores == 1 => self.settled.insert(slot, constant),
            Some(constant) if slots.len() < MOST_REASSIGNED_SLOTS => slots.insert(slot, constant),
            _ => None,
        };
    }

    fn merge(&self, phi: Inst<'m>) -> Option<Value<'m>> {
        let here = phi.block();
        let comes_around = |from: &Block| self.position.get(from).is_some_and(|&at| at >= self.position[&here]);
        let inputs = phi.phi_inputs().filter(|(_, from)| comes_around(from) || self.taken.contains(&(*from, here)));
        agreed(inputs.filter(|&(value, _)| value != *phi).map(|(value, _)| self.outcome.constant(value)))
    }

    fn fold(&self, inst: Inst<'m>) -> Option<Value<'m>> {
        let ty = inst.ty();
        let has_news = inst.operands().any(|operand| self.outcome.known.contains_key(&operand))
            || inst.operands().all(Value::is_constant);
        if !has_news || (ty.int_width().is_none() && ty.address_space().is_none()) {
            return None;
        }
        inst.fold_with(
            &inst.operands().map(|operand| self.outcome.constant(operand).unwrap_or(operand)).collect::<Vec<_>>(),
        )
    }
}
