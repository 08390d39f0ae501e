//! What the passes know, apart from the code that applies it.

pub mod capabilities;
pub mod math;
pub mod symbols;
pub mod targets;
