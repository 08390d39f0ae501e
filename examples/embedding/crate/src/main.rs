//! Lowers the math and the printf calls in a file of IR, checks the result for one card, and prints it.

use nvptx_passes::inkwell::{context::Context, memory_buffer::MemoryBuffer};
use nvptx_passes::{Options, Pass};
use std::{env, error::Error, path::Path, process::ExitCode};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let [_, sm, file] = &env::args().collect::<Vec<_>>()[..] else { return Err("usage: lower SM FILE".into()) };
    let context = Context::create();
    let module = context.create_module_from_ir(MemoryBuffer::create_from_file(Path::new(file))?)?;

    let mut options = Options::default();
    options.sm = Some(sm.parse()?);
    options.whole_program = true;

    for pass in [Pass::LowerPrintf, Pass::RemapLibm, Pass::LinkLibdevice, Pass::VerifySm] {
        let report = nvptx_passes::run(&module, pass, &options);
        for diagnostic in &report.diagnostics {
            eprintln!("{}: {diagnostic}", pass.name());
        }
        if report.has_errors() {
            return Ok(ExitCode::FAILURE);
        }
    }
    print!("{}", module.print_to_string().to_string_lossy());
    Ok(ExitCode::SUCCESS)
}
