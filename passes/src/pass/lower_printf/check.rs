//! Checks a constant format against a call's arguments, and ties the two into a message.

use super::format::{self, Amount, Directive, Fault, Kind, Length, Segment};
use super::message::{Argument, Field, MOST_ARGUMENTS, Message, Piece};
use crate::llvm::{Module, Opcode, Type, TypeKind, Value};

/// Longer formats are cut short in diagnostics.
const LONGEST_QUOTE: usize = 60;

/// An error or a warning that has no place yet.
#[derive(Clone, Debug)]
pub struct Complaint {
    pub message: String,
    pub help: String,
    /// Whether the program itself is wrong, which stock clang lets pass, and not just beyond the device.
    pub is_mistake: bool,
}

impl Complaint {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Complaint {
        Complaint { message: message.into(), help: help.into(), is_mistake: false }
    }

    pub fn mistake(message: impl Into<String>, help: impl Into<String>) -> Complaint {
        Complaint { is_mistake: true, ..Complaint::new(message, help) }
    }
}

pub struct Checked<'m> {
    pub message: Message<'m>,
    pub warnings: Vec<Complaint>,
    /// For each argument, whether the format reads it.
    pub used: Vec<bool>,
}

/// `text` is what `format` points to.
pub fn check<'m>(
    module: Module<'m>,
    format: Value<'m>,
    text: &[u8],
    arguments: &[Argument<'m>],
) -> Result<Checked<'m>, Complaint> {
    let segments = format::parse(text).map_err(|error| {
        let (fault, help) = explain(error.fault);
        let message = format!("'{}' in the format {} {fault}", escape(&text[error.span]), quote(text));
        let is_mistake = !matches!(error.fault, Fault::StoresCount | Fault::WideCharacters);
        Complaint { is_mistake, ..Complaint::new(message, help) }
    })?;
    let checked = Checked { message: Message::default(), warnings: Vec::new(), used: vec![false; arguments.len()] };
    let mut checker = Checker { module, text, arguments, checked, is_sound: true };
    for segment in segments {
        checker.add(segment)?;
    }
    let Checker { mut checked, is_sound, .. } = checker;
    let count = checked.message.device_arguments();
    if count > MOST_ARGUMENTS {
        checked.warnings.push(Complaint::new(
            format!(
                "the format {} takes {count} arguments and the device reads {MOST_ARGUMENTS} at a time, so it is split; \
                 other threads' output may come between the parts",
                quote(text)
            ),
            "print it in several calls, split where you choose",
        ));
    }
    checked.message.arguments_read = checked.used.iter().filter(|&&used| used).count();
    checked.message.sound_format = (is_sound && count <= MOST_ARGUMENTS).then_some(format);
    Ok(checked)
}

fn explain(fault: Fault) -> (&'static str, &'static str) {
    match fault {
        Fault::Unfinished => ("has no conversion letter", "write %% for a percent sign"),
        Fault::UnknownConversion => {
            ("is an unknown conversion", "use one of C's conversions, or %% for a percent sign")
        }
        Fault::StoresCount => ("would crash on the device", "remove %n; the host formats the text, after the kernel"),
        Fault::WideCharacters => ("prints wide characters, which the device cannot", "print UTF-8 with %s or %c"),
        Fault::BadVector => ("is no vector conversion", "give 2, 3, 4, 8 or 16 lanes of numbers, as in %v4hlf"),
        Fault::MixedNumbering => ("mixes numbered and unnumbered arguments", "number all of them, or none"),
        Fault::HugeNumber => ("has a number that an int cannot hold", "use a smaller one"),
    }
}

fn escape(text: &[u8]) -> String {
    let shown: String = String::from_utf8_lossy(&text[..text.len().min(LONGEST_QUOTE)]).escape_debug().collect();
    shown + if text.len() > LONGEST_QUOTE { "..." } else { "" }
}

pub fn quote(text: &[u8]) -> String {
    format!("\"{}\"", escape(text))
}

fn describe(ty: Type) -> String {
    match ty.kind() {
        TypeKind::Int(bits) => format!("an integer of {bits} bits"),
        TypeKind::Pointer { .. } => "a pointer".into(),
        TypeKind::Vector { .. } => format!("a vector, {ty}"),
        TypeKind::LongDouble => format!("a long double, {ty}"),
        _ => format!("a {ty}"),
    }
}

/// A long double as a narrower value, if that loses nothing.
pub fn without_long_double<'m>(module: Module<'m>, value: Value<'m>) -> Option<Value<'m>> {
    if value.ty().scalar().kind() != TypeKind::LongDouble {
        return Some(value);
    }
    let widened = value.as_inst().filter(|inst| inst.opcode() == Opcode::FPExt).map(|inst| inst.operand(0));
    let narrow = widened.filter(|source| source.ty().scalar().kind() != TypeKind::LongDouble);
    narrow.or_else(|| Some(module.double().real(value.as_real()?)))
}

struct Checker<'a, 'm> {
    module: Module<'m>,
    text: &'a [u8],
    arguments: &'a [Argument<'m>],
    checked: Checked<'m>,
    is_sound: bool,
}

/// What a conversion, or its `*`, asks of an argument.
#[derive(Clone, Copy)]
struct Need {
    kind: Kind,
    bits: u32,
    lanes: Option<u32>,
}

impl Need {
    const INT: Need = Need { kind: Kind::Signed, bits: 32, lanes: None };

