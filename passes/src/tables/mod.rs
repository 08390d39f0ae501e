//! What the passes know, apart from the code that applies it.

pub mod math;
pub mod targets;
