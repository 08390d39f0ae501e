//! `<ctype.h>` in the "C" locale, and the tables that glibc's macros read in place of calling it.

use super::bytes::generic;
use super::row::{Row, Slot::*, row};
use crate::llvm::{Builder, Expr, Module, Value};
use crate::tables::address_spaces::GLOBAL;
use std::ops::RangeInclusive;

struct Class {
    /// Its bit in glibc's table.
    mask: u16,
    ranges: &'static [RangeInclusive<u8>],
}

const UPPER: Class = Class { mask: 0x100, ranges: &[b'A'..=b'Z'] };
const LOWER: Class = Class { mask: 0x200, ranges: &[b'a'..=b'z'] };
const ALPHA: Class = Class { mask: 0x400, ranges: &[b'A'..=b'Z', b'a'..=b'z'] };
const DIGIT: Class = Class { mask: 0x800, ranges: &[b'0'..=b'9'] };
const XDIGIT: Class = Class { mask: 0x1000, ranges: &[b'0'..=b'9', b'A'..=b'F', b'a'..=b'f'] };
const SPACE: Class = Class { mask: 0x2000, ranges: &[b'\t'..=b'\r', b' '..=b' '] };
const PRINT: Class = Class { mask: 0x4000, ranges: &[b' '..=b'~'] };
const GRAPH: Class = Class { mask: 0x8000, ranges: &[b'!'..=b'~'] };
const BLANK: Class = Class { mask: 1, ranges: &[b'\t'..=b'\t', b' '..=b' '] };
const CNTRL: Class = Class { mask: 2, ranges: &[0..=0x1f, 0x7f..=0x7f] };
const PUNCT: Class = Class { mask: 4, ranges: &[b'!'..=b'/', b':'..=b'@', b'['..=b'`', b'{'..=b'~'] };
const ALNUM: Class = Class { mask: 8, ranges: &[b'0'..=b'9', b'A'..=b'Z', b'a'..=b'z'] };
const CLASSES: [Class; 12] = [UPPER, LOWER, ALPHA, DIGIT, XDIGIT, SPACE, PRINT, GRAPH, BLANK, CNTRL, PUNCT, ALNUM];

/// The bit in which a letter's two cases differ.
const CASE: i64 = 0x20;

pub const FUNCTIONS: &[Row] = &[
    row("isupper", &[Int, Int], |_, x| UPPER.test(x[0])),
    row("islower", &[Int, Int], |_, x| LOWER.test(x[0])),
    row("isalpha", &[Int, Int], |_, x| ALPHA.test(x[0])),
    row("isdigit", &[Int, Int], |_, x| DIGIT.test(x[0])),
    row("isxdigit", &[Int, Int], |_, x| XDIGIT.test(x[0])),
    row("isspace", &[Int, Int], |_, x| SPACE.test(x[0])),
    row("isprint", &[Int, Int], |_, x| PRINT.test(x[0])),
    row("isgraph", &[Int, Int], |_, x| GRAPH.test(x[0])),
    row("isblank", &[Int, Int], |_, x| BLANK.test(x[0])),
    row("iscntrl", &[Int, Int], |_, x| CNTRL.test(x[0])),
    row("ispunct", &[Int, Int], |_, x| PUNCT.test(x[0])),
    row("isalnum", &[Int, Int], |_, x| ALNUM.test(x[0])),
    row("isascii", &[Int, Int], |_, x| (x[0] & !0x7f).eq(0).convert_unsigned(x[0].ty())),
    row("toascii", &[Int, Int], |_, x| x[0] & 0x7f),
    row("tolower", &[Int, Int], |_, x| x[0] ^ (UPPER.test(x[0]) * CASE)),
    row("toupper", &[Int, Int], |_, x| x[0] ^ (LOWER.test(x[0]) * CASE)),
    row("__ctype_b_loc", &[Pointer], |b, _| table(b, "classes", 16, mask_of)),
    row("__ctype_tolower_loc", &[Pointer], |b, _| table(b, "lower_case", 32, |code| UPPER.other_case(code))),
    row("__ctype_toupper_loc", &[Pointer], |b, _| table(b, "upper_case", 32, |code| LOWER.other_case(code))),
];

impl Class {
    /// 1 or 0, in the character's type.
    fn test<'b>(&self, code: Expr<'b>) -> Expr<'b> {
        let is_in = |range: &RangeInclusive<u8>| (code - i64::from(*range.start())).ult(range.len() as i64);
        self.ranges.iter().fold(code.builder.bool(false), |any, range| any | is_in(range)).convert_unsigned(code.ty())
    }

    fn has(&self, code: i64) -> bool {
        u8::try_from(code).is_ok_and(|code| self.ranges.iter().any(|range| range.contains(&code)))
    }

    /// glibc takes a negative `char` for its byte, unless it is `EOF`.
    fn other_case(&self, code: i64) -> i64 {
        match code {
            ..-1 => code + 256,
            _ if self.has(code) => code ^ CASE,
            _ => code,
        }
    }
}

fn mask_of(code: i64) -> i64 {
    CLASSES.iter().filter(|class| class.has(code)).map(|class| i64::from(class.mask)).sum()
}

/// The address of a pointer to the entry for 0, in a table that serves signed and unsigned characters.
fn table<'b>(builder: &'b Builder, name: &str, bits: u32, entry: fn(i64) -> i64) -> Expr<'b> {
    let (module, name) = (builder.module(), format!("__nvptx_{name}"));
    let pointer = module.variable(&name).unwrap_or_else(|| {
        let entries = builder.expr(module.add_constant("characters", entries(module, bits, entry), GLOBAL));
        module.add_constant(&name, module.constant_offset(generic(entries).value, i64::from(128 * bits / 8)), GLOBAL)
    });
    generic(builder.expr(pointer))
}

fn entries(module: Module<'_>, bits: u32, entry: fn(i64) -> i64) -> Value<'_> {
    let ty = module.int(bits);
    ty.array_of(&(-128..256).map(|code| ty.int(entry(code))).collect::<Vec<_>>())
}
