//! LLVM IR passes that make code for NVIDIA GPUs compile, come out right and run fast.
//!
//! [`run`] applies one pass, or the whole job, to an inkwell module and returns its diagnostics as values.

mod call_graph;
mod convergence;
mod denormals;
mod diagnostic;
mod faults;
mod form_dp4a;
mod front_end;
mod guards;
mod invocation;
mod job;
mod legalize;
mod libdevice;
mod link_libdevice;
mod llvm;
mod lower_builtins;
mod lower_printf;
mod math;
mod opt_out;
mod options;
mod pipeline;
mod pointers;
mod pressure;
mod print_requirements;
mod printf_stand_in;
mod references;
mod reflect;
mod registers;
mod remap_libm;
mod resolve_arch;
mod simplify_math;
mod survey;
mod tables;
mod target;
mod thin_link;
mod user_lines;
mod verify_sm;
mod version;

pub use diagnostic::{Diagnostic, Report, Severity};
pub use inkwell;
pub use llvm::{Hook, LLVM_VERSION, Location, Point};
pub use options::Options;
pub use pipeline::{Pass, run, run_before_code_generation, run_hook};
pub use target::{Ptx, Sm, Suffix, Target};
pub use version::check_llvm_version;
