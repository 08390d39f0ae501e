//! Writes C kernels that are defined for every input, and always end.
//!
//! Statements work on the words `a`, `b` and `c`, read `in` and the uniform `n`, and write the thread's own `row`.

use fastrand::Rng;

pub const PRELUDE: &str = "
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;
typedef signed char s8; typedef short s16; typedef int s32; typedef long s64;
#define CONSTANT __attribute__((address_space(4)))
#define ALIGNED(pointer, offset, alignment) __builtin_assume_aligned((u8 *)(pointer) + (offset), alignment)
static const CONSTANT u32 words[8] = {2, 3, 5, 7, 11, 13, 17, 0x80000013};
static const CONSTANT struct { u8 low; s16 high[3]; } records[4] =
    {{1, {-2, 3, 4}}, {5, {6, -7, 8}}, {9, {10, 11, -12}}, {13, {14, 15, 16}}};
";

/// Each counter's type, and its largest value.
const COUNTERS: [(&str, u64); 12] = [
    ("s32", i32::MAX as u64),
    ("s32", i32::MAX as u64),
    ("s32", i32::MAX as u64),
    ("u32", u32::MAX as u64),
    ("u32", u32::MAX as u64),
    ("u32", u32::MAX as u64),
    ("s64", i64::MAX as u64),
    ("u64", u64::MAX),
    ("s16", i16::MAX as u64),
    ("u16", u16::MAX as u64),
    ("s8", i8::MAX as u64),
    ("u8", u8::MAX as u64),
];

pub fn kernel(seed: u64) -> String {
    let mut writer = Writer(Rng::with_seed(seed));
    let body: String =
        (0..3).map(|at| format!("    {{ {} }}\n    row[{at}] ^= a + b + c;\n", writer.statement())).collect();
    format!(
        "KERNEL void k{seed}(u32 *restrict out, const u32 *restrict in, u32 n) {{
    u32 t = THREAD, *row = out + 128 * t, a = in[t], b = in[t + 64], c = in[t + 128];
{body}    row[3] = a, row[4] = b, row[5] = c;
}}\n"
    )
}

struct Writer(Rng);

