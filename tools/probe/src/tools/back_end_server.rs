//! A child process that runs the back end on one module after another.
//!
//! Starting llc takes twenty times as long as compiling a probe. But some probes crash the back end or never end, and
//! each fatal error leaks what LLVM had allocated. The parent replaces this process when it dies or has leaked enough.

use super::back_end::{Compiled, read_message, write_message};
use crate::cell::Cell;
use anyhow::{Context, Result};
use nvptx_compiler::{Passes, Refusal, Settings};
use std::ffi::{c_int, c_long};

/// Some LLVMs loop for ever on some probes. A probe that ends takes a hundredth of this.
const CPU_MICROSECONDS_PER_MODULE: c_long = 300_000;
const ITIMER_VIRTUAL: c_int = 1;

#[allow(unsafe_code)]
unsafe extern "C" {
    safe fn setitimer(which: c_int, new: &[c_long; 4], old: Option<&mut [c_long; 4]>) -> c_int;
}

/// Has the process killed once it has computed for so long; 0 calls that off.
fn die_after(microseconds: c_long) {
    setitimer(ITIMER_VIRTUAL, &[0, 0, 0, microseconds], None);
}

pub fn serve() -> Result<()> {
    let (mut input, mut output) = (std::io::stdin().lock(), std::io::stdout().lock());
    while let Ok((cell, ir)) = read_message(&mut input) {
        let target = Cell::parse(&cell).context("a request names a cell")?.target()?;
        die_after(CPU_MICROSECONDS_PER_MODULE);
        let settings = Settings { passes: Passes::None, ..Settings::new(target) };
        let compiled = match nvptx_compiler::compile(ir.as_bytes(), &settings).output {
            Ok(ptx) => Compiled::Ptx(ptx),
            Err(Refusal::InvalidIr) => Compiled::InvalidIr,
            Err(_) => Compiled::Refused,
        };
        die_after(0);
        let (status, ptx) = compiled.as_message();
        write_message(&mut output, status, ptx)?;
    }
    Ok(())
}
