//! The parsers are reached through their passes, so that what acts on a parse is fuzzed with it.

use nvptx_passes::Pass;
use nvptx_passes::inkwell::context::Context;
use nvptx_passes::inkwell::memory_buffer::MemoryBuffer;

/// Bytes as they are written inside an IR string.
pub fn escaped(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("\\{byte:02X}")).collect()
}

/// Runs passes on a module, which must stay valid. One that LLVM does not accept to begin with is skipped.
pub fn run(passes: &[Pass], ir: &str) {
    let context = Context::create();
    let text = format!("target triple = \"nvptx64-nvidia-cuda\"\n{ir}\0");
    let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "fuzz");
    let Some(module) = context.create_module_from_ir(buffer).ok().filter(|module| module.verify().is_ok()) else {
        return;
    };
    let options = "sm=75;ptx=70".parse().unwrap();
    for &pass in passes {
        nvptx_passes::run(&module, pass, &options);
        module.verify().unwrap();
    }
}
