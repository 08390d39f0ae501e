//! Makes math calls, evaluates them on constants, and supplies the functions that libdevice lacks.

mod calls;
mod fold;
pub mod runtime;
pub mod steps;

pub use calls::{call, canonical_callee, declare, function_type, libdevice_callee, mark_pure};
pub use fold::fold;
