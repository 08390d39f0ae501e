//! What the passes know, apart from the code that applies it.

pub mod address_spaces;
pub mod builtins;
pub mod capabilities;
pub mod float_formats;
pub mod images;
pub mod math;
pub mod multiprocessors;
pub mod opencl_library;
pub mod polynomials;
pub mod ptx_words;
pub mod rust_libm;
pub mod split_constants;
pub mod stdio;
pub mod symbols;