impl Writer {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.0.usize(..all.len())]
    }

    fn word(&mut self) -> &'static str {
        self.pick(&["a", "b", "c"])
    }

    fn statement(&mut self) -> String {
        match self.0.u8(..16) {
            0..=3 => self.strided_loop(),
            4 => self.wrapping_loop(),
            5 | 6 => self.counted_loop(),
            7 => self.bit_loop(),
            8 | 9 => self.choice(2),
            10..=12 => self.transfer(),
            13 => self.table(),
            _ => self.neighbours(),
        }
    }

    fn assignment(&mut self) -> String {
        let (to, x, y, small) = (self.word(), self.word(), self.word(), self.0.u32(1..32));
        match self.0.u8(..6) {
            0 => format!("{to} += {x} * {y} + {small};"),
            1 => format!("{to} ^= {x} >> {small};"),
            2 => format!("{to} = {to} * {} - {y};", 2 * small + 1),
            3 => format!("{to} -= (s32){x} >> {small} | {y};"),
            4 => format!("{to} += (u64){x} * {y} >> {small};"),
            _ => format!("{to} ^= (u32)((float)({x} & 0xffff) * 0.7f + ({y} & 0xff));"),
        }
    }

    fn condition(&mut self) -> String {
        let (x, y, bit) = (self.word(), self.word(), self.0.u32(..32));
        match self.0.u8(..5) {
            0 => format!("{x} >> {bit} & 1"),
            1 => format!("(s32){x} < (s32)({y} * 3)"),
            2 => format!("{x} & 2 || {y} >> {bit} & 1"),
            // The second test is poison where the first fails.
            3 => format!("({x} & 63) < 32 && (s32)({y} << ({x} & 63)) > 9"),
            _ => format!("(s32){x} < 1000 && (s32){x} > -1000000000 && (s32){x} * 2 < (s32){y}"),
        }
    }

    fn choice(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.assignment() + &self.assignment();
        }
        let [then, otherwise] = [(); 2].map(|()| {
            let inner = self.0.u32(..depth);
            self.choice(inner)
        });
        match self.0.u8(..4) {
            0 => format!("if ({}) {{ {then} }}", self.condition()),
            1 | 2 => format!("if ({}) {{ {then} }} else {{ {otherwise} }}", self.condition()),
            _ => {
                let mut text = format!("switch ({} & 7) {{", self.word());
                for label in &["case 1", "default", "case 4", "case 6"][..self.0.usize(2..=4)] {
                    text += &format!(" {label}: {} {}", self.assignment(), self.pick(&["break;", "break;", ""]));
                }
                text + " }"
            }
        }
    }

    /// What one trip does with the counter `i`. Its order matters.
    fn trip(&mut self) -> String {
        let more = match self.0.u8(..14) {
            0 | 1 => self.assignment(),
            2 => self.choice(1),
            3 | 4 => format!("if (n & {}) row[8 + (i & 63)] += a; else c ^= a;", self.pick(&[1, 2, 4])),
            5 => "row[8 + (i & 63)] = a;".into(),
            6 => "if ((a & 15) == 3) break;".into(),
            7 => "((volatile u32 *)row)[8 + (i & 3)] += a;".into(),
            8 => "c += __atomic_fetch_add(row + 8, a, __ATOMIC_RELAXED);".into(),
            _ => String::new(),
        };
        format!("a = a * 33 + (in[i & 1023] ^ (u32)i); {more}")
    }

    /// It starts near zero or near an end of its type, and stops just short of overflow.
    fn strided_loop(&mut self) -> String {
        let (ty, most) = self.pick(&COUNTERS);
        let (is_signed, is_wide) = (ty.starts_with('s'), most > 1 << 16);
        let least = if is_signed { -i128::from(most) - 1 } else { 0 };
        // The step is at most 4 units, and the bound at most 31 from the start.
        let unit = i128::from(if is_wide { self.pick(&[1, 1, 3, most / 128, most / 80, most / 36]) } else { 1 });
        let (is_upward, span) = (self.0.u8(..5) > 0, 36 * unit);
        let ends = [least, i128::from(most) - span, (-span / 2).max(least)];
        let origin = self.pick(&ends) + if is_upward { 0 } else { span };
        let (sign, test) = if is_upward { ('+', self.pick(&["<", "<", "<="])) } else { ('-', self.pick(&[">", ">="])) };
        let (distance, stride) = (self.pick(&["b", "t", "n"]), self.pick(&["c", "n", "n"]));
        let bound_type = match self.0.u8(..4) {
            0 if is_signed || most <= u32::MAX.into() => "s64",
            1 if !is_signed || origin - span * i128::from(!is_upward) >= 0 => "u64",
            _ => ty,
        };
        let at = |units: &str| format!("({ty})({}ul {sign} ({units}) * {unit}ul)", origin as u64);
        format!(
            "{ty} i = {}, step = ({stride} % 4 + 1) * {unit}ul; {bound_type} end = {};
      for (; i {test} end; i {sign}= step) {{ {} }} b += i;",
            at("t % 3"),
            at(&format!("{distance} % 32")),
            self.trip()
        )
    }

    /// The counter wraps, or has a negative step, before its test ends the loop.
    fn wrapping_loop(&mut self) -> String {
        let start = match self.0.u8(..4) {
            0 => "u32 end = 40 + n % 8, step = -(c % 3 + 1), i = t % 40; for (; i < end; i += step)",
            1 => "u64 end = n % 64; u32 step = -(c % 3 + 1), i = t; for (; i < end; i += step)",
            2 => "u64 end = n % 64; s32 step = -(s32)(c % 3 + 1), i = t; for (; i < end; i += step)",
            _ => "u32 end = 0xf0000000 + n, step = 0x7000001 << c % 5, i = b; for (; i < end; i += step | 0x1000000)",
        };
        format!("{start} {{ {} }} b += i;", self.trip())
    }

    fn counted_loop(&mut self) -> String {
        let ty = self.pick(&["s32", "s32", "u32", "s64", "u64", "u16"]);
        let end = match self.0.u8(..5) {
            0 | 1 => self.pick(&["1", "5", "29", "37", "45", "53", "64", "72", "130"]),
            2 => self.pick(&["b % 4", "t % 8", "n % 3"]),
            _ => self.pick(&["n", "b % 40", "t"]),
        };
        let (step, trip) = (self.pick(&[1, 1, 1, 2, 3]), self.trip());
        let trip = match self.0.u8(..6) {
            0 => format!("{trip} for (u32 j = 0; j < n % 7; j++) c = c * 5 + in[j + (i & 63)];"),
            _ => trip,
        };
        format!("{ty} i = 0, end = {end}; for (; i < end; i += {step}) {{ {trip} }} b += i;")
    }

    fn bit_loop(&mut self) -> String {
        let (bits, count) = (self.pick(&["u32", "u32", "u64", "u16", "u8"]), self.pick(&["u32", "u32", "u64", "u8"]));
        let trip = format!("{{ x &= x - 1; count += {}; c += 2; }}", self.pick(&[1, 1, -1, 77]));
        let repeated = if self.0.bool() { format!("while (x) {trip}") } else { format!("do {trip} while (x);") };
        format!("{bits} x = (u64)a * b; {count} count = b; {repeated} a += count;")
    }

    /// It stays within the row's first 512 bytes.
    fn transfer(&mut self) -> String {
        let length = match self.0.u8(..4) {
            0 => self.pick(&["a % 300", "n", "b % 18 * 16", "t"]).into(),
            1 => (16 * self.0.u32(1..22)).to_string(),
            _ => self.0.u32(1..350).to_string(),
        };
        let [to, from] = [(); 2].map(|()| {
            let alignment = self.pick(&[1, 2, 4, 4, 8, 8, 16, 16, 16, 32]);
            format!("{} + (t & 1) * {alignment}, {alignment}", alignment * self.0.u32(..4))
        });
        let (to, value) = (format!("ALIGNED(row, {to})"), self.pick(&["0", "0x9c", "a"]));
        match self.0.u8(..5) {
            0 => format!("__builtin_memset({to}, {value}, {length});"),
            1 => format!("__builtin_memmove({to}, ALIGNED(row, {from}), {length});"),
            2 => format!(
                "u8 held[352]; u32 length = {length}; __builtin_memset(held, {value}, 352);
      __builtin_memcpy(held, ALIGNED(in, {from}), length); held[b % 352] ^= 1; c += held[c % 352];
      __builtin_memcpy({to}, held, length);"
            ),
            _ => format!("__builtin_memcpy({to}, ALIGNED(in, {from}), {length});"),
        }
    }

    fn table(&mut self) -> String {
        let (x, y) = (self.word(), self.word());
        match self.0.u8(..4) {
            0 => format!("a += words[{x} & 7] * words[n & 7];"),
            1 => format!("b += records[{x} & 3].high[{y} % 3] * records[{y} & 3].low;"),
            2 => format!(
                "const CONSTANT u32 *at; u32 i = {x}; do at = &words[i & 7], i = i / 5 + *at % 4; while (i > 99);
      a += ((const CONSTANT u8 *)at)[{y} & 1];"
            ),
            _ => {
                let ty = self.pick(&["u8", "s16", "u32", "s64", "float"]);
                let stores: String = (0..8).map(|at| format!("own[{at}] = {}; ", self.0.u8(..))).collect();
                format!("{ty} own[8]; {stores}c += (u32)own[{x} & 7];")
            }
        }
    }

    fn neighbours(&mut self) -> String {
        let ty = self.pick(&["s32", "s32", "u32", "s64", "u16"]);
        let mut text = format!("{ty} i = (s32){} >> 24; if (i >= 8 && i < 100) {{", self.word());
        for _ in 0..self.0.u32(2..6) {
            let index =
                format!("{} + {}", self.pick(&["i", "i", "i", "2 * i", "(i << 2)", "(i | 1)"]), self.0.i32(-8..9));
            text += &match self.0.u8(..4) {
                0 => format!(" row[i + {}] += a;", self.0.i32(-8..9)),
                _ => format!(" a = a * 3 + in[{index}];"),
            };
        }
        text + " }"
    }
}
