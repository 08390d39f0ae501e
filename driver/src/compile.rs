//! The way from IR to PTX: read, verify, run the passes, generate code.

use crate::{Context, Diagnostic, Emit, Passes, Settings, Unit, fatal_errors, log};

#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Compiled {
    /// The PTX, or the IR if that was asked for.
    pub output: Result<String, Refusal>,
    /// From the passes and from LLVM, in the order they arose. Without output, at least one is an error.
    pub diagnostics: Vec<Diagnostic>,
}

/// Why there is no output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The input does not parse, does not verify, or is for another kind of machine.
    InvalidIr,
    /// The passes or the back end reported an error.
    Unsupported,
    /// The work stopped half-way, as it does at a fatal error of LLVM's. The memory that it held is not freed.
    Stopped,
}

/// Compiles a module, given as text or as bitcode. One with no triple is taken for 64-bit NVPTX.
///
/// Several threads may call this at once. The first call takes over the process's handler for LLVM's fatal errors.
///
/// On some IR that it cannot compile, LLVM's back end crashes or hangs, and no handler can catch that. The whole job
/// refuses such IR beforehand; with any other [`Passes`], give unknown IR a process of its own.
pub fn compile(ir: &[u8], settings: &Settings) -> Compiled {
    let (ir, settings) = (ir.to_vec(), settings.clone());
    fatal_errors::catch(move || Compiled { output: take_steps(&ir, &settings), diagnostics: log::take() })
}

fn take_steps(ir: &[u8], settings: &Settings) -> Result<String, Refusal> {
    let context = Context::create();
    log::listen_to(&context);
    let unit = Unit::read(&context, ir, settings.target, settings.level).map_err(logged_as(Refusal::InvalidIr))?;
    match settings.passes {
        Passes::Ours(pass) => unit.run(pass, &settings.options).diagnostics.into_iter().for_each(log::record),
        Passes::Stock => {
            let pipeline = format!("default<O{}>", settings.level as u32);
            unit.run_llvm_passes(&pipeline).map_err(logged_as(Refusal::Unsupported))?
        }
        Passes::None => {}
    }
    refuse_after_errors()?;
    let output = match settings.emit {
        Emit::Ir => unit.ir(),
        Emit::Ptx => unit.generate_ptx(settings.comments).map_err(logged_as(Refusal::Unsupported))?,
    };
    // The back end goes on after an error, and writes PTX that lacks what it could not compile.
    refuse_after_errors().map(|()| output)
}

fn logged_as(refusal: Refusal) -> impl Fn(Box<Diagnostic>) -> Refusal {
    move |error| {
        log::record(*error);
        refusal
    }
}

fn refuse_after_errors() -> Result<(), Refusal> {
    if log::has_errors() { Err(Refusal::Unsupported) } else { Ok(()) }
}
