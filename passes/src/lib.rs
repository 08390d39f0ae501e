//! LLVM IR passes that make code for NVIDIA GPUs compile, come out right and run fast.
//!
//! [`run`] applies one pass, or the whole job, to an inkwell module and returns its diagnostics as values.

mod analysis;
mod diagnostic;
mod emit;
mod job;
mod llvm;
mod options;
mod pass;
mod pipeline;
mod tables;
mod target;
mod transform;

pub use diagnostic::{Diagnostic, Remark, Report, Severity};
pub use inkwell;
pub use job::libdevice::{find as find_libdevice, is_libdevice};
pub use llvm::{LLVM_VERSION, Location, PassBuilder, demangle};
pub use options::{Options, Pass};
pub use pipeline::{check_llvm_version, choose_target, register, run, run_before_code_generation};
pub use target::{Ptx, Sm, Suffix, Target};
