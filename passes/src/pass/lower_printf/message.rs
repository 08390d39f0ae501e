//! What is to be printed, with each conversion tied to its arguments.

use super::format::{Amount, Kind};
use crate::llvm::{Signedness, Value};

/// The device reads no more arguments than this in one call. A `*` width is one of them.
pub const MOST_ARGUMENTS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Argument<'m> {
    pub value: Value<'m>,
    /// What the call says of a narrow integer, if it says anything.
    pub sign: Option<Signedness>,
    /// The lane to print, of a vector.
    pub lane: Option<u32>,
}

impl<'m> From<Value<'m>> for Argument<'m> {
    fn from(value: Value<'m>) -> Self {
        Argument { value, sign: None, lane: None }
    }
}

#[derive(Clone, Debug)]
pub enum Piece<'m> {
    /// It holds no NUL.
    Text(Vec<u8>),
    Field(Field<'m>),
}

/// One conversion of one scalar.
#[derive(Clone, Debug)]
pub struct Field<'m> {
    pub flags: String,
    pub width: Option<Amount<Argument<'m>>>,
    pub precision: Option<Amount<Argument<'m>>>,
    pub conversion: char,
    pub kind: Kind,
    /// How many bits of an integer are printed.
    pub bits: u32,
    pub argument: Argument<'m>,
}

impl<'m> Piece<'m> {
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
pub struct Message<'m> {
    pub pieces: Vec<Piece<'m>>,
    /// How many of the call's arguments the format reads.
    pub arguments_read: usize,
    /// The user's format, if the device prints it right from the arguments as they are.
    pub sound_format: Option<Value<'m>>,
}

impl<'m> From<Vec<Piece<'m>>> for Message<'m> {
    fn from(pieces: Vec<Piece<'m>>) -> Message<'m> {
        Message { pieces, ..Message::default() }
    }
}

impl<'m> Message<'m> {
    pub fn device_arguments(&self) -> usize {
        self.pieces.iter().map(Piece::device_arguments).sum()
    }

    pub fn append(&mut self, next: Message<'m>) {
        self.pieces.extend(next.pieces);
        (self.arguments_read, self.sound_format) = (next.arguments_read, None);
    }

    /// The pieces in runs that each fit one call.
    pub fn parts(&self) -> impl Iterator<Item = &[Piece<'m>]> {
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
