//! Inline assembly.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let call = format!("call i32 asm \"{}\", \"=r,r\"(i32 1)", fuzz::escaped(text));
    fuzz::run(&[nvptx_compiler::Pass::VerifySm], &format!("define void @f() {{\n{call}\nret void\n}}"));
});
