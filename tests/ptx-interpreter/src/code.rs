//! Decoded functions.
//!
//! A function's frame is a run of rows, each with eight bytes for every lane. Its registers come first, and then its
//! local variables and parameters. A row's place on the stack gives its address in local memory.

use std::ops::Range;

use anyhow::Result;

use crate::lanes::{Lanes, Row};
use crate::memory::CODE_START;
use crate::types::Type;

/// A row of the current frame.
#[derive(Clone, Copy)]
pub struct Register(pub usize);

#[derive(Clone, Copy)]
pub enum Source {
    Register(Register),
    /// One of the module's constants.
    Constant(usize),
}

/// A variable in a frame.
#[derive(Clone, Copy)]
pub struct Slot {
    pub row: usize,
    pub bytes: usize,
}

impl Slot {
    pub fn rows(self) -> Range<usize> {
        self.row..self.row + self.bytes.div_ceil(8)
    }
}

pub struct Function {
    pub name: String,
    /// Which of the module's texts it is from.
    pub unit: usize,
    /// For a kernel, the address and size of each parameter.
    pub kernel_parameters: Option<Vec<(u64, usize)>>,
    pub results: Vec<Slot>,
    pub parameters: Vec<Slot>,
    pub locals: Vec<Slot>,
    pub rows: usize,
    /// In rows.
    pub alignment: usize,
    /// The entry is the first. Lanes that have parted meet again if those in the earliest block always run first.
    pub blocks: Vec<Block>,
}

pub struct Block {
    pub steps: Vec<Step>,
    pub end: End,
    /// Of the end.
    pub line: u32,
    /// The blocks that can follow; `End` says which does.
    pub successors: Vec<usize>,
}

/// An error is a fault.
pub type Action = Box<dyn Fn(&mut Lanes) -> Result<()> + Send + Sync>;

pub struct Step {
    pub action: Action,
    pub line: u32,
}

/// What only the scheduler can do.
pub enum End {
    Jump,
    /// To the successor that a value of this type numbers.
    Branch(Source, Type),
    Call(Call),
    Return,
    Exit,
    Barrier(Barrier),
    Exchange(Exchange),
}

pub struct Call {
    /// The function's address.
    pub callee: Source,
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

pub struct Barrier {
    pub number: Source,
    /// Without it, the whole block takes part.
    pub threads: Option<Source>,
    /// `bar.arrive` does not.
    pub waits: bool,
    pub reduction: Option<Reduction>,
}

pub struct Reduction {
    pub vote: Source,
    pub result: Register,
    /// From how many threads voted for, and how many against.
    pub outcome: fn(u32, u32) -> u64,
}

/// An instruction in which lanes of a warp see each other's values.
pub struct Exchange {
    /// Lanes at different instructions meet if this is the same.
    pub mnemonic: String,
    /// Without it, the lanes that are at the instruction take part.
    pub members: Option<Source>,
    pub value: Source,
    pub finish: Finish,
}

/// It is given the lanes that took part, and their values.
pub type Finish = Box<dyn Fn(&mut Lanes, u32, &Row) + Send + Sync>;

const FUNCTION_ALIGNMENT: u64 = 16;

pub fn address_of_function(index: usize) -> u64 {
    CODE_START + index as u64 * FUNCTION_ALIGNMENT
}

pub fn function_at(address: u64) -> Option<usize> {
    let offset = address.checked_sub(CODE_START).filter(|offset| offset.is_multiple_of(FUNCTION_ALIGNMENT))?;
    Some((offset / FUNCTION_ALIGNMENT) as usize)
}
