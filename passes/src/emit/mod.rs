//! Device code, written in Rust on one toolkit.

pub mod builtins;
pub mod c_library;
pub mod checks;
pub mod device_copy;
pub mod fallbacks;
pub mod images;
pub mod math;
pub mod nvvm_ir;
pub mod opaque;
pub mod opencl_library;
pub mod pointer_bits;
pub mod prefetch;
pub mod toolkit;
pub mod versions;
mod when;
pub mod wrapper;

pub use when::when;
