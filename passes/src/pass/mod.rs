//! One folder for each pass. A pass uses no other: what two need is in a layer below.

pub mod adapt_opencl;
pub mod combine_atomics;
pub mod float_modes;
pub mod form_dp4a;
pub mod legalize;
pub mod limit_registers;
pub mod link_libdevice;
pub mod lower_builtins;
pub mod lower_printf;
pub mod opt_out;
pub mod optimize_memory;
pub mod print_loops;
pub mod print_requirements;
pub mod remap_libm;
pub mod resolve_arch;
pub mod simplify_math;
pub mod thin_link;
pub mod tune;
pub mod verify_sm;
