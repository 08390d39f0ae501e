//! Spells a message as a format and arguments that the device reads right.

use super::device::{Device, StackArea, generic};
use super::format::{Amount, Kind};
use super::message::{Argument, Field, Piece};
use super::text_functions::{BINARY_LENGTH, CHUNK, PRECISION_LENGTH, TextFunctions};
use crate::llvm::{Builder, Expr, Signedness, TypeKind};

/// What glibc prints for a null `%s`, unless the precision would cut it.
pub const NULL_STRING: &[u8] = b"(null)";

/// A piece, as the device is to be given it.
#[derive(Default)]
pub struct Spelling<'b> {
    text: Vec<u8>,
    /// Run-time precisions, each with the place in `text` where it goes.
    precisions: Vec<(usize, Expr<'b>)>,
    pub arguments: Vec<Expr<'b>>,
    pub overflow: Option<Overflow<'b>>,
}

/// A string with a precision, whose copy on the stack may be too short for it.
#[derive(Clone, Copy)]
pub struct Overflow<'b> {
    pub happened: Expr<'b>,
    pub data: Expr<'b>,
    pub length: Expr<'b>,
    /// Negative for the left.
    pub width: Expr<'b>,
}

pub struct Speller<'a, 'b> {
    pub builder: &'b Builder,
    pub device: &'a Device<'b>,
    pub functions: &'a TextFunctions<'b>,
    /// For text that is made at run time.
    pub scratch: &'a StackArea<'b>,
}

