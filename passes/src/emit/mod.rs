//! Device code, written in Rust.

pub mod checks;
pub mod loops;
pub mod math;
pub mod opaque;
