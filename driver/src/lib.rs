//! `libnvptxc.so`: a compiler from LLVM IR to PTX, with libNVVM's C interface.
//!
//! The dynamic loader can also run the library as a program, which is then `nvptxc`. That is how it starts its workers.

mod choices;
mod command;
#[allow(unsafe_code)]
mod nvvm;
#[allow(unsafe_code)]
mod own_file;
mod protocol;
#[allow(unsafe_code)]
mod python;
mod worker;

use own_file::start_again;
