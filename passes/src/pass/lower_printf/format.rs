//! The format parser: C23, POSIX's numbered arguments, glibc's extras and OpenCL's vectors. It knows nothing of IR.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    /// Bytes to print as they are.
    Text(Vec<u8>),
    /// A `%` that starts no conversion, as in `"50%\n"`. glibc prints it.
    StrayPercent,
    Directive(Directive),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    /// Its place in the format.
    pub span: Range<usize>,
    /// Those of `-+ #0` that it has.
    pub flags: String,
    pub width: Option<Amount<usize>>,
    pub precision: Option<Amount<usize>>,
    pub lanes: Option<u32>,
    pub length: Length,
    pub conversion: char,
    pub kind: Kind,
    /// Counted from 0, after the format.
    pub argument: usize,
    /// Whether the device prints it rightly as it is spelt.
    pub is_native: bool,
}

/// A width or a precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount<Argument> {
    Fixed(u32),
    Given(Argument),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Default,
    Bits(u32),
    /// As wide as a pointer.
    Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Signed,
    Unsigned,
    Binary,
    Real,
    Character,
    String,
    Pointer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    pub span: Range<usize>,
    pub fault: Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Unfinished,
    UnknownConversion,
    StoresCount,
    WideCharacters,
    BadVector,
    MixedNumbering,
    HugeNumber,
}

/// Each spelling comes before its prefixes. The flag tells whether the device knows it.
pub const LENGTHS: &[(&str, Length, bool)] = &[
    ("hh", Length::Bits(8), false),
    ("hl", Length::Bits(32), false),
    ("h", Length::Bits(16), true),
    ("ll", Length::Bits(64), true),
    ("l", Length::Word, true),
    ("L", Length::Bits(64), false),
    ("q", Length::Bits(64), false),
    ("j", Length::Bits(64), false),
    ("z", Length::Word, false),
    ("Z", Length::Word, false),
    ("t", Length::Word, false),
    ("w8", Length::Bits(8), false),
    ("w16", Length::Bits(16), false),
    ("w32", Length::Bits(32), false),
    ("w64", Length::Bits(64), false),
    ("wf8", Length::Bits(8), false),
    ("wf64", Length::Bits(64), false),
];

pub const CONVERSIONS: &[(&str, Kind)] = &[
    ("di", Kind::Signed),
    ("ouxX", Kind::Unsigned),
    ("bB", Kind::Binary),
    ("aAeEfFgG", Kind::Real),
    ("c", Kind::Character),
    ("s", Kind::String),
    ("p", Kind::Pointer),
];

const VECTOR_LANES: [u32; 5] = [2, 3, 4, 8, 16];

/// Reads a format, given without its NUL.
pub fn parse(format: &[u8]) -> Result<Vec<Segment>, FormatError> {
    let mut parser = Parser { format, at: 0, next_argument: 0, is_numbered: None };
    let mut segments = Vec::new();
    while parser.at < format.len() {
        let start = parser.at;
        segments.push(if parser.eat("%") {
            parser.directive(start).map_err(|fault| FormatError { span: start..parser.at, fault })?
        } else {
            Segment::Text(parser.take_while(|byte| byte != b'%').to_vec())
        });
    }
    Ok(segments)
}

/// Whether a format that is right C would be printed wrongly as it stands, given the device's most arguments.
pub fn needs_repair(format: &[u8], most_arguments: usize) -> bool {
    let segments = parse(format).unwrap_or_default();
    segments.iter().any(|it| matches!(it, Segment::Directive(it) if !it.is_native || it.argument >= most_arguments))
}

