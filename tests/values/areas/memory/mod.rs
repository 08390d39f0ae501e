//! Rewrites of memory accesses change no result, and use no byte that the source does not.
//!
//! The `generator` writes a kernel from a seed. Each `case` is one launch of it, whose buffers are in `layout`, and
//! `check` compares the builds on it.

mod case;
mod check;
mod edges;
mod element;
mod generator;
mod layout;
mod python;
mod random;

use fastrand::Rng;

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())]
}
