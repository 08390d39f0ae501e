//! Runs the compilers with the plugin, and runs what they make on the host or on a GPU. See docs/testing.md.
//!
//! ```text
//! value_test! {
//!     fn squares(on) {
//!         let program = Source::c("KERNEL void square(double *x) { x[THREAD] = __builtin_pow(x[THREAD], 2); }").build(on);
//!         let mut x = [2.0, 3.0];
//!         program.run("square", x.len(), args![&mut x]);
//!         assert_eq!(x, [4.0, 9.0]);
//!     }
//! }
//! ```

mod declare;
mod gpu;
mod intrinsics;
mod parallel;
mod program;
mod resident;
mod source;
pub mod tools;
mod ulp;

pub use gpu_runner::{Arg, DATA_TYPES, Encoding, Fence, Grid, Image, ORDERS, Placement, args};
pub use intrinsics::has_intrinsic;
pub use nvptx_compiler::{LLVM_VERSION, Target};
pub use parallel::{cores, map_on_every_core};
pub use program::{Backend, Program};
pub use ptx_interpreter::{Fault, Footprint};
pub use source::{DEFAULT_TARGET, Language, Lowered, Source};
pub use ulp::{Float, Precision, ulp_distance, ulp_error};
