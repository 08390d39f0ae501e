//! The C types and the names that the rows of `emit::builtins` are written in.

mod c_type;
pub mod type_lists;

pub use c_type::{CType, Scalar};

use super::ptx_words::Rounding;

/// Where the header declares a section.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Always,
    /// Always, and to agree with the C library, which declares some of these names.
    AsInMathH,
    InCuda,
    /// OpenCL has its own declarations.
    Never,
    /// The same, and in another language these names are the user's.
    OnlyByOpenCl,
}

/// As CUDA spells them.
pub const ROUNDINGS: [(&str, Rounding); 4] =
    [("rn", Rounding::Nearest), ("rz", Rounding::TowardZero), ("ru", Rounding::Up), ("rd", Rounding::Down)];

/// How every name starts, so that most modules never build the table.
const PREFIXES: &[&str] =
    &["__", "atom", "barrier", "clock64", "get_", "h", "m", "read_mem", "work_group", "write_mem"];

pub fn has_known_prefix(name: &str) -> bool {
    PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.starts_with("__nv")
}

/// Whether a name can be nothing but a builtin's, so that a call of another type is a mistake.
pub fn is_reserved(name: &str) -> bool {
    name.starts_with("__")
}

/// How the names start whose overloads differ in more than their types.
const SIGN_MATTERS: &[&str] = &["__dp2a", "__dp4a", "__reduce_max", "__reduce_min", "atomicMax", "atomicMin"];

/// Whether a name's signed and unsigned overloads give different results from the same bits.
pub fn depends_on_sign(name: &str) -> bool {
    SIGN_MATTERS.iter().any(|start| name.starts_with(start))
}
