//! Device code, written in Rust on one toolkit.

pub mod builtins;
pub mod c_library;
pub mod checks;
pub mod fallbacks;
pub mod math;
pub mod nvvm_ir;
pub mod opaque;
pub mod prefetch;
pub mod toolkit;
pub mod versions;
pub mod wrapper;
