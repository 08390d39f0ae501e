//! Tests that measure error. One binary with a module per area. See docs/testing.md.

mod harness;
mod math_table;
