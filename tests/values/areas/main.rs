//! Tests that run lowered code. One binary with a module per area, so there is one link step. See docs/testing.md.

mod builds;
mod builtins;
mod combine_atomics;
mod constant_tables;
mod form_dp4a;
mod hello;
mod integer_division;
mod legalize;
mod libdevice;
mod math_flags;
mod math_intrinsics;
mod math_spellings;
mod memory;
mod model;
mod nvcc_header;
mod nvvm_ir;
mod opencl_kernels;
mod opencl_library;
mod printf;
mod random_math;
mod recipes;
mod reshaped_accesses;
mod runtime;
mod tune;
