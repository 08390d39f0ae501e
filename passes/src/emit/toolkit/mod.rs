//! What device code is built from, beyond single instructions.

mod bits;
mod branches;
mod call;
mod classes;
mod device;
mod integer;
mod lanes;
pub mod narrow;
mod pair;
mod real;

pub use bits::{Bits, as_integer, from_integer, round_off, sign_bit};
pub use branches::{branch, choose, rarely};
pub use call::Call;
pub use classes::{is_finite, is_infinite, nan_if};
pub use device::{Device, hoistable};
pub use integer::{is_odd, leading_zeros, saturate, trailing_zeros};
pub use lanes::{each_lane, vector};
pub use pair::{Pair, positive_pieces, power, times_constant, two_sum};
pub use real::{Real, Whole, for_type, positive_square_root, reciprocal, refine_reciprocal};
