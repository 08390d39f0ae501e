//! Parses text or bitcode into a module for a machine.

use crate::{Context, Diagnostic, LLVM_VERSION};
use nvptx_passes::Location;
use nvptx_passes::inkwell::memory_buffer::MemoryBuffer;
use nvptx_passes::inkwell::module::Module;
use nvptx_passes::inkwell::targets::TargetMachine;

/// The file that a diagnostic names for a place in the text.
const NAME: &str = "<input>";
/// How bitcode starts, bare and in its wrapper.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

pub fn parse<'context>(
    context: &'context Context,
    ir: &[u8],
    machine: &TargetMachine,
) -> Result<Module<'context>, Box<Diagnostic>> {
    let layout = machine.get_target_data().get_data_layout();
    // The parser takes each alignment that the text leaves out from the layout, so it must know that first.
    let is_bitcode = BITCODE_MAGIC.iter().any(|magic| ir.starts_with(magic));
    let added_line = if is_bitcode { String::new() } else { format!("target datalayout = {:?}\n", layout.as_str()) };
    // The lexer expects a NUL just past the end. The buffer only borrows, since inkwell never frees it on LLVM 22.
    let terminated = [added_line.as_bytes(), ir, b"\0"].concat();
    let buffer = MemoryBuffer::create_from_memory_range(&terminated[..terminated.len() - 1], NAME);
    let module = context.create_module_from_ir(buffer).map_err(|why| syntax_error(&why.to_string_lossy()))?;

    match module.get_triple().as_str().to_string_lossy().as_ref() {
        "" => module.set_triple(&machine.get_triple()),
        triple if triple.split('-').next() == Some("nvptx64") => {}
        triple => {
            let message = format!("the module is for {triple}, not for a 64-bit NVIDIA GPU");
            return Err(Diagnostic::error(message, "compile the source for nvptx64-nvidia-cuda").into());
        }
    }
    module.set_data_layout(&layout);
    Ok(module)
}

/// LLVM writes `NAME:LINE:COLUMN: error: WHY` and then the line itself, or for bitcode `NAME: error: WHY`.
fn syntax_error(text: &str) -> Diagnostic {
    let (place, why) = text.split_once(": error: ").unwrap_or(("", text));
    let message = format!("cannot read the IR: {}", why.lines().next().unwrap_or_default());
    let mut error = Diagnostic::error(message, format!("give text or bitcode that LLVM {LLVM_VERSION} can read"));
    error.location = location(place);
    error
}

fn location(place: &str) -> Option<Location> {
    let (line, column) = place.strip_prefix(NAME)?.strip_prefix(':')?.split_once(':')?;
    let line_without_ours = line.parse::<u32>().ok()?.checked_sub(1)?;
    Some(Location {
        file: NAME.into(),
        directory: String::new(),
        line: line_without_ours,
        column: column.parse().ok()?,
    })
}
