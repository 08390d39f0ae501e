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
