//! What `nvptx-legalize` repairs, by kind.

mod atomics;
mod c_library;
mod conversions;
mod initialisers;
mod symbols;