impl<'b> Speller<'_, 'b> {
    pub fn spell(&self, piece: &Piece) -> Spelling<'b> {
        match piece {
            Piece::Text(text) => {
                let escaped = text.iter().flat_map(|&byte| std::iter::repeat_n(byte, if byte == b'%' { 2 } else { 1 }));
                Spelling { text: escaped.collect(), ..Spelling::default() }
            }
            Piece::Field(field) => match (field.kind, field.precision) {
                (Kind::Binary, _) => self.binary(field),
                (Kind::String, Some(precision)) => self.bounded_string(field, precision),
                _ => self.conversion(field, field.precision, self.converted(field)),
            },
        }
    }

    /// The format for these spellings: a constant, unless a precision is known only at run time.
    pub fn format(&self, spellings: &[Spelling<'b>]) -> Expr<'b> {
        let (mut text, mut precisions) = (Vec::new(), Vec::new());
        for spelling in spellings {
            precisions.extend(spelling.precisions.iter().map(|&(at, precision)| (text.len() + at, precision)));
            text.extend_from_slice(&spelling.text);
        }
        let template = self.device.string(self.builder, &text);
        if precisions.is_empty() {
            return template;
        }
        let size = text.len() as u64 + precisions.len() as u64 * PRECISION_LENGTH + 1;
        let format = self.scratch.take(self.builder, size, 1);
        let copy = |to, from: usize, until: usize| {
            let [from, length] = [from, until - from].map(|bytes| self.builder.i64(bytes as i64));
            self.functions.copy(to, template.offset(from), length)
        };
        let (end, done) = precisions.into_iter().fold((format, 0), |(end, done), (at, precision)| {
            (self.functions.spell_precision(copy(end, done, at), precision), at)
        });
        copy(end, done, text.len());
        format
    }

    /// C's default promotions, for an argument whose conversion is unknown.
    pub fn promoted(&self, argument: Argument) -> Expr<'b> {
        let value = self.scalar(argument);
        match value.ty().kind() {
            TypeKind::Int(bits) => self.integer(argument, bits.next_multiple_of(32), Signedness::Signed),
            TypeKind::Pointer { .. } => generic(value),
            _ => value.convert(self.builder.module().double()),
        }
    }

    fn scalar(&self, argument: Argument) -> Expr<'b> {
        let whole = self.builder.expr(argument.value);
        argument.lane.map_or(whole, |lane| whole.part(lane))
    }

    /// The argument as an integer of some width, extended as the call says or else as `sign` does.
    fn integer(&self, argument: Argument, bits: u32, sign: Signedness) -> Expr<'b> {
        let (value, ty) = (self.scalar(argument), self.builder.module().int(bits));
        match value.ty().kind() {
            TypeKind::Pointer { .. } => generic(value).convert(ty),
            TypeKind::Int(2..) => value.convert_as(argument.sign.unwrap_or(sign), ty),
            _ => value.convert_unsigned(ty),
        }
    }

    fn converted(&self, field: &Field) -> Expr<'b> {
        let (argument, sign, int) =
            (field.argument, Signedness::signed_if(field.kind == Kind::Signed), self.builder.module().int(32));
        match field.kind {
            Kind::Real => self.promoted(argument),
            Kind::String | Kind::Pointer => generic(self.scalar(argument)),
            // The device knows `h`, but not `hh`.
            _ if field.bits == 8 => self.integer(argument, 8, sign).convert_as(sign, int),
            _ => self.integer(argument, field.bits.max(32), sign),
        }
    }

    /// A width or a precision as an i32.
    fn amount(&self, amount: Option<Amount<Argument>>, absent: i64) -> Expr<'b> {
        match amount {
            Some(Amount::Given(argument)) => self.integer(argument, 32, Signedness::Signed),
            Some(Amount::Fixed(number)) => self.builder.i32(number.into()),
            None => self.builder.i32(absent),
        }
    }

    /// The width as an i32 that is negative for the left.
    fn signed_width(&self, field: &Field) -> Expr<'b> {
        let width = self.amount(field.width, 0);
        if field.flags.contains('-') { width.smin(-width) } else { width }
    }

    fn conversion(&self, field: &Field, precision: Option<Amount<Argument>>, value: Expr<'b>) -> Spelling<'b> {
        let (mut text, mut spelling) = (format!("%{}", field.flags), Spelling::default());
        match field.width {
            Some(Amount::Fixed(width)) => text += &width.to_string(),
            Some(Amount::Given(_)) => {
                text += "*";
                spelling.arguments.push(self.amount(field.width, 0));
            }
            None => {}
        }
        match precision {
            Some(Amount::Fixed(precision)) => text += &format!(".{precision}"),
            Some(Amount::Given(_)) => spelling.precisions.push((text.len(), self.amount(precision, -1))),
            None => {}
        }
        text += match (field.kind, field.bits) {
            (Kind::Signed | Kind::Unsigned, 16) => "h",
            (Kind::Signed | Kind::Unsigned, 64) => "ll",
            _ => "",
        };
        text.push(field.conversion);
        spelling.arguments.push(value);
        Spelling { text: text.into_bytes(), ..spelling }
    }

    /// With a precision C needs no NUL, but the device reads on until it finds one or faults. So it is given a copy.
    fn bounded_string(&self, field: &Field, precision: Amount<Argument>) -> Spelling<'b> {
        let (builder, string) = (self.builder, |text: &[u8]| self.device.string(self.builder, text));
        let fixed = if let Amount::Fixed(number) = precision { Some(number) } else { None };
        if let (Some(text), Some(limit)) = (field.argument.value.as_c_string(), fixed) {
            return self.conversion(field, None, string(&text[..text.len().min(limit as usize)]));
        }
        // Taken as unsigned, a negative precision is no limit.
        let limit = self.amount(Some(precision), -1).convert_signed(builder.module().int(64));
        let data = self.converted(field);
        let for_null = limit.ult(NULL_STRING.len() as i64).select(string(b""), string(NULL_STRING));
        let data = data.eq(builder.expr(data.ty().zero())).select(for_null, data);
        let length = self.functions.length(data, limit);
        let (is_cut, room) = (length.eq(limit), fixed.map_or(CHUNK, |limit| limit.min(CHUNK)));
        let copy = self.scratch.take(builder, u64::from(room) + 1, 1);
        self.functions.copy(copy, data, is_cut.select(length.smin(i64::from(room)), 0));
        let overflow = (fixed != Some(room)).then(|| Overflow {
            happened: is_cut & length.sgt(i64::from(room)),
            data,
            length,
            width: self.signed_width(field),
        });
        Spelling { overflow, ..self.conversion(field, None, is_cut.select(copy, data)) }
    }

    /// The first digit is printed as a decimal number, whose precision gives any leading zeros.
    fn binary(&self, field: &Field) -> Spelling<'b> {
        let (builder, module) = (self.builder, self.builder.module());
        let value = self.integer(field.argument, field.bits, Signedness::Unsigned).convert_unsigned(module.int(64));
        let tail = self.scratch.take(builder, BINARY_LENGTH, 1);
        let tail_length = self.functions.spell_binary_tail(tail, value);
        let (first_digit, empty) = (value.ne(0).convert_unsigned(module.int(32)), self.device.string(builder, b""));
        let (mut prefix, mut prefix_length) = (empty, builder.i32(0));
        if field.flags.contains('#') {
            let spelt = self.device.string(builder, format!("0{}", field.conversion).as_bytes());
            (prefix, prefix_length) = (value.ne(0).select(spelt, empty), first_digit * 2);
        }
        let (signed_width, precision) = (self.signed_width(field), self.amount(field.precision, -1));
        let (is_left, width) = (signed_width.slt(0), signed_width.smax(-signed_width));
        let zero_filled = if field.flags.contains('0') { signed_width.smax(0) - prefix_length } else { builder.i32(1) };
        let digits = precision.slt(0).select(zero_filled.smax(1), precision).smax(tail_length + first_digit);
        let padding = (width - prefix_length - digits).smax(0);
        let (before, after) = ((!is_left).select(padding + prefix_length, 0), is_left.select(padding + tail_length, 0));
        Spelling {
            text: b"%*s%d%-*s".to_vec(),
            precisions: vec![("%*s%".len(), digits - tail_length)],
            arguments: vec![before, prefix, first_digit, after, tail],
            overflow: None,
        }
    }
}
