//! A low estimate of the registers that a function needs: the most 32-bit words of data that are live at once.
//!
//! ptxas takes more to overlap instructions, but gives those up without spilling when it is held to a limit.

use crate::analysis::math;
use crate::llvm::{Block, Function, Inst, Module, Opcode, TypeKind, Value};
use crate::tables::math::{Math, Supplier};
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

/// No thread has more, so the count stops here. That keeps the time linear.
const MOST_REGISTERS: u32 = 255;

/// What a library function or a division holds while it runs, for each word of its result.
const TEMPORARIES: u32 = 8;

/// Remembers each function's estimate, so it must not outlive a change to the module.
#[derive(Default)]
pub struct Pressures<'m>(HashMap<Function<'m>, u32>);

impl<'m> Pressures<'m> {
    /// Includes the functions that it calls.
    pub fn of(&mut self, function: Function<'m>) -> u32 {
        let (mut pending, mut opened) = (vec![function], HashSet::default());
        while let Some(&next) = pending.last() {
            if self.0.contains_key(&next) {
                pending.pop();
            } else if opened.insert(next) {
                let callees = next.instructions().filter_map(Inst::callee);
                pending.extend(callees.filter(|callee| !callee.is_declaration() && !opened.contains(callee)));
            } else {
                self.0.insert(next, self.measure(next).unwrap_or(MOST_REGISTERS));
            }
        }
        self.0[&function]
    }

    fn measure(&self, function: Function) -> Option<u32> {
        let (module, mut most) = (function.module(), 0);
        let mut live_out = live_out(function)?;
        for block in function.blocks() {
            let mut live = live_out.remove(&block).unwrap_or_default();
            let last = block.terminator();
            for inst in std::iter::once(last).chain(last.preceding()).take_while(|inst| inst.opcode() != Opcode::Phi) {
                if live.values.remove(&inst) {
                    live.words -= words(module, *inst);
                }
                most = most.max(live.words + self.while_running(module, inst));
                inst.operands().filter(|_| !is_free(inst)).filter_map(held_as).for_each(|it| _ = live.add(module, it));
                most = most.max(live.words);
            }
        }
        Some(most.min(MOST_REGISTERS))
    }

    fn while_running(&self, module: Module, inst: Inst) -> u32 {
        let is_long = |call: math::Call| call.function.supplier != Supplier::Native || call.function.id == Math::Sqrt;
        match inst.callee().and_then(|callee| self.0.get(&callee)) {
            Some(&own) => own,
            None if inst.opcode() == Opcode::FDiv || math::Call::of(*inst).is_some_and(is_long) => {
                TEMPORARIES * words(module, *inst)
            }
            None => 0,
        }
    }
}

#[derive(Default)]
struct Live<'m> {
    values: HashSet<Value<'m>>,
    words: u32,
}

impl<'m> Live<'m> {
    /// Says whether it is new.
    fn add(&mut self, module: Module<'m>, value: Value<'m>) -> bool {
        let is_new = self.values.insert(value);
        self.words += if is_new { words(module, value) } else { 0 };
        is_new
    }
}

/// What is live at the end of each block. `None` if that is more than any thread holds.
fn live_out<'m>(function: Function<'m>) -> Option<HashMap<Block<'m>, Live<'m>>> {
    let (module, mut predecessors) = (function.module(), HashMap::<Block, Vec<Block>>::default());
    for block in function.blocks() {
        block.successors().for_each(|next| predecessors.entry(next).or_default().push(block));
    }
    let before = |block: Block<'m>, value: Value<'m>| {
        let is_defined_here = value.as_inst().is_some_and(|inst| inst.block() == block);
        predecessors
            .get(&block)
            .filter(|_| !is_defined_here)
            .into_iter()
            .flatten()
            .map(move |&earlier| (value, earlier))
    };
    let (mut live_out, mut pending) = (HashMap::<Block, Live>::default(), Vec::new());
    for inst in function.instructions().filter(|&inst| !is_free(inst)) {
        match inst.opcode() {
            Opcode::Phi => pending.extend(inst.phi_inputs().filter_map(|(value, from)| Some((held_as(value)?, from)))),
            _ => pending.extend(inst.operands().filter_map(held_as).flat_map(|value| before(inst.block(), value))),
        }
        while let Some((value, block)) = pending.pop() {
            let live = live_out.entry(block).or_default();
            if live.add(module, value) {
                (live.words <= MOST_REGISTERS).then_some(())?;
                pending.extend(before(block, value));
            }
        }
    }
    Some(live_out)
}

/// Whether it becomes part of the instructions that use it: a cast, a sign or a constant offset.
fn is_free(inst: Inst) -> bool {
    match inst.opcode() {
        Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::Freeze | Opcode::FNeg => true,
        Opcode::GetElementPtr => inst.operands().skip(1).all(Value::is_constant),
        _ => inst.calls("llvm.fabs"),
    }
}

/// The value whose registers an operand takes. A kernel's parameters, stack addresses and predicates take none.
fn held_as<'m>(operand: Value<'m>) -> Option<Value<'m>> {
    const LONGEST_CHAIN: usize = 8;
    let source = |value: &Value<'m>| value.as_inst().filter(|&inst| is_free(inst)).map(|inst| inst.operand(0));
    let value = std::iter::successors(Some(operand), source).take(LONGEST_CHAIN).last()?;
    let is_held = match value.parameter_of() {
        Some(function) => !function.is_kernel(),
        None => value.as_inst().is_some_and(|inst| inst.opcode() != Opcode::Alloca),
    };
    (is_held && value.ty().kind() != TypeKind::Int(1)).then_some(value)
}

fn words(module: Module, value: Value) -> u32 {
    use Opcode::*;
    // ptxas keeps much integer arithmetic in registers that a warp shares, or does it again where it is used.
    let is_cheap = |inst: Inst| !matches!(inst.opcode(), Load | Phi | Call | ExtractValue | ExtractElement);
    if !value.ty().scalar().is_real() && value.as_inst().is_some_and(is_cheap) {
        return 0;
    }
    module.size_of(value.ty()).unwrap_or(0).div_ceil(4).min(MOST_REGISTERS.into()) as u32
}
