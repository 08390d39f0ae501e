//! Lets a `constant` pointer reach both a kernel's parameter, in global memory, and a variable in the constant bank.
//!
//! A pointer that plainly comes from variables stays as it is. Every other one holds a generic address: a variable's
//! address is converted where it is stored, passed or mixed with others, and such pointers are read as generic ones. llc
//! then finds those that come from a parameter, and loads through the read-only cache.

use crate::emit::pointer_bits::reinterpret;
use crate::job::Job;
use crate::llvm::{Builder, Function, Inst, Module, Opcode, Value};
use crate::tables::address_spaces::{CONSTANT, GENERIC};
use std::collections::{HashMap, HashSet};

/// Each reads through its second argument.
const COPIES: [&str; 3] = ["llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove"];

pub fn can_hold_any_address(module: Module) -> bool {
    module.bits_of(module.pointer(CONSTANT)) == module.word_bits()
}

pub fn run(job: &mut Job) {
    let module = job.module;
    if !can_hold_any_address(module) {
        return;
    }
    for variable in module.variables().filter(|variable| !variable.name().starts_with("llvm.")) {
        let converted = variable.initializer().map(|contents| with_generic_addresses(module, contents));
        if let Some(contents) = converted.filter(|&contents| Some(contents) != variable.initializer()) {
            variable.replace_contents(contents);
            job.changed();
        }
    }
    for function in module.definitions() {
        let bank = Bank::of(function);
        convert_escapes(job, function, &bank);
        redirect_reads(job, function, &bank);
    }
}

fn is_constant_pointer(value: Value) -> bool {
    value.ty().address_space() == Some(CONSTANT)
}

fn points_to_variable(value: Value) -> bool {
    is_constant_pointer(value)
        && value.is_constant()
        && (value.as_global().is_some()
            || value.operator() == Some(Opcode::GetElementPtr) && value.operands().take(1).all(points_to_variable))
}

/// Whether it makes a `constant` pointer of those among its operands.
fn derives(inst: Inst) -> bool {
    is_constant_pointer(*inst) && matches!(inst.opcode(), Opcode::GetElementPtr | Opcode::Phi | Opcode::Select)
}

/// The instructions of a function that make pointers from variables alone.
struct Bank<'m>(HashSet<Value<'m>>);

impl<'m> Bank<'m> {
    fn of(function: Function<'m>) -> Self {
        let mut pending: Vec<Value> = function.instructions().filter(|&it| derives(it)).map(Value::from).collect();
        let mut bank = Bank(pending.iter().copied().collect());
        while let Some(pointer) = pending.pop() {
            let is_foreign = |from: Value<'m>| is_constant_pointer(from) && !from.is_undefined() && !bank.has(from);
            if bank.0.contains(&pointer) && pointer.operands().any(is_foreign) {
                bank.0.remove(&pointer);
                pending.extend(pointer.users());
            }
        }
        bank
    }

    fn has(&self, pointer: Value<'m>) -> bool {
        self.0.contains(&pointer) || points_to_variable(pointer)
    }

    /// Whether an instruction uses its pointers into the bank as such, and hands none of them on.
    fn keeps_within(&self, inst: Inst<'m>) -> bool {
        match inst.opcode() {
            Opcode::Load | Opcode::AddrSpaceCast => true,
            Opcode::ICmp => inst.operands().all(|operand| self.has(operand)),
            _ if inst.assembly().is_some() => true,
            _ if inst.callee().is_some_and(Function::is_intrinsic) => !is_constant_pointer(*inst),
            _ => self.0.contains(&inst),
        }
    }
}

/// A constant in which each address in the bank has become a generic one of the same type.
fn with_generic_addresses<'m>(module: Module<'m>, constant: Value<'m>) -> Value<'m> {
    if points_to_variable(constant) {
        let generic = constant.address_in(module.pointer(GENERIC));
        return generic.address_as(module.int(module.word_bits())).as_address(constant.ty());
    }
    let is_compound = constant.operator().is_some() || constant.ty().is_aggregate() || constant.ty().lanes().is_some();
    if !is_compound || constant.operator() == Some(Opcode::AddrSpaceCast) {
        return constant;
    }
    let operands: Vec<_> = constant.operands().map(|operand| with_generic_addresses(module, operand)).collect();
    if constant.operands().eq(operands.iter().copied()) { constant } else { constant.with_operands(&operands) }
}

/// Stands where a value has just become available.
fn builder_after<'m>(value: Value<'m>, function: Function<'m>) -> &'m Builder {
    let rest = value.as_inst().map_or(function.instructions().next(), Inst::next);
    let mut following = std::iter::successors(rest, |inst| inst.next());
    Builder::before(following.find(|inst| inst.opcode() != Opcode::Phi).expect("OpenCL has no invoke"))
}

