//! PTX text as a tree, with the names inside each function resolved.

mod body;
mod declarations;
mod tokens;

pub use declarations::parse;

use crate::memory::Space;
use crate::real::{Format, NEAREST};
use crate::types::Type;

/// One file's definitions. What it only declares is left out.
#[derive(Default)]
pub struct Unit<'a> {
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Each with the function that it stands for.
    pub aliases: Vec<(&'a str, &'a str)>,
}

/// In the order in which definitions give way to each other.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Linkage {
    #[default]
    Private,
    Weak,
    Visible,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub linkage: Linkage,
    pub space: Space,
    pub element: Type,
    pub bytes: usize,
    pub alignment: u64,
    pub elements: Vec<Initial<'a>>,
}

/// One element of an initialiser.
pub enum Initial<'a> {
    Literal(Literal),
    /// `mask` picks one byte of the address, for a pointer in a packed struct.
    Address {
        symbol: &'a str,
        is_generic: bool,
        offset: u64,
        mask: u64,
    },
}

#[derive(Clone, Copy)]
pub enum Literal {
    Integer(u64),
    Real(Format, u64),
}

impl Literal {
    /// Its bits where a value of this type is wanted.
    pub fn bits(self, wanted: Type) -> u64 {
        match (self, wanted.format()) {
            (Literal::Real(own, bits), Some(format)) if own != format => format.narrow(own.widen(bits), NEAREST),
            (Literal::Integer(value), None) if wanted == Type::PREDICATE => (value != 0).into(),
            (Literal::Real(_, bits) | Literal::Integer(bits), _) => bits,
        }
    }
}

#[derive(Default)]
pub struct Function<'a> {
    pub name: &'a str,
    pub linkage: Linkage,
    pub is_kernel: bool,
    /// The results, then the parameters, then what the body declares.
    pub variables: Vec<Variable<'a>>,
    pub result_count: usize,
    pub parameter_count: usize,
    pub registers: Vec<Type>,
    pub label_count: usize,
    pub statements: Vec<Statement<'a>>,
}

pub enum Statement<'a> {
    Label(usize),
    Instruction(Instruction<'a>),
}

#[derive(Clone)]
pub struct Instruction<'a> {
    pub guard: Option<Operand<'a>>,
    pub opcode: &'a str,
    pub modifiers: Vec<&'a str>,
    pub operands: Vec<Operand<'a>>,
    pub line: u32,
}

impl Instruction<'_> {
    pub fn mnemonic(&self) -> String {
        self.modifiers.iter().fold(self.opcode.to_owned(), |text, modifier| text + "." + modifier)
    }
}

#[derive(Clone)]
pub enum Operand<'a> {
    Register(usize),
    /// `!p`
    Not(usize),
    Literal(Literal),
    /// One of the function's variables.
    Variable(usize),
    /// A name from outside the function, or a special register.
    Symbol(&'a str),
    Label(usize),
    /// `[a+4]` or `a+4`
    Offset(Box<Operand<'a>>, u64),
    /// `{a, b}`, `(a, b)`, `a|b`, the halves of a 128-bit register, or a table of labels.
    List(Vec<Operand<'a>>),
    /// `_`
    Sink,
}

impl Operand<'_> {
    /// A list's elements, or else the operand alone.
    pub fn elements(&self) -> &[Self] {
        if let Operand::List(elements) = self { elements } else { std::slice::from_ref(self) }
    }

    pub fn base_and_offset(&self) -> (&Self, u64) {
        if let Operand::Offset(base, offset) = self { (base, *offset) } else { (self, 0) }
    }
}
