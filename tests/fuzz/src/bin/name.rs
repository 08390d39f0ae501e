//! The names of functions, mangled or not. The first byte chooses the type.
#![no_main]

use nvptx_compiler::Pass::{Legalize, LowerBuiltins, RemapLibm, VerifySm};

/// Results and parameters.
const TYPES: [(&str, &[&str]); 4] = [
    ("i32", &["i32", "i32", "i32"]),
    ("float", &["float"]),
    ("i32", &["ptr", "i32"]),
    ("<2 x double>", &["<2 x double>", "<2 x double>"]),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, name)) = data.split_first() else { return };
    let ((result, parameters), name) = (TYPES[usize::from(choice % 4)], fuzz::escaped(name));
    let values: Vec<_> = parameters.iter().enumerate().map(|(index, ty)| format!("{ty} %a{index}")).collect();
    let head = format!("{result} @\"{name}\"({})", values.join(", "));
    let ir = format!("declare {head}\ndefine void @caller({}) {{\ncall {head}\nret void\n}}", values.join(", "));
    fuzz::run(&[LowerBuiltins, RemapLibm, Legalize, VerifySm], &ir);
});
