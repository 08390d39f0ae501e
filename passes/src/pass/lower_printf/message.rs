//! What is to be printed, with each conversion tied to its arguments.

use super::format::{Amount, Kind};
use crate::llvm::Value;

/// The device reads no more arguments than this in one call. A `*` width is one of them.
pub const MOST_ARGUMENTS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub value: Value,
    /// What the call says of a narrow integer, if it says anything.
    pub is_signed: Option<bool>,
    /// The lane to print, of a vector.
    pub lane: Option<u32>,
}

impl From<Value> for Argument {
    fn from(value: Value) -> Argument {
        Argument { value, is_signed: None, lane: None }
    }
}

#[derive(Clone, Debug)]
pub enum Piece {
    /// It holds no NUL.
    Text(Vec<u8>),
    Field(Field),
}

/// One conversion of one scalar.
#[derive(Clone, Debug)]
pub struct Field {
    pub flags: String,
    pub width: Option<Amount<Argument>>,
    pub precision: Option<Amount<Argument>>,
    pub conversion: char,
    pub kind: Kind,
    /// How many bits of an integer are printed.
    pub bits: u32,
    pub argument: Argument,
}

impl Piece {
    /// A conversion with no modifiers.
    pub fn bare(conversion: char, kind: Kind, argument: Argument) -> Piece {
        Piece::Field(Field { flags: String::new(), width: None, precision: None, conversion, kind, bits: 32, argument })
    }

    /// How many arguments it takes of the device's call.
    pub fn device_arguments(&self) -> usize {
        match self {
            Piece::Text(_) => 0,
            // A prefix and the last digits, each with a width, around the first digit.
            Piece::Field(Field { kind: Kind::Binary, .. }) => 5,
            Piece::Field(Field { width: Some(Amount::Given(_)), .. }) => 2,
            Piece::Field(_) => 1,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub pieces: Vec<Piece>,
    /// How many of the call's arguments the format reads.
    pub arguments_read: usize,
    /// The user's format, if the device prints it right from the arguments as they are.
    pub sound_format: Option<Value>,
}

impl From<Vec<Piece>> for Message {
    fn from(pieces: Vec<Piece>) -> Message {
        Message { pieces, ..Message::default() }
    }
}

impl Message {
    pub fn device_arguments(&self) -> usize {
        self.pieces.iter().map(Piece::device_arguments).sum()
    }

    pub fn append(&mut self, next: Message) {
        self.pieces.extend(next.pieces);
        (self.arguments_read, self.sound_format) = (next.arguments_read, None);
    }

    /// The pieces in runs that each fit one call.
    pub fn parts(&self) -> impl Iterator<Item = &[Piece]> {
        let mut rest = &self.pieces[..];
        std::iter::from_fn(move || {
            let mut taken = 0;
            let fits = |piece: &&Piece| {
                taken += piece.device_arguments();
                taken <= MOST_ARGUMENTS
            };
            let part;
            (part, rest) = rest.split_at(rest.iter().take_while(fits).count());
            (!part.is_empty()).then_some(part)
        })
    }
}
