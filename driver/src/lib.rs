//! Compiles LLVM IR to PTX with nvptx-passes, with LLVM in the same process.
//!
//! [`compile`] goes the whole way. [`Unit`] offers the same steps one at a time.
//!
//! ```
//! use nvptx_driver::{Settings, Target, compile};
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
#[allow(unsafe_code)]
mod log;
mod settings;
mod unit;

pub use compile::{Compiled, Refusal, compile};
pub use nvptx_passes::inkwell::OptimizationLevel;
pub use nvptx_passes::inkwell::context::Context;
pub use nvptx_passes::{Diagnostic, LLVM_VERSION, Options, Pass, Ptx, Report, Severity, Sm, Suffix, Target};
pub use settings::{Emit, Passes, Settings};
pub use unit::Unit;
