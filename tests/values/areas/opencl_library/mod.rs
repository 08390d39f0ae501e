//! OpenCL C 1.2's built-in functions. clang's `opencl-c.h` is the list, and libclc the reference.

mod against_libclc;
mod by_hand;
mod halves;
mod header;
mod samples;

use testkit::Source;

const PRAGMAS: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
const EXTENSIONS: [&str; 2] =
    ["-Xclang", "-cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"];

/// With halves and 64-bit atomics.
fn source(text: &str) -> Source {
    Source::opencl(format!("{PRAGMAS}{text}")).flags(EXTENSIONS)
}

/// True once in `rarity` times, or always with `OPENCL_ALL_OVERLOADS=1`.
fn is_drawn(rarity: usize, rng: &mut fastrand::Rng) -> bool {
    std::env::var_os("OPENCL_ALL_OVERLOADS").is_some() || rng.usize(..rarity) == 0
}
