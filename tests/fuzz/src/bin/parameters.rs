//! Pass parameters. A target that is accepted must read back as itself.
#![no_main]

use nvptx_compiler::Options;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(Options { sm: Some(sm), .. }) = text.parse() {
        assert_eq!(sm.to_string().parse(), Ok(sm));
    }
});
