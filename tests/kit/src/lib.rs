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

mod gpu;
mod program;
mod source;
pub mod tools;
mod ulp;
mod version;

pub use gpu_runner::{Arg, Grid, args};
pub use program::{Backend, Program};
pub use ptx_interpreter::Fault;
pub use source::{Language, Lowered, Source, Target};
pub use ulp::{Float, ulp_distance, ulp_error};
pub use version::{has_intrinsic, llvm_version};

/// Makes two tests of each function: `name::host`, and `name::gpu`, which runs with `--ignored`.
/// The parameter is the [`Backend`] to hand to [`Source::build`].
#[macro_export]
macro_rules! value_test {
    ($($(#[$attribute:meta])* fn $name:ident($backend:ident) $body:block)*) => {$(
        $(#[$attribute])*
        fn $name($backend: $crate::Backend) $body

        mod $name {
            #[test]
            fn host() {
                super::$name($crate::Backend::Host);
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn gpu() {
                super::$name($crate::Backend::Gpu);
            }
        }
    )*};
}
