//! The parsers are reached through their passes, so that what acts on a parse is fuzzed with it.

use nvptx_compiler::{Context, OptimizationLevel, Options, Pass, Ptx, Target, Unit};

/// Bytes as they are written inside an IR string.
pub fn escaped(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("\\{byte:02X}")).collect()
}

/// Runs passes on a module, which must stay valid. One that LLVM does not accept to begin with is skipped.
pub fn run(passes: &[Pass], ir: &str) {
    let context = Context::create();
    let target = Target { sm: "75".parse().unwrap(), ptx: Ptx(70) };
    let Ok(unit) = Unit::read(&context, ir.as_bytes(), target, OptimizationLevel::Default) else { return };
    for &pass in passes {
        unit.run(pass, &Options::default());
        unit.verify().unwrap();
    }
}
