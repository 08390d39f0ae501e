//! The parts of the C library and of the languages' runtimes that front ends call without being asked, and their close
//! kin.

pub mod block_sizes;
mod bytes;
mod characters;
mod fortran;
mod guards;
mod heap;
mod row;
mod stops;
mod strings;
mod wide_integers;

pub use heap::HEAP;
pub use row::{Row, Slot};

pub fn functions() -> impl Iterator<Item = &'static Row> {
    [
        stops::FUNCTIONS,
        heap::FUNCTIONS,
        strings::FUNCTIONS,
        characters::FUNCTIONS,
        guards::FUNCTIONS,
        wide_integers::FUNCTIONS,
        fortran::FUNCTIONS,
        block_sizes::FUNCTIONS,
    ]
    .into_iter()
    .flatten()
}

/// Whether a function of this name is supplied where it is undefined.
pub fn supplies(name: &str) -> bool {
    functions().any(|row| row.name == name)
}
