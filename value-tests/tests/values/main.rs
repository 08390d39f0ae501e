//! Tests that run lowered code. One binary with a module per area, so there is one link step. See docs/testing.md.

mod builtins;
mod hello;
mod model;
mod printf;
