//! Fortran that calls its runtime, against the same code on the host.

use std::fs;
use testkit::tools::{self, tool};
use testkit::{Backend, Program, args, ulp_distance};

const KERNELS: &str = "void probe(double *, int), stops(double *, int);
    __attribute__((nvptx_kernel)) void run_probe(double *out, int n) { probe(out, n); }
    __attribute__((nvptx_kernel)) void run_stops(double *out, int n) { stops(out, n); }";
const MAIN: &str = r#"int printf(const char *, ...);
    void probe(void *, int);
    long out[1002];
    int main() { probe(out, 6); for (int i = 0; i < 1002; i++) printf("%lu\n", out[i]); }"#;

/// What the commands print, given the Fortran source and one in C.
fn shell(c: &str, commands: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("probes.f90"), include_str!("fortran_runtime.f90")).unwrap();
    fs::write(folder.path().join("caller.c"), c).unwrap();
    let mut shell = tool("bash");
    tools::run(shell.current_dir(&folder).env("PLUGIN", tools::plugin()).arg("-euc").arg(commands), "").unwrap().stdout
}

fn for_device(level: &str) -> Program {
    let commands = format!(
        r#"flang --target=nvptx64-nvidia-cuda -march=sm_90 {level} -fpass-plugin="$PLUGIN" -c -emit-llvm probes.f90
        clang --target=nvptx64-nvidia-cuda -march=sm_90 --cuda-feature=+ptx80 -O2 -c -emit-llvm caller.c
        llvm-link probes.bc caller.bc -o whole.bc
        llc -load-pass-plugin="$PLUGIN" -nvptx-passes=whole-program -mcpu=sm_90 -mattr=+ptx80 {level} whole.bc
        ptxas -arch=sm_90 -O0 whole.s -o whole.cubin
        cat whole.s"#
    );
    Program::from_ptx(&[shell(KERNELS, &commands)], Backend::Host)
}

fn check(level: &str) {
    let printed = shell(MAIN, "clang -c caller.c && flang probes.f90 caller.o -o probe && ./probe");
    let expected: Vec<_> = printed.lines().map(|line| f64::from_bits(line.parse().unwrap())).collect();
    let (program, mut out) = (for_device(level), vec![0.0f64; expected.len()]);
    program.run("run_probe", 1, args![&mut out, 6i32]);
    let [exact, all] = [0, 1].map(|at| expected[at] as usize + 2);
    assert!(exact > 190 && all > exact);
    for (at, (&got, &right)) in out.iter().zip(&expected).enumerate() {
        let is_close = got.to_bits() == right.to_bits() || (at >= exact && ulp_distance(got, right) <= 4);
        assert!(is_close, "result {at} is {got:e}, not {right:e}");
    }

    for (case, printed) in [(0i32, ""), (1, "Fortran STOP: enough\n"), (2, "")] {
        let mut out = [0.0f64; 4];
        assert_eq!(program.run("run_stops", 1, args![&mut out, case]), printed);
        assert_eq!(out[0], 1.0);
    }
    for (case, said) in [
        (3i32, "Fortran STOP: code 3\n"),
        (4, "Fortran ERROR STOP: wrong\n"),
        (5, ""),
        (6, "no allocatable component"),
        (7, "as many elements"),
        (8, "defined assignment"),
    ] {
        let fault = program.try_run("run_stops", 1, args![&mut [0.0f64; 4], case]).unwrap_err();
        assert!(fault.printed.contains(said), "{fault:?}");
    }
}

#[test]
fn unoptimised() {
    check("-O0");
}

#[test]
fn optimised() {
    check("-O2");
}
