//! Numbers, vectors of them, and their constants.

use super::{Value, Writer};
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub struct Ty {
    pub scalar: &'static str,
    /// 0 for a scalar.
    pub lanes: u32,
}

pub const fn scalar(scalar: &'static str) -> Ty {
    Ty { scalar, lanes: 0 }
}

pub const I32: Ty = scalar("i32");
pub const I64: Ty = scalar("i64");
pub const DOUBLE: Ty = scalar("double");

const REALS: &[f64] = &[
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.5,
    2.0,
    -2.0,
    3.0,
    4.0,
    7.0,
    10.0,
    1.5,
    -1.5,
    0.25,
    2.4,
    0.1,
    64.0,
    1e-40,
    1e38,
    1e300,
    5e-324,
    1.0 / 3.0,
    std::f64::consts::PI,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

impl Ty {
    pub fn is_real(self) -> bool {
        !self.scalar.starts_with('i')
    }

    pub fn bits(self) -> u32 {
        match self.scalar {
            "half" | "bfloat" => 16,
            "float" => 32,
            "double" => 64,
            name => name.trim_start_matches(char::is_alphabetic).parse().expect("other names end in a width"),
        }
    }

    /// As it is spelt in an intrinsic's name.
    pub fn suffix(self) -> String {
        let kind = if self.scalar == "bfloat" {
            "bf"
        } else if self.is_real() {
            "f"
        } else {
            "i"
        };
        let lanes = if self.lanes > 0 { format!("v{}", self.lanes) } else { String::new() };
        format!("{lanes}{kind}{}", self.bits())
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.lanes == 0 { out.write_str(self.scalar) } else { write!(out, "<{} x {}>", self.lanes, self.scalar) }
    }
}

/// The type that the text of an argument starts with.
pub fn type_of(argument: &str) -> &str {
    let end = match argument {
        _ if argument.starts_with('<') => argument.find('>').map(|at| at + 1),
        _ if argument.starts_with("ptr addrspace(") => argument.find(')').map(|at| at + 1),
        _ => argument.find(' '),
    };
    &argument[..end.expect("a value follows the type")]
}

impl Writer {
    fn shaped(&mut self, scalar: &'static str) -> Ty {
        Ty { scalar, lanes: if self.one_in(5) { self.pick(&[1, 2, 2, 2, 3, 4]) } else { 0 } }
    }

    pub(super) fn real_type(&mut self) -> Ty {
        let name = if self.one_in(100) { "fp128" } else { self.word("float|float|float|double|double|half|bfloat") };
        self.shaped(name)
    }

    pub(super) fn integer_type(&mut self) -> Ty {
        let name =
            if self.one_in(6) { self.word("i4|i24|i48|i65|i96|i128|i128") } else { self.word("i1|i8|i16|i32|i32|i64") };
        self.shaped(name)
    }

    pub(super) fn any_type(&mut self) -> Ty {
        if self.rng.bool() { self.real_type() } else { self.integer_type() }
    }

    pub(super) fn constant(&mut self, ty: Ty) -> Value {
        let name = match ty.scalar {
            _ if self.one_in(20) => self.word("zeroinitializer|undef|poison").into(),
            _ if ty.lanes > 0 && self.rng.bool() => format!("splat ({})", self.constant(scalar(ty.scalar))),
            _ if ty.lanes > 0 => {
                let lanes: Vec<_> = (0..ty.lanes).map(|_| self.constant(scalar(ty.scalar)).to_string()).collect();
                format!("<{}>", lanes.join(", "))
            }
            "half" | "bfloat" => self.word("0.0|-0.0|1.0|2.0|0.5|3.0|-1.5").into(),
            "float" => format!("0x{:016X}", f64::from(self.pick(REALS) as f32).to_bits()),
            "double" => format!("0x{:016X}", self.pick(REALS).to_bits()),
            "fp128" => "0xL00000000000000003FFF000000000000".into(),
            "i1" => self.word("true|false").into(),
            _ => (self.pick(&[0, 1, -1, 2, 3, 7, 12, 100, i64::MIN, i64::MAX]) % (1 << (ty.bits() - 1).min(62)))
                .to_string(),
        };
        Value { ty, name }
    }
}
