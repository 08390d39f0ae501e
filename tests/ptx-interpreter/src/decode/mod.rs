//! Lays out a function's frame and turns its statements into blocks of steps.

mod operands;
mod order;

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

pub use operands::{Address, Decoder};

use crate::code::{Action, Block, End, Function, Register, Slot, Source, Step};
use crate::instructions;
use crate::lanes::{Row, WARP_SIZE};
use crate::link::Symbols;
use crate::memory::Space;
use crate::syntax::{self, Instruction, Operand, Statement};
use crate::types::Type;

#[derive(Default)]
pub struct Constants {
    places: HashMap<u64, usize>,
    rows: Vec<Row>,
}

impl Constants {
    fn source(&mut self, value: u64) -> Source {
        Source::Constant(*self.places.entry(value).or_insert_with(|| {
            self.rows.push([value; WARP_SIZE]);
            self.rows.len() - 1
        }))
    }

    pub fn into_rows(self) -> Vec<Row> {
        self.rows
    }
}

struct Builder<'a> {
    function: &'a syntax::Function<'a>,
    symbols: &'a Symbols<'a>,
    constants: &'a mut Constants,
    /// For each variable that is on the stack.
    slots: Vec<Option<Slot>>,
    rows: usize,
    /// The carry flag.
    carry: Register,
    /// Where the lanes' `alloca`s ended on entry, if the function has any.
    stack_on_entry: Option<Register>,
    /// The entry, a block for each label, and then the others.
    blocks: Vec<Block>,
    current: usize,
    line: u32,
}

pub fn function<'a>(
    function: &'a syntax::Function<'a>,
    unit: usize,
    symbols: &'a Symbols<'a>,
    constants: &'a mut Constants,
) -> Result<Function> {
    let (carry, mut rows) = (Register(function.registers.len()), function.registers.len() + 1);
    let (mut slots, mut alignment) = (Vec::new(), 1);
    for (index, variable) in function.variables.iter().enumerate() {
        let row_alignment = (variable.alignment as usize).div_ceil(8);
        let slot = Slot { row: rows.next_multiple_of(row_alignment), bytes: variable.bytes };
        // An unused row follows, so that an access just past a variable does not find the next.
        (rows, alignment) = (slot.rows().end + 1, alignment.max(row_alignment));
        slots.push(symbols.inner(function, index).is_none().then_some(slot));
    }

    let blocks = (0..=function.label_count).map(|_| empty_block()).collect();
    let mut builder =
        Builder { function, symbols, constants, slots, rows, carry, stack_on_entry: None, blocks, current: 0, line: 0 };
    builder.body()?;

    let Builder { slots, rows, blocks, .. } = builder;
    let (results, others) = slots.split_at(function.result_count);
    let [results, parameters] =
        [results, &others[..function.parameter_count]].map(|it| it.iter().flatten().copied().collect());
    let locals = function.variables.iter().zip(&slots).filter(|(variable, _)| variable.space == Space::Local);
    let parameter = |index| Some((symbols.inner(function, index)?.address(), function.variables[index].bytes));
    Ok(Function {
        name: function.name.to_owned(),
        unit,
        kernel_parameters: function.is_kernel.then(|| (0..function.parameter_count).filter_map(parameter).collect()),
        results,
        parameters,
        locals: locals.filter_map(|(_, &slot)| slot).collect(),
        rows,
        alignment,
        blocks: order::sort(blocks),
    })
}

fn empty_block() -> Block {
    Block { steps: Vec::new(), end: End::Return, line: 0, successors: Vec::new() }
}

fn block_of(label: &Operand) -> Result<usize> {
    let Operand::Label(label) = label else { bail!("expected a label") };
    Ok(label + 1)
}

impl<'a> Builder<'a> {
    fn body(&mut self) -> Result<()> {
        let is_alloca = |it: &Statement| matches!(it, Statement::Instruction(Instruction { opcode: "alloca", .. }));
        if self.function.statements.iter().any(is_alloca) {
            let saved = self.new_register();
            self.stack_on_entry = Some(saved);
            self.push(instructions::save_stack(saved));
        }
        for statement in &self.function.statements {
            match statement {
                Statement::Label(label) => self.end_block(End::Jump, vec![label + 1], label + 1),
                Statement::Instruction(instruction) => self.instruction(instruction).with_context(|| {
                    let (mnemonic, line, name) = (instruction.mnemonic(), instruction.line, self.function.name);
                    format!("the interpreter cannot run '{mnemonic}', on line {line} in {name}")
                })?,
            }
        }
        Ok(())
    }

    /// A guard becomes a branch around the instruction.
    fn instruction(&mut self, instruction: &'a Instruction<'a>) -> Result<()> {
        self.line = instruction.line;
        let mut decoder = Decoder::new(self, instruction);
        let Some(guard) = &instruction.guard else { return decoder.decode() };
        let (condition, after) =
            (End::Branch(decoder.read(guard, Type::PREDICATE)?, Type::PREDICATE), self.new_block());
        if let ("bra", [label]) = (instruction.opcode, &instruction.operands[..]) {
            self.end_block(condition, vec![after, block_of(label)?], after);
        } else {
            let guarded = self.new_block();
            self.end_block(condition, vec![after, guarded], guarded);
            Decoder::new(self, instruction).decode()?;
            self.end_block(End::Jump, vec![after], after);
        }
        Ok(())
    }

    fn new_register(&mut self) -> Register {
        self.rows += 1;
        Register(self.rows - 1)
    }

    fn new_block(&mut self) -> usize {
        self.blocks.push(empty_block());
        self.blocks.len() - 1
    }

    fn push(&mut self, action: Action) {
        self.blocks[self.current].steps.push(Step { action, line: self.line });
    }

    /// Later steps go to the block `next`.
    fn end_block(&mut self, end: End, successors: Vec<usize>, next: usize) {
        let block = &mut self.blocks[std::mem::replace(&mut self.current, next)];
        (block.end, block.successors, block.line) = (end, successors, self.line);
    }
}

impl Decoder<'_, '_> {
    fn decode(&mut self) -> Result<()> {
        instructions::decode(self)?;
        ensure!(self.modifiers.is_empty(), "its modifier .{} is not modelled", self.modifiers[0]);
        Ok(())
    }

    /// Ends the block with a jump to one of these labels.
    pub fn branch(&mut self, end: End, labels: &[Operand]) -> Result<()> {
        let (targets, next) = (labels.iter().map(block_of).collect::<Result<_>>()?, self.builder.new_block());
        self.builder.end_block(end, targets, next);
        Ok(())
    }

    /// Ends the block with something after which the next instruction runs.
    pub fn wait(&mut self, end: End) {
        let next = self.builder.new_block();
        self.builder.end_block(end, vec![next], next);
    }
}
