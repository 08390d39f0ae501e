//! Measures the error of C expressions as the plugin compiles them. See docs/testing.md.
//!
//! ```text
//! let cases = [Case::new(Format::Float, "powf(x, 2.5f)", |[x]| x.pow(2.5)).twin("pow(x, 2.5)")];
//! let suite = Suite::build(&cases, on);
//! suite.sample(2000)[0].assert_within(4); // against MPFR
//! suite.sweep()[0].assert_within(4); // against the twin: every float on a GPU, some on the host
//! ```

mod case;
mod domain;
mod format;
mod measure;
mod suite;

pub use case::Case;
pub use domain::Domain;
pub use format::Format;
pub use measure::Measurement;
pub use rug::{self, Float, ops::Pow};
pub use suite::Suite;

/// A number with the precision that references work in.
pub fn exact(value: f64) -> Float {
    Float::with_val(160, value)
}
