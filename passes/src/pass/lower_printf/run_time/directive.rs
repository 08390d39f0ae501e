//! Device code that reads one directive of a format, from the same tables as `format`.

use crate::llvm::{Builder, Expr};
use crate::pass::lower_printf::format::{CONVERSIONS, Kind, LENGTHS, Length};
use crate::pass::lower_printf::text_functions::TextFunctions;

/// A flag's bit is its place here. The last two ask for the locale's digits, and are dropped.
pub const FLAGS: &[u8] = b"-+ #0'I";
pub const KEPT_FLAGS: usize = 5;

/// A directive's fields, each an `i32`. Arguments count from 1, and 0 stands for none.
#[derive(Clone, Copy)]
pub enum Field {
    /// The last argument that the directives so far took without naming it. Zero it before the first.
    Taken,
    Argument,
    Flags,
    Width,
    WidthArgument,
    /// Negative for none.
    Precision,
    PrecisionArgument,
    /// Of an integer; for a character or a string, nonzero if it is wide.
    Bits,
    Conversion,
    /// A `Kind`, or -1.
    Kind,
    IsNative,
}

/// The address of the fields.
#[derive(Clone, Copy)]
pub struct Directive<'b>(pub Expr<'b>);

impl<'b> Directive<'b> {
    pub fn new(builder: &'b Builder) -> Self {
        Directive(builder.stack_slot(builder.module().int(32).array(Field::IsNative as u64 + 1), 4))
    }

    fn place(self, field: Field) -> Expr<'b> {
        self.0.offset(self.0.builder.i64(4 * field as i64))
    }

    pub fn get(self, field: Field) -> Expr<'b> {
        self.place(field).load(self.0.builder.module().int(32))
    }

    pub fn set(self, field: Field, value: Expr<'b>) {
        self.place(field).store(value.convert_unsigned(self.0.builder.module().int(32)));
    }

    pub fn is(self, kind: Kind) -> Expr<'b> {
        self.get(Field::Kind).eq(kind as i64)
    }

    pub fn has_flag(self, flag: u8) -> Expr<'b> {
        let bit = FLAGS.iter().position(|&known| known == flag).expect("it is a flag");
        (self.get(Field::Flags) & (1i64 << bit)).ne(0)
    }

    /// Whether its argument takes eight bytes of the list.
    pub fn takes_eight_bytes(self) -> Expr<'b> {
        let builder = self.0.builder;
        let is_address = self.is(Kind::String) | self.is(Kind::Pointer);
        let by_length = self.get(Field::Bits).eq(64) & !self.is(Kind::Character);
        self.is(Kind::Real) | is_address.select(builder.bool(builder.module().word_bits() == 64), by_length)
    }

    /// Reads on from just after a `%`, and returns where the directive ends.
    pub fn read(self, functions: &TextFunctions<'b>, at: Expr<'b>) -> Expr<'b> {
        functions.call("read_directive", at.ty(), &[at, self.0], |_, parameters| {
            read(parameters[0], Directive(parameters[1]))
        })
    }
}

/// The byte at an address, as an `i32`.
pub fn peek(at: Expr) -> Expr {
    let module = at.builder.module();
    at.load(module.int(8)).convert_unsigned(module.int(32))
}

fn is_at(at: Expr, character: u8) -> Expr {
    peek(at).eq(i64::from(character))
}

fn skip_if<'b>(at: Expr<'b>, condition: Expr<'b>) -> Expr<'b> {
    at.offset(condition.convert_unsigned(at.builder.module().int(32)))
}

/// Where the digits end, and their value.
fn number(at: Expr) -> [Expr; 2] {
    let digit = |at| peek(at) - i64::from(b'0');
    let step = |[at, value]: [_; 2]| [skip_if(at, at.builder.bool(true)), value * 10 + digit(at)];
    at.builder.repeat_while([at, at.builder.i32(0)], |[at, _]| digit(at).ult(10), step)
}

/// Where a `2$` ends, and its number; `at` and 0 if there is none.
fn position(at: Expr) -> [Expr; 2] {
    let [end, value] = number(at);
    let is_there = is_at(end, b'$') & value.sgt(0);
    [is_there.select(skip_if(end, is_there), at), is_there.select(value, 0)]
}

