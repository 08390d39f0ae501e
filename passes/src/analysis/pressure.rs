//! Estimates of the registers that a function needs: the most 32-bit words that are live at once.
//!
//! ptxas takes more to overlap instructions, but gives those up without spilling when it is held to a limit.

use crate::analysis::math;
use crate::llvm::{Block, Function, Inst, Module, Opcode, TypeKind, Value};
use crate::tables::address_spaces::CONSTANT;
use crate::tables::math::{Math, Supplier};
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
use std::ops::{Add, Mul, Sub};

/// No thread has more.
const MOST_REGISTERS: u32 = 255;
/// The count stops here, which keeps the time linear.
const MOST_COUNTED: u32 = 4 * MOST_REGISTERS;

/// What a library function or a division holds while it runs, for each word of its result.
const TEMPORARIES: u32 = 8;

#[derive(Clone, Copy, Default)]
pub struct Pressure {
    /// Data alone. ptxas keeps much integer arithmetic in registers that a warp shares, or does it again where it is used.
    pub low: u32,
    /// With that arithmetic.
    pub high: u32,
}

impl Pressure {
    const FULL: Pressure = Pressure { low: MOST_REGISTERS, high: MOST_REGISTERS };

    /// The registers that ptxas can be held to without spilling, in the steps in which they are allocated.
    pub fn comfortable(self) -> u32 {
        (self.low + 10).max(self.high.min(self.low + 24)).next_multiple_of(8)
    }

    fn join(self, other: Pressure, join: fn(u32, u32) -> u32) -> Pressure {
        Pressure { low: join(self.low, other.low), high: join(self.high, other.high) }
    }
}

/// Remembers each function's estimate, so it must not outlive a change to the module.
#[derive(Default)]
pub struct Pressures<'m>(HashMap<Function<'m>, Pressure>);

impl<'m> Pressures<'m> {
    /// Includes the functions that it calls.
    pub fn of(&mut self, function: Function<'m>) -> Pressure {
        let (mut pending, mut opened) = (vec![function], HashSet::default());
        while let Some(&next) = pending.last() {
            if self.0.contains_key(&next) {
                pending.pop();
            } else if opened.insert(next) {
                let callees = next.instructions().filter_map(Inst::callee);
                pending.extend(callees.filter(|callee| !callee.is_declaration() && !opened.contains(callee)));
            } else {
                self.0.insert(next, self.measure(next, |_, _| {}).unwrap_or(Pressure::FULL));
            }
        }
        self.0[&function]
    }

    /// What is live just before each of these instructions of a function.
    pub fn before(&self, function: Function<'m>, places: &[Inst<'m>]) -> Vec<Pressure> {
        let mut found: HashMap<_, _> = places.iter().map(|&place| (place, Pressure::FULL)).collect();
        self.measure(function, |inst, live| _ = found.entry(inst).and_modify(|it| *it = live));
        places.iter().map(|place| found[place]).collect()
    }

    fn measure(&self, function: Function<'m>, mut visit: impl FnMut(Inst<'m>, Pressure)) -> Option<Pressure> {
        let (module, mut most) = (function.module(), Pressure::default());
        let mut live_out = live_out(function)?;
        for block in function.blocks() {
            let mut live = live_out.remove(&block).unwrap_or_default();
            let last = block.terminator();
            for inst in std::iter::once(last).chain(last.preceding()).take_while(|inst| inst.opcode() != Opcode::Phi) {
                if live.values.remove(&inst) {
                    live.words = live.words.join(words(module, *inst), Sub::sub);
                }
                most = most.join(live.words.join(self.while_running(module, inst), Add::add), u32::max);
                inst.operands().filter(|_| !is_free(inst)).filter_map(held_as).for_each(|it| _ = live.add(module, it));
                most = most.join(live.words, u32::max);
                visit(inst, live.words);
            }
        }
        Some(most.join(Pressure::FULL, u32::min))
    }

    fn while_running(&self, module: Module, inst: Inst) -> Pressure {
        let is_long = |call: math::Call| call.function.supplier != Supplier::Native || call.function.id == Math::Sqrt;
        match inst.callee().and_then(|callee| self.0.get(&callee)) {
            Some(&own) => own,
            None if inst.opcode() == Opcode::FDiv || math::Call::of(*inst).is_some_and(is_long) => {
                words(module, *inst).join(Pressure { low: TEMPORARIES, high: TEMPORARIES }, Mul::mul)
            }
            None => Pressure::default(),
        }
    }
}

/// The bits of a double that is too long for an instruction, which holds only the top word.
pub fn long_constant(value: Value) -> Option<u64> {
    let bits = value.as_real().filter(|_| value.ty().kind() == TypeKind::Double)?.to_bits();
    (bits as u32 != 0).then_some(bits)
}

/// The words of a function's long constants, in its code or in the constant bank. ptxas may load them all ahead of their uses.
pub fn words_of_constants(function: Function) -> u32 {
    let is_in_bank = |address: &Value| address.is_constant() && address.ty().address_space() == Some(CONSTANT);
    let loads = function.instructions().filter(|it| it.opcode() == Opcode::Load && it.ty().kind() == TypeKind::Double);
    let in_bank = loads.map(|load| load.operand(0)).filter(is_in_bank);
    let in_code = function.instructions().flat_map(|inst| inst.operands()).filter(|&it| long_constant(it).is_some());
    2 * in_bank.chain(in_code).collect::<HashSet<_>>().len() as u32
}

#[derive(Default)]
struct Live<'m> {
    values: HashSet<Value<'m>>,
    words: Pressure,
}

impl<'m> Live<'m> {
    /// Says whether it is new.
    fn add(&mut self, module: Module<'m>, value: Value<'m>) -> bool {
        let is_new = self.values.insert(value);
        if is_new {
            self.words = self.words.join(words(module, value), Add::add);
        }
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
                (live.words.low <= MOST_REGISTERS && live.words.high <= MOST_COUNTED).then_some(())?;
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

fn words(module: Module, value: Value) -> Pressure {
    use Opcode::*;
    let is_cheap = |inst: Inst| !matches!(inst.opcode(), Load | Phi | Call | ExtractValue | ExtractElement);
    let high = module.size_of(value.ty()).unwrap_or(0).div_ceil(4).min(MOST_REGISTERS.into()) as u32;
    Pressure {
        low: if !value.ty().scalar().is_real() && value.as_inst().is_some_and(is_cheap) { 0 } else { high },
        high,
    }
}