struct Parser<'a> {
    format: &'a [u8],
    at: usize,
    next_argument: usize,
    /// Whether arguments are named as in `%2$d`. The first one decides.
    is_numbered: Option<bool>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, expected: &str) -> bool {
        let found = self.format[self.at..].starts_with(expected.as_bytes());
        self.at += if found { expected.len() } else { 0 };
        found
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.format[self.at..];
        let length = rest.iter().take_while(|&&byte| wanted(byte)).count();
        self.at += length;
        &rest[..length]
    }

    fn number(&mut self) -> Result<Option<u32>, Fault> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let value =
            digits.iter().try_fold(0i32, |value, digit| value.checked_mul(10)?.checked_add((digit - b'0').into()));
        Ok((!digits.is_empty()).then_some(value.ok_or(Fault::HugeNumber)?.unsigned_abs()))
    }

    /// The index that `2$` stands for.
    fn position(&mut self) -> Result<Option<usize>, Fault> {
        let start = self.at;
        match self.number()? {
            Some(number @ 1..) if self.eat("$") => return Ok(Some(number as usize - 1)),
            _ => self.at = start,
        }
        Ok(None)
    }

    fn argument(&mut self, position: Option<usize>) -> Result<usize, Fault> {
        if *self.is_numbered.get_or_insert(position.is_some()) != position.is_some() {
            return Err(Fault::MixedNumbering);
        }
        self.next_argument += 1;
        Ok(position.unwrap_or(self.next_argument - 1))
    }

    fn amount(&mut self) -> Result<Option<Amount<usize>>, Fault> {
        if !self.eat("*") {
            return Ok(self.number()?.map(Amount::Fixed));
        }
        let position = self.position()?;
        Ok(Some(Amount::Given(self.argument(position)?)))
    }

    /// Reads on from the `%` at `start`.
    fn directive(&mut self, start: usize) -> Result<Segment, Fault> {
        let position = self.position()?;
        // `'` and `I` ask for the locale's digits, which change nothing in the C locale.
        let all_flags = self.take_while(|byte| b"-+ #0'I".contains(&byte));
        let flags = "-+ #0".chars().filter(|&flag| all_flags.contains(&(flag as u8))).collect();
        let width = self.amount()?;
        let precision = if self.eat(".") { Some(self.amount()?.unwrap_or(Amount::Fixed(0))) } else { None };
        let lanes = if self.eat("v") { Some(self.number()?.unwrap_or(0)) } else { None };
        let (spelling, length, knows_length) =
            LENGTHS.iter().copied().find(|(spelling, ..)| self.eat(spelling)).unwrap_or(("", Length::Default, true));
        let modifiers = &self.format[start + 1..self.at];
        let conversion = char::from(*self.format.get(self.at).ok_or(Fault::Unfinished)?);
        self.at += 1;

        let Some(&(_, kind)) = CONVERSIONS.iter().find(|(letters, _)| letters.contains(conversion)) else {
            return match conversion {
                '%' if !modifiers.contains(&b'*') => Ok(Segment::Text(b"%".to_vec())),
                'n' => Err(Fault::StoresCount),
                'C' | 'S' => Err(Fault::WideCharacters),
                _ if matches!(modifiers, b"" | b" ") && !conversion.is_ascii_alphanumeric() => {
                    self.at = start + 1;
                    Ok(Segment::StrayPercent)
                }
                _ => Err(Fault::UnknownConversion),
            };
        };
        let is_number = !matches!(kind, Kind::Character | Kind::String | Kind::Pointer);
        if lanes.map_or(spelling == "hl", |lanes| !is_number || !VECTOR_LANES.contains(&lanes)) {
            return Err(Fault::BadVector);
        }
        if !is_number && !matches!(spelling, "" | "h" | "hh") {
            return Err(if kind == Kind::Pointer { Fault::UnknownConversion } else { Fault::WideCharacters });
        }
        let is_native = knows_length
            && match kind {
                Kind::Signed | Kind::Unsigned => true,
                Kind::Binary => false,
                Kind::Real => matches!(spelling, "" | "l"),
                Kind::Character | Kind::String | Kind::Pointer => spelling.is_empty(),
            }
            && position.is_none()
            && lanes.is_none()
            && !all_flags.iter().any(|flag| b"'I".contains(flag))
            && !matches!(precision, Some(Amount::Given(_)))
            // The device reads a string up to its NUL, whatever the precision.
            && !(kind == Kind::String && precision.is_some());
        let (span, argument) = (start..self.at, self.argument(position)?);
        let directive =
            Directive { span, flags, width, precision, lanes, length, conversion, kind, argument, is_native };
        Ok(Segment::Directive(directive))
    }
}