fn read<'b>(at: Expr<'b>, directive: Directive<'b>) -> Expr<'b> {
    let builder = at.builder;
    let take = |is_wanted: Expr<'b>, named: Expr<'b>| {
        let taken = directive.get(Field::Taken) + (is_wanted & named.eq(0)).convert_unsigned(named.ty());
        directive.set(Field::Taken, taken);
        is_wanted.select(named.eq(0).select(taken, named), 0)
    };
    let amount = |at: Expr<'b>, field, argument_field| {
        let is_given = is_at(at, b'*');
        let ([after_star, named], [after_digits, value]) = (position(skip_if(at, is_given)), number(at));
        directive.set(field, value);
        directive.set(argument_field, take(is_given, named));
        is_given.select(after_star, after_digits)
    };

    let [at, named] = position(at);
    let flag = |at| {
        FLAGS.iter().zip(0..).fold(builder.i32(0), |rest, (&it, bit)| is_at(at, it).select(builder.i32(1 << bit), rest))
    };
    let next_flag = |[at, flags]: [Expr<'b>; 2]| [at.offset(builder.i32(1)), flags | flag(at)];
    let [at, flags] = builder.repeat_while([at, builder.i32(0)], |[at, _]| flag(at).ne(0), next_flag);
    directive.set(Field::Flags, flags);
    let at = amount(at, Field::Width, Field::WidthArgument);
    let has_precision = is_at(at, b'.');
    let at = amount(skip_if(at, has_precision), Field::Precision, Field::PrecisionArgument);
    directive.set(Field::Precision, has_precision.select(directive.get(Field::Precision), -1));

    let [letters, bits, knows_length] = length(at);
    let at = at.offset(letters);
    let conversion = peek(at);
    let kinds = CONVERSIONS.iter().flat_map(|&(letters, kind)| letters.bytes().map(move |letter| (letter, kind)));
    let kind = kinds
        .fold(builder.i32(-1), |rest, (it, kind)| conversion.eq(i64::from(it)).select(builder.i32(kind as i64), rest));
    directive.set(Field::Conversion, conversion);
    directive.set(Field::Kind, kind);
    directive.set(Field::Argument, take(kind.sge(0), named));
    let is_text = directive.is(Kind::Character) | directive.is(Kind::String);
    let is_wide_text = is_at(at.offset(-letters), b'l').convert_unsigned(bits.ty());
    directive.set(Field::Bits, is_text.select(is_wide_text, bits));

    let is_integer = directive.is(Kind::Signed) | directive.is(Kind::Unsigned);
    let is_plain = letters.eq(0) & (kind.sge(0) | conversion.eq(i64::from(b'%'))) & !directive.is(Kind::Binary);
    let is_long_real = directive.is(Kind::Real) & letters.eq(1) & is_wide_text.ne(0);
    let is_native = ((is_integer & knows_length) | is_plain | is_long_real)
        & (named | flags.lshr(KEPT_FLAGS as i64) | directive.get(Field::PrecisionArgument)).eq(0)
        & !(directive.is(Kind::String) & has_precision);
    directive.set(Field::IsNative, is_native);
    skip_if(at, conversion.ne(0))
}

/// How many letters a length modifier has, the bits that it names, and whether the device knows it.
fn length(at: Expr) -> [Expr; 3] {
    let builder = at.builder;
    // The next four bytes as one word, with none read past the NUL.
    let (_, ahead) = (0..4).fold((at, builder.i32(0)), |(at, word), place| {
        (skip_if(at, peek(at).ne(0)), word | (peek(at) << (8 * place)))
    });
    let none = [builder.i32(0), builder.i32(32), builder.bool(true)];
    LENGTHS.iter().rev().fold(none, |rest, &(spelling, length, is_known)| {
        let word = spelling.bytes().rev().fold(0, |word, byte| word << 8 | i64::from(byte));
        let matches = (ahead & ((1i64 << (8 * spelling.len())) - 1)).eq(word);
        let bits = if let Length::Bits(bits) = length { bits } else { builder.module().word_bits() };
        let row = [builder.i32(spelling.len() as i64), builder.i32(bits.into()), builder.bool(is_known)];
        [0, 1, 2].map(|column| matches.select(row[column], rest[column]))
    })
}
