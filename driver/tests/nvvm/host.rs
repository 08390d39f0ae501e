//! The library leaves its host unharmed, whatever it is given.

use crate::library::{Library, OURS, libdevice, our_file};
use crate::{COMPILATION, call_of, module, value};
use std::process::Command;
use std::{fs, thread};

fn assert_works(library: &Library) {
    assert_eq!(value(&library.program().with(call_of("llvm.fabs.f32")).ptx(""), [-2.0; 3]), 2.0);
}

fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

#[test]
fn llvm_is_inside_and_hidden() {
    let read = |flag| String::from_utf8(output_of(Command::new("llvm-readelf").arg(flag).arg(our_file()))).unwrap();
    let (needed, symbols) = (read("--needed-libs"), read("--dyn-symbols"));
    assert!(needed.contains("libc.so") && !needed.contains("LLVM") && !needed.contains("stdc++"), "{needed}");
    let defined = symbols.lines().filter(|line| line.contains(" DEFAULT ") && !line.contains(" UND "));
    let names: Vec<_> = defined.map(|line| line.rsplit(' ').next().unwrap()).collect();
    assert!(
        names.len() > 13 && names.iter().all(|name| name.starts_with("nvvm") || name.starts_with("nvptxc")),
        "{names:?}"
    );
}

#[test]
fn a_lone_copy_works_under_libnvvms_name() {
    let folder = tempfile::Builder::new().prefix("with spaces").tempdir().unwrap();
    let copy = folder.path().join("libnvvm.so.4");
    fs::copy(our_file(), &copy).unwrap();
    assert_works(&Library::open(&copy));
}

#[test]
fn threads_get_the_same_bytes() {
    let compile = || OURS.program().with(call_of("__nv_tgammaf")).with_lazy(libdevice()).ptx("-arch=compute_90");
    let expected = compile();
    assert!((value(&expected, [5.0; 3]) - 24.0).abs() < 1e-5);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..4).for_each(|_| assert_eq!(compile(), expected)));
        }
    });
}

#[test]
fn a_crash_of_llvm_is_an_error() {
    let depth = 1_000_000;
    let program = OURS.program().with(module(&format!("%deep = type {}i8{}", "{".repeat(depth), "}".repeat(depth))));
    assert_eq!(program.compile(""), COMPILATION);
    assert!(program.log().starts_with("error: the compiler crashed on some.ll (signal"), "{}", program.log());
    assert_works(&OURS);
}

#[test]
fn damaged_bitcode_is_refused_or_compiled() {
    let folder = tempfile::tempdir().unwrap();
    let text = folder.path().join("whole.ll");
    fs::write(&text, module(include_str!("../with_debug_information.ll"))).unwrap();
    let whole = output_of(Command::new("llvm-as").arg(text).args(["-o", "-"]));
    let (mut state, mut refused) = (1u64, 0);
    for _ in 0..200 {
        let mut damaged = whole.clone();
        for _ in 0..2 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            damaged[(state >> 33) as usize % whole.len()] ^= 1 << (state >> 61);
        }
        let program = OURS.program().with(damaged);
        if program.compile("") != 0 {
            assert!(program.log().contains("error: ") && program.log().contains("help: "), "{}", program.log());
            refused += 1;
        }
    }
    assert!(refused > 50, "{refused}");
    assert_works(&OURS);
}

#[test]
fn a_program_may_be_mended_and_compiled_again() {
    let program = OURS.program().with(call_of("f"));
    assert_eq!(program.compile("-nvptx-passes=whole-program"), COMPILATION);
    assert!(program.log().starts_with("some.ll:4: error: f is undefined"), "{}", program.log());
    let program = program.with(module("define float @f(float %x) { ret float 7.0 }"));
    assert_eq!(value(&program.ptx("-nvptx-passes=whole-program"), [0.0; 3]), 7.0);
    assert_eq!(program.log(), "");
}
