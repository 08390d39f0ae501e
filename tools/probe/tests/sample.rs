//! Measures a seeded sample afresh, with llc itself, and holds the verifier to the result.

use std::process::Command;
use testkit::tools;

#[test]
fn the_verifier_agrees_with_llc_and_ptxas() {
    let mut probe = Command::new(env!("CARGO_BIN_EXE_probe"));
    probe.args(["check", "--llc", "--sample", "30", "--seed", "1", "--targets", "100a/88,90/78,75/64,60/50"]);
    probe.arg("--llvm-config").arg(tools::tool("llvm-config").get_program());
    probe.arg("--ptxas").arg(tools::tool("ptxas").get_program()).arg("--plugin").arg(tools::plugin());
    let output = tools::capture(&mut probe, "").unwrap();
    assert_eq!(output.code, Some(0), "{}{}", output.stdout, output.stderr);
    assert_eq!(output.stdout.matches(" 0 false accepts, 0 false refusals").count(), 3, "{}", output.stdout);
    assert!(!output.stdout.contains(" 0 failing cells"), "the sample tests no refusal:\n{}", output.stdout);
}
