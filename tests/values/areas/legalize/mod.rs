//! What `nvptx-legalize` repairs, by kind.

mod atomics;
mod c_library;
mod calls;
mod conversions;
mod copies;
mod exact_bits;
mod initialisers;
mod symbols;
