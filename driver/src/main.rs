//! `nvptxc`: compiles LLVM IR to PTX or a cubin.

mod choices;
mod command;
mod protocol;
mod worker;

use std::process::{Command, ExitCode};
use std::{env, io};

fn main() -> ExitCode {
    command::run(env::args_os().collect()).into()
}

/// The command that runs this code in another process.
fn start_again() -> io::Result<Command> {
    env::current_exe().map(Command::new)
}