    fn describe(self) -> String {
        let scalar = match self.kind {
            Kind::Real => "a double".into(),
            Kind::String => "a pointer to a string".into(),
            Kind::Pointer => "a pointer".into(),
            _ => format!("an integer of {} bits", self.passed_bits()),
        };
        match self.lanes {
            Some(lanes) if self.kind == Kind::Real => format!("a vector of {lanes} floating-point numbers"),
            Some(lanes) => format!("a vector of {lanes} integers of {} bits", self.bits),
            None => scalar,
        }
    }

    /// C promotes scalars, and not lanes.
    fn passed_bits(self) -> u32 {
        if self.lanes.is_some() { self.bits } else { self.bits.max(32) }
    }
}

impl<'m> Checker<'_, 'm> {
    fn add(&mut self, segment: Segment) -> Result<(), Complaint> {
        let text = match segment {
            Segment::Directive(directive) => return self.add_directive(&directive),
            Segment::Text(text) => text,
            Segment::StrayPercent => {
                self.is_sound = false;
                let message = format!("a % in the format {} starts no conversion, and is printed", quote(self.text));
                self.checked.warnings.push(Complaint::new(message, "write %% for a percent sign"));
                b"%".to_vec()
            }
        };
        self.checked.message.pieces.push(Piece::Text(text));
        Ok(())
    }

    fn add_directive(&mut self, directive: &Directive) -> Result<(), Complaint> {
        let &Directive { kind, lanes, conversion, .. } = directive;
        let bits = match (kind, directive.length) {
            (Kind::Character, _) | (_, Length::Default) => 32,
            (_, Length::Bits(bits)) => bits,
            (_, Length::Word) => self.module.word_bits(),
        };
        let width = directive.width.map(|width| self.amount(directive, width)).transpose()?;
        let precision = directive.precision.map(|precision| self.amount(directive, precision)).transpose()?;
        let precision = precision.and_then(|precision| match precision {
            Amount::Given(Argument { value, .. }) if value.ty().int_width() >= Some(32) => match value.as_int() {
                // A negative precision is no precision.
                Some(constant) => u32::try_from(constant as i32).ok().map(Amount::Fixed),
                None => Some(precision),
            },
            _ => Some(precision),
        });
        let argument = self.argument(directive, directive.argument, Need { kind, bits, lanes })?;
        self.is_sound &= directive.is_native;

        let pieces = &mut self.checked.message.pieces;
        for lane in 0..lanes.unwrap_or(1) {
            pieces.extend((lane > 0).then(|| Piece::Text(b",".to_vec())));
            let (flags, argument) = (directive.flags.clone(), Argument { lane: lanes.map(|_| lane), ..argument });
            pieces.push(Piece::Field(Field { flags, width, precision, conversion, kind, bits, argument }));
        }
        Ok(())
    }

    fn amount(&mut self, directive: &Directive, amount: Amount<usize>) -> Result<Amount<Argument<'m>>, Complaint> {
        Ok(match amount {
            Amount::Fixed(number) => Amount::Fixed(number),
            Amount::Given(index) => Amount::Given(self.argument(directive, index, Need::INT)?),
        })
    }

    fn argument(&mut self, directive: &Directive, index: usize, need: Need) -> Result<Argument<'m>, Complaint> {
        let text = self.text;
        let subject = || format!("'{}' in the format {}", escape(&text[directive.span.clone()]), quote(text));
        let Some(&argument) = self.arguments.get(index) else {
            let (wanted, given) = (index + 1, self.arguments.len());
            let message = format!("too few arguments: {} needs argument {wanted}, and the call has {given}", subject());
            return Err(Complaint::mistake(message, "pass one argument for each conversion and each *"));
        };
        self.checked.used[index] = true;

        let ty = argument.value.ty();
        let mismatch =
            || format!("{} needs {}, but argument {} is {}", subject(), need.describe(), index + 1, describe(ty));
        let wrong_kind = || Complaint::mistake(mismatch(), "change the conversion, or cast the argument");
        // Three lanes may travel as four.
        if ty.lanes() != need.lanes && (ty.lanes(), need.lanes) != (Some(4), Some(3)) {
            return Err(wrong_kind());
        }
        let is_integer = !matches!(need.kind, Kind::Real | Kind::String | Kind::Pointer);
        let (is_exact, is_expected) = match (need.kind, ty.scalar().kind()) {
            (Kind::Real, TypeKind::Double) | (Kind::String | Kind::Pointer, TypeKind::Pointer { .. }) => (true, true),
            (Kind::Real, _) if ty.scalar().is_real() => (false, true),
            (Kind::Pointer, TypeKind::Int(bits)) if bits == self.module.word_bits() => (false, false),
            (_, TypeKind::Pointer { .. }) if is_integer && need.bits == self.module.word_bits() => (false, false),
            (_, TypeKind::Int(bits)) if is_integer => {
                let is_unpromoted = bits < 32 && need.lanes.is_none();
                (bits == need.passed_bits(), bits == need.passed_bits() || is_unpromoted)
            }
            _ => return Err(wrong_kind()),
        };
        self.is_sound &= is_exact;
        if !is_expected {
            let help = "change the conversion or its length modifier, or cast the argument";
            self.checked.warnings.push(Complaint::new(mismatch() + "; it is converted", help));
        }
        let too_precise = || Complaint::new(mismatch(), "cast it to double, the widest type that the device prints");
        Ok(Argument { value: without_long_double(self.module, argument.value).ok_or_else(too_precise)?, ..argument })
    }
}