fn convert_escapes<'m>(job: &mut Job<'m>, function: Function<'m>, bank: &Bank<'m>) {
    let module = job.module;
    let mut converted = HashMap::new();
    for inst in function.instructions().collect::<Vec<_>>() {
        for (operand, index) in inst.operands().zip(0..).collect::<Vec<_>>() {
            let new = if bank.has(operand) && bank.keeps_within(inst) {
                operand
            } else if operand.is_constant() {
                with_generic_addresses(module, operand)
            } else if bank.has(operand) {
                *converted.entry(operand).or_insert_with(|| {
                    let generic = builder_after(operand, function).expr(operand).convert(module.pointer(GENERIC));
                    reinterpret(generic, CONSTANT).value
                })
            } else {
                operand
            };
            if new != operand {
                inst.set_operand(index, new);
                job.changed();
            }
        }
    }
}

fn redirect_reads<'m>(job: &mut Job<'m>, function: Function<'m>, bank: &Bank<'m>) {
    let mut twins = Twins { function, known: HashMap::new(), open_phis: Vec::new() };
    for inst in function.instructions().collect::<Vec<_>>() {
        let copy = COPIES.into_iter().find(|name| inst.calls(name));
        if copy.is_none() && !matches!(inst.opcode(), Opcode::Load | Opcode::AddrSpaceCast) {
            continue;
        }
        let pointer = inst.operand(copy.is_some().into());
        if !is_constant_pointer(pointer) || bank.has(pointer) || pointer.is_undefined() {
            continue;
        }
        job.changed();
        let builder = Builder::before(inst);
        let generic = builder.expr(twins.of(pointer));
        if let Some(name) = copy {
            let mut arguments = builder.arguments_of(inst);
            arguments[1] = generic;
            let types: Vec<_> = arguments[..3].iter().map(|argument| argument.ty()).collect();
            let callee = job.module.intrinsic(name, &types).expect("it is called already");
            let values: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
            let new = builder.call_with_signature(callee.value_type(), &values).value.as_inst().expect("it is a call");
            new.set_callee(callee);
            new.align_argument(1, inst.argument_alignment(1));
            inst.erase();
        } else if inst.opcode() == Opcode::Load {
            inst.load_from(generic.value);
            if inst.is_plain_access() {
                inst.mark_invariant();
            }
        } else {
            inst.replace(generic.convert(inst.ty()));
        }
    }
    twins.finish();
}

/// For a `constant` pointer that holds a generic address, the generic pointer that is computed in the same way.
struct Twins<'m> {
    function: Function<'m>,
    known: HashMap<Value<'m>, Value<'m>>,
    /// Each with its twin, which has no inputs yet.
    open_phis: Vec<(Inst<'m>, Inst<'m>)>,
}

impl<'m> Twins<'m> {
    fn of(&mut self, pointer: Value<'m>) -> Value<'m> {
        if let Some(&twin) = self.known.get(&pointer) {
            return twin;
        }
        let twin = self.build(pointer);
        self.known.insert(pointer, twin);
        twin
    }

    fn build(&mut self, pointer: Value<'m>) -> Value<'m> {
        let module = self.function.module();
        let generic = module.pointer(GENERIC);
        let Some(inst) = pointer.as_inst().filter(|&inst| derives(inst)) else {
            let source = |value: Value<'m>, cast| value.operands().next().filter(|_| value.operator() == Some(cast));
            let address =
                source(pointer, Opcode::IntToPtr).filter(|bits| module.bits_of(bits.ty()) == module.word_bits());
            let builder = builder_after(pointer, self.function);
            return match address.and_then(|bits| source(bits, Opcode::PtrToInt)).filter(|it| it.ty() == generic) {
                Some(original) => original,
                None => reinterpret(builder.expr(pointer), GENERIC).value,
            };
        };
        let builder = Builder::before(inst);
        match inst.opcode() {
            Opcode::GetElementPtr => builder.expr(self.of(inst.operand(0))).indexed_like(inst).value,
            Opcode::Select => {
                let [then, otherwise] = [1, 2].map(|at| builder.expr(self.of(inst.operand(at))));
                builder.expr(inst.operand(0)).select(then, otherwise).value
            }
            _ => {
                let twin = builder.phi(generic).value;
                self.open_phis.push((inst, twin.as_inst().expect("it is a phi")));
                twin
            }
        }
    }

    fn finish(mut self) {
        while let Some((phi, twin)) = self.open_phis.pop() {
            for (input, from) in phi.phi_inputs().collect::<Vec<_>>() {
                twin.add_input(self.of(input), from);
            }
        }
    }
}
