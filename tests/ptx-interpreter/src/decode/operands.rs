//! What an instruction's decoder works with: its modifiers, its operands, and the block that its steps go to.

use anyhow::{Context, Result, bail, ensure};

use super::Builder;
use crate::code::{Register, Slot, Source};
use crate::instructions;
use crate::lanes::{Lanes, Row};
use crate::link::Symbol;
use crate::memory::Space;
use crate::real::{NEAREST, Round};
use crate::syntax::{Instruction, Operand};
use crate::types::{Type, ones};

pub struct Decoder<'b, 'a> {
    pub(super) builder: &'b mut Builder<'a>,
    pub instruction: &'a Instruction<'a>,
    /// Those that have not been taken. One that is left over is not modelled.
    pub(super) modifiers: Vec<&'a str>,
}

/// The operand of a load, a store or an atomic.
#[derive(Clone, Copy)]
pub struct Address {
    /// None for a generic address.
    pub space: Option<Space>,
    pub base: Source,
    /// Of the base.
    pub bits: u32,
    pub offset: u64,
}

impl Address {
    #[inline]
    pub fn at(self, base: u64) -> u64 {
        (base & ones(self.bits)).wrapping_add(self.offset)
    }
}

impl<'b, 'a> Decoder<'b, 'a> {
    pub(super) fn new(builder: &'b mut Builder<'a>, instruction: &'a Instruction<'a>) -> Self {
        Self { builder, instruction, modifiers: instruction.modifiers.clone() }
    }

    /// Takes the first modifier that has a meaning.
    pub fn take_with<T>(&mut self, meaning: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let (index, found) = self.modifiers.iter().enumerate().find_map(|(at, word)| Some((at, meaning(word)?)))?;
        self.modifiers.remove(index);
        Some(found)
    }

