//! printf and its family print what the C library prints.

mod device;
mod family;
mod front_ends;
mod random;

use testkit::tools;

/// What C statements print when they are compiled for the host. `zero` is an `int` that holds 0.
fn printed_by_libc(statements: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("reference");
    let source = format!("#include <stdio.h>\nint main() {{ int zero = 0; {statements} return 0; }}");
    let mut clang = tools::tool("clang");
    tools::run(clang.args(["-x", "c", "-", "-w", "-fno-builtin", "-o"]).arg(&program), &source).unwrap();
    tools::run(&mut std::process::Command::new(program), "").unwrap().stdout
}

/// Compares line by line, so that a failure names the line.
#[track_caller]
fn assert_same_text(printed: &str, expected: &str, context: &str) {
    for (index, (line, wanted)) in printed.lines().zip(expected.lines()).enumerate() {
        assert_eq!(line, wanted, "line {index} of {context}");
    }
    assert_eq!(printed, expected, "{context}");
}
