//! Device code, written in Rust.

pub mod checks;
pub mod math;