    pub fn take_any(&mut self, choices: &[&str]) -> Option<&'a str> {
        self.take_with(|word| choices.contains(&word).then_some(word))
    }

    pub fn take_one(&mut self, choices: &[&str]) -> Result<&'a str> {
        self.take_any(choices).with_context(|| format!("it is modelled only with one of .{}", choices.join(" .")))
    }

    pub fn take(&mut self, modifier: &str) -> bool {
        self.take_any(&[modifier]).is_some()
    }

    /// Drops modifiers that change nothing here, whatever follows their `::`.
    pub fn ignore(&mut self, modifiers: &[&str]) {
        self.modifiers.retain(|word| !modifiers.contains(&word.split("::").next().unwrap_or(word)));
    }

    pub fn take_type(&mut self) -> Result<Type> {
        self.take_with(Type::named).context("its type is not modelled")
    }

    /// `.rn` and its kin with no suffix, or `.rni` and its kin with the suffix `i`.
    pub fn take_rounding(&mut self, suffix: &str) -> Option<Round> {
        self.take_with(|word| match word.strip_suffix(suffix)? {
            "rn" => Some(NEAREST),
            "rna" => Some(Round::NearestTiesToAway),
            "rz" => Some(Round::TowardZero),
            "rm" => Some(Round::TowardNegative),
            "rp" => Some(Round::TowardPositive),
            _ => None,
        })
    }

    pub fn operands(&self) -> &'a [Operand<'a>] {
        &self.instruction.operands
    }

    pub fn operand(&self, index: usize) -> Result<&'a Operand<'a>> {
        self.operands().get(index).context("it has too few operands")
    }

    pub fn source(&mut self, index: usize, ty: Type) -> Result<Source> {
        self.read(self.operand(index)?, ty)
    }

    /// The last operands, from the second on.
    pub fn sources<const N: usize>(&mut self, types: [Type; N]) -> Result<[Source; N]> {
        ensure!(self.operands().len() == N + 1, "it is modelled only with {} operands", N + 1);
        let mut sources = [Source::Constant(0); N];
        for (at, ty) in types.into_iter().enumerate() {
            sources[at] = self.source(at + 1, ty)?;
        }
        Ok(sources)
    }

    /// An operand that is neither a register nor a constant is computed by a step of its own.
    pub fn read(&mut self, operand: &Operand, ty: Type) -> Result<Source> {
        Ok(match *operand {
            Operand::Register(index) => Source::Register(Register(index)),
            Operand::Literal(literal) => self.constant(literal.bits(ty)),
            Operand::Not(index) => self.temporary([Source::Register(Register(index))], |[predicate]| predicate ^ 1),
            Operand::Offset(ref base, offset) => {
                let base = self.read(base, ty)?;
                self.temporary([base], move |[base]| base.wrapping_add(offset))
            }
            Operand::Symbol(name) => match instructions::special_register(name) {
                Some(special) => self.computed(special),
                None => self.constant(self.symbol(name)?.address()),
            },
            Operand::Variable(index) => match self.builder.symbols.inner(self.builder.function, index) {
                Some(symbol) => self.constant(symbol.address()),
                None => {
                    let row = self.slot(operand)?.row;
                    self.computed(move |lanes, _| Space::Local.start() + 8 * (lanes.base + row) as u64)
                }
            },
            _ => bail!("expected a single value"),
        })
    }

    pub fn symbol(&self, name: &str) -> Result<Symbol> {
        self.builder.symbols.get(name)
    }

    /// A variable of the frame.
    pub fn slot(&self, operand: &Operand) -> Result<Slot> {
        let slot = if let Operand::Variable(index) = operand { self.builder.slots[*index] } else { None };
        slot.context("expected a parameter")
    }

    pub fn address(&mut self, operand: &Operand, space: Option<Space>) -> Result<Address> {
        let ((base, offset), function) = (operand.base_and_offset(), self.builder.function);
        let own_space = match *base {
            Operand::Symbol(name) => self.symbol(name)?.space(),
            Operand::Variable(index) if self.builder.slots[index].is_some() => Some(Space::Local),
            Operand::Variable(index) => Some(function.variables[index].space),
            _ => None,
        };
        // A variable's name stands for its generic address where one is wanted.
        let offset = offset.wrapping_add(own_space.filter(|_| space.is_none()).map_or(0, Space::window));
        let bits = if let Operand::Register(index) = *base { function.registers[index].bits } else { 64 };
        Ok(Address { space, base: self.read(base, Type::U64)?, bits, offset })
    }

    pub fn written(&mut self, operand: &Operand) -> Result<Register> {
        match *operand {
            Operand::Register(index) => Ok(Register(index)),
            Operand::Sink => Ok(self.scratch()),
            _ => bail!("expected a register"),
        }
    }

    pub fn result(&mut self) -> Result<Register> {
        self.written(self.operand(0)?)
    }

    /// The results of `a|b`, where the second may be left out.
    pub fn results(&mut self) -> Result<[Register; 2]> {
        match self.operand(0)?.elements() {
            [first] => Ok([self.written(first)?, self.scratch()]),
            [first, second] => Ok([self.written(first)?, self.written(second)?]),
            _ => bail!("expected one or two results"),
        }
    }

    pub fn scratch(&mut self) -> Register {
        self.builder.new_register()
    }

    pub fn constant(&mut self, value: u64) -> Source {
        self.builder.constants.source(value)
    }

    pub fn carry(&self) -> Register {
        self.builder.carry
    }

    pub fn stack_on_entry(&self) -> Option<Register> {
        self.builder.stack_on_entry
    }

    pub fn step(&mut self, action: impl Fn(&mut Lanes) -> Result<()> + Send + Sync + 'static) {
        self.builder.push(Box::new(action));
    }

    /// A step in which each lane computes its results from its own operands.
    pub fn map<const N: usize, const M: usize>(
        &mut self,
        results: [Register; M],
        operands: [Source; N],
        operation: impl Fn([u64; N]) -> [u64; M] + Copy + Send + Sync + 'static,
    ) {
        self.step(move |lanes| {
            lanes.map(results, operands, operation);
            Ok(())
        });
    }

    /// The whole of an instruction whose first operand is computed from the others.
    pub fn compute<const N: usize>(
        &mut self,
        types: [Type; N],
        operation: impl Fn([u64; N]) -> u64 + Copy + Send + Sync + 'static,
    ) -> Result<()> {
        let (operands, result) = (self.sources(types)?, self.result()?);
        self.map([result], operands, move |operands| [operation(operands)]);
        Ok(())
    }

    pub fn temporary<const N: usize>(
        &mut self,
        operands: [Source; N],
        operation: impl Fn([u64; N]) -> u64 + Copy + Send + Sync + 'static,
    ) -> Source {
        let result = self.scratch();
        self.map([result], operands, move |operands| [operation(operands)]);
        Source::Register(result)
    }

    fn computed(&mut self, value: impl Fn(&Lanes, usize) -> u64 + Send + Sync + 'static) -> Source {
        let result = self.scratch();
        self.step(move |lanes| {
            let values: Row = std::array::from_fn(|lane| value(lanes, lane));
            lanes.write(result, |lane| values[lane]);
            Ok(())
        });
        Source::Register(result)
    }
}
