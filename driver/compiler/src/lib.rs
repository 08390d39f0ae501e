//! Compiles LLVM IR to PTX with nvptx-passes, with LLVM in the same process.
//!
//! [`compile`] goes the whole way, and [`link_and_compile`] does so for several modules. [`Unit`] offers the same steps
//! one at a time.
//!
//! ```
//! use nvptx_compiler::{Settings, Target, compile};
//!
//! let target = Target { sm: "90".parse()?, ptx: "8.0".parse()? };
//! let compiled = compile(b"define ptx_kernel void @idle() { ret void }", &Settings::new(target));
//! assert!(compiled.output.unwrap().contains(".entry idle"));
//! # Ok::<(), String>(())
//! ```

mod compile;
#[allow(unsafe_code)]
mod fatal_errors;
mod input;
mod layout;
mod link;
#[allow(unsafe_code)]
mod log;
#[allow(unsafe_code)]
mod machine;
mod outcome;
mod settings;
mod unit;

pub use compile::{compile, link_and_compile};
pub use input::Input;
pub use nvptx_passes::inkwell::OptimizationLevel;
pub use nvptx_passes::inkwell::context::Context;
pub use nvptx_passes::{Diagnostic, LLVM_VERSION, Options, Pass, Ptx, Remark, Report, Severity, Sm, Suffix, Target};
pub use outcome::{Compiled, Refusal};
pub use settings::{Emit, NVVM_IR_VERSION, Passes, Settings};
pub use unit::Unit;
