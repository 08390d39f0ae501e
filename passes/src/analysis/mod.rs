//! What is true of a module.

pub mod address;
pub mod alignment;
pub mod back_end_limits;
pub mod builtins;
pub mod calls;
pub mod convergence;
pub mod cost;
pub mod frequency;
pub mod guards;
pub mod lanes;
pub mod launch_bounds;
pub mod loops;
pub mod mangling;
pub mod math;
pub mod needs;
pub mod pointers;
pub mod pressure;
pub mod printf_stand_in;
pub mod ptx_text;
pub mod ranges;
pub mod references;
pub mod reflect;
pub mod suppliers;
pub mod uses;
pub mod versions;
pub mod walks;
