//! Compiles in another process, which is a copy of this program or library.
//!
//! LLVM crashes on some damaged bitcode and runs out of stack on deeply nested text, and nothing can make that safe
//! within the caller's process. A worker takes one request at a time over a socket, and is kept for the next.

mod compile;
mod pool;
mod ptxas;
#[allow(unsafe_code)]
mod serve;

pub use pool::ask;
pub use serve::serve;

use borsh::{BorshDeserialize, BorshSerialize};

/// The only argument of a worker.
pub const FLAG: &str = "--serve-as-worker";

/// The caller's folder and variables, which say where libdevice and ptxas are. Both may change while a worker lives.
#[derive(BorshSerialize, BorshDeserialize)]
struct Surroundings {
    folder: Vec<u8>,
    variables: Vec<(Vec<u8>, Vec<u8>)>,
}
