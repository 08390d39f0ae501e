//! The device's `vprintf`. It finds the arguments with a parser of its own, which knows less than C's and stops at 32,
//! and the driver formats them later with the host's C library. Where the two disagree a card prints stale bytes; this
//! prints "<garbage>" and the rest of the format as it is.

use std::ffi::CString;

use anyhow::{Result, ensure};

use super::c_format::{Directive, FLAGS, INTEGERS, REALS, Value};
use super::read_string;
use crate::lanes::Lanes;

const MOST_ARGUMENTS: i32 = 32;

/// What follows a `%`, as far as the device understands it.
struct Conversion<'a> {
    flags: &'a [u8],
    /// None for `*`.
    width: Option<i32>,
    precision: Option<i32>,
    length: &'a [u8],
    letter: Option<char>,
}

/// Takes at most `limit` of the bytes in `set` from the front.
fn span<'a>(text: &mut &'a [u8], set: &str, limit: usize) -> &'a [u8] {
    let length = text.iter().take(limit).take_while(|byte| set.as_bytes().contains(byte)).count();
    text.split_off(..length).expect("it is within the text")
}

fn number(text: &mut &[u8]) -> i32 {
    let digits = span(text, "0123456789", usize::MAX).iter();
    digits.fold(0, |number: i32, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()))
}

impl<'a> Conversion<'a> {
    fn take(text: &mut &'a [u8]) -> Self {
        let flags = span(text, FLAGS, usize::MAX);
        let width = span(text, "*", 1).is_empty().then(|| number(text));
        let precision = (!span(text, ".", 1).is_empty()).then(|| number(text));
        let length = if text.starts_with(b"h") { span(text, "h", 1) } else { span(text, "l", 2) };
        let letter = span(text, &format!("{INTEGERS}{REALS}cspn"), 1).first().map(|&letter| letter.into());
        Self { flags, width, precision, length, letter }
    }
}

/// A buffer in which each argument is aligned to its size.
struct Arguments<'a, 'l> {
    lanes: &'a mut Lanes<'l>,
    lane: usize,
    address: u64,
}

impl Arguments<'_, '_> {
    fn next(&mut self, size: u64) -> Result<u64> {
        self.address = self.address.next_multiple_of(size) + size;
        self.lanes.load(self.lane, self.address - size, size as usize)
    }

    fn format(&mut self, conversion: &Conversion, letter: char) -> Result<Vec<u8>> {
        let width = conversion.width.map_or_else(|| self.next(4).map(|width| width as i32), Ok)?;
        let is_long = conversion.length.starts_with(b"l");
        let word = self.next(if is_long || "sp".contains(letter) || REALS.contains(letter) { 8 } else { 4 })?;
        let text;
        let value = match letter {
            's' if word == 0 => Value::Text(None),
            's' => {
                // The device copies a string up to its NUL, whatever the precision.
                text = CString::new(read_string(self.lanes, self.lane, word)?)?;
                Value::Text(Some(&text))
            }
            'p' => Value::Pointer(word),
            'c' => Value::Character(word as i32),
            _ if REALS.contains(letter) => Value::Real(letter, f64::from_bits(word)),
            _ if is_long => Value::Long(letter, word as i64),
            _ if conversion.length.is_empty() => Value::Int(letter, word as i32),
            _ => Value::Short(letter, word as i32),
        };
        Ok(Directive::new(conversion.flags, width, conversion.precision).format(value))
    }
}

/// Gives the number of arguments that it read.
pub fn print(lanes: &mut Lanes, lane: usize, format: u64, address: u64) -> Result<i32> {
    if format == 0 {
        return Ok(-1);
    }
    let format = read_string(lanes, lane, format)?;
    let mut arguments = Arguments { lanes, lane, address };
    let (mut rest, mut printed, mut count, mut is_garbled) = (&format[..], Vec::new(), 0, false);
    while let whole @ &[first, ..] = rest {
        rest = &rest[1..];
        if first != b'%' || !span(&mut rest, "%", 1).is_empty() {
            printed.extend((!is_garbled).then_some(first));
            continue;
        }
        let conversion = Conversion::take(&mut rest);
        ensure!(conversion.letter != Some('n'), "the format has %n");
        let needed = 1 + i32::from(conversion.width.is_none());
        match conversion.letter {
            Some(letter) if count + needed <= MOST_ARGUMENTS => {
                count += needed;
                if !is_garbled {
                    printed.extend(arguments.format(&conversion, letter)?);
                }
            }
            letter => {
                if !std::mem::replace(&mut is_garbled, true) {
                    printed.extend(b"<garbage>".iter().chain(whole));
                }
                if letter.is_some() {
                    break;
                }
            }
        }
    }
    lanes.device.printed.extend(printed);
    Ok(count)
}
