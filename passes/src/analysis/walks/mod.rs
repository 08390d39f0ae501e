//! How an innermost loop walks through memory, and which of its accesses may change places.
//!
//! LLVM's own tests for that need a count of the trips, which it does not have for `i += step`. So lines and counts are read
//! from the instructions, and whatever could make them untrue is tested at run time.

mod body;
mod counter;
mod hazards;
mod lines;
mod plan;
mod rows;
mod slices;
mod streams;

pub use body::Body;
pub use counter::Counter;
pub use hazards::Obstacle;
pub use lines::{Line, Step, Wrap};
pub use plan::{Plan, Wish};
pub use rows::{CHUNK, Row};
pub use streams::{Access, Stream};
