//! Device code, written in Rust.

pub mod math;
