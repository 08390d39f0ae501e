//! Formats one value with the host's C library, as the driver does. No crate gives glibc's output in every case.

use std::ffi::{CStr, CString};
use std::ptr;

/// A directive that can be handed to `snprintf`, for it is built here from checked parts.
pub struct Directive {
    flags: String,
    /// A negative one aligns to the left.
    width: i32,
    /// A negative one counts as none.
    precision: i32,
}

/// Each has the letter of its conversion.
pub enum Value<'a> {
    Short(char, i32),
    Int(char, i32),
    Long(char, i64),
    Real(char, f64),
    Character(i32),
    Pointer(u64),
    Text(Option<&'a CStr>),
}

pub const FLAGS: &str = "-+ #0";
pub const INTEGERS: &str = "diouxX";
pub const REALS: &str = "aAeEfFgG";

impl Directive {
    pub fn new(flags: &[u8], width: i32, precision: Option<i32>) -> Self {
        let flags = FLAGS.chars().filter(|&flag| flags.contains(&(flag as u8))).collect();
        Self { flags, width, precision: precision.unwrap_or(-1) }
    }

    pub fn format(&self, value: Value) -> Vec<u8> {
        let (length, letter, allowed) = match value {
            Value::Short(letter, _) => ("h", letter, INTEGERS),
            Value::Int(letter, _) => ("", letter, INTEGERS),
            Value::Long(letter, _) => ("ll", letter, INTEGERS),
            Value::Real(letter, _) => ("", letter, REALS),
            Value::Character(_) => ("", 'c', "c"),
            Value::Pointer(_) => ("", 'p', "p"),
            Value::Text(_) => ("", 's', "s"),
        };
        assert!(allowed.contains(letter), "%{letter} does not suit its value");
        let directive = CString::new(format!("%{}*.*{length}{letter}", self.flags)).expect("it has no NUL");
        let print = |buffer: &mut [u8]| {
            macro_rules! with {
                ($value:expr) => {
                    libc::snprintf(
                        buffer.as_mut_ptr().cast(),
                        buffer.len(),
                        directive.as_ptr(),
                        self.width,
                        self.precision,
                        $value,
                    )
                };
            }
            // SAFETY: the directive takes two ints and one value of the type that is passed, and glibc accepts a null
            // string. No more than the buffer's length is written.
            unsafe {
                match value {
                    Value::Short(_, value) | Value::Int(_, value) | Value::Character(value) => with!(value),
                    Value::Long(_, value) => with!(value),
                    Value::Real(_, value) => with!(value),
                    Value::Pointer(value) => with!(ptr::without_provenance::<u8>(value as usize)),
                    Value::Text(value) => with!(value.map_or(ptr::null(), CStr::as_ptr)),
                }
            }
        };
        let mut text = vec![0; print(&mut []).max(0) as usize + 1];
        print(&mut text);
        text.pop();
        text
    }
}
