//! The same calls to our library and to NVIDIA's.

use crate::library::{Handle, Library, NVIDIAS, OURS, libdevice, toolkit};
use crate::{call_of, kernel, module, value};
use std::collections::BTreeSet;
use std::ffi::{CStr, c_char, c_int};
use std::fmt::Debug;
use std::ptr::{null, null_mut};

#[track_caller]
fn agreed<T: PartialEq + Debug>(case: &str, calls: impl Fn(&Library) -> T) -> T {
    let ours = calls(&OURS);
    assert_eq!(ours, calls(&NVIDIAS), "{case}");
    ours
}

#[test]
fn every_function_of_the_header_is_there() {
    let header = std::fs::read_to_string(toolkit().join("include/nvvm.h")).unwrap();
    let declarations =
        header.lines().filter(|line| line.starts_with("nvvmResult nvvm") || line.starts_with("const char"));
    let names: Vec<_> =
        declarations.map(|line| line.split('(').next().unwrap().rsplit([' ', '*']).next().unwrap()).collect();
    assert_eq!(names.len(), 13);
    names.into_iter().for_each(|name| _ = OURS.function::<extern "C" fn()>(name));
}

#[test]
fn versions_and_names_of_results() {
    type Number = *mut c_int;
    agreed("versions", |library| {
        let mut numbers = [-1; 6];
        let [a, b, c, d, e, f] = numbers.each_mut();
        let version = library.function::<extern "C" fn(Number, Number) -> c_int>("nvvmVersion");
        let ir_version = library.function::<extern "C" fn(Number, Number, Number, Number) -> c_int>("nvvmIRVersion");
        ([version(a, b), ir_version(c, d, e, f), version(null_mut(), null_mut())], numbers)
    });
    for code in (-1..10).chain([99]) {
        agreed("names", |library| {
            let name = library.function::<extern "C" fn(c_int) -> *const c_char>("nvvmGetErrorString")(code);
            unsafe { CStr::from_ptr(name) }.to_owned()
        });
    }
}

#[test]
fn null_pointers() {
    agreed("null", |library| {
        let [create, destroy] = ["nvvmCreateProgram", "nvvmDestroyProgram"]
            .map(|name| library.function::<extern "C" fn(*mut Handle) -> c_int>(name));
        let add = library
            .function::<extern "C" fn(Handle, *const u8, usize, *const c_char) -> c_int>("nvvmAddModuleToProgram");
        let compile =
            library.function::<extern "C" fn(Handle, c_int, *const *const c_char) -> c_int>("nvvmCompileProgram");
        let size = library.function::<extern "C" fn(Handle, *mut usize) -> c_int>("nvvmGetProgramLogSize");
        let program = library.program();
        let codes = [
            create(null_mut()),
            destroy(null_mut()),
            destroy(&mut null_mut()),
            add(null_mut(), b"x".as_ptr(), 1, null()),
            add(program.handle, null(), 1, null()),
            compile(null_mut(), 0, null()),
            compile(program.handle, 0, null()),
            size(null_mut(), &mut 0),
        ];
        (codes, program.result())
    });
}

#[test]
fn faults_in_modules() {
    let good = module("define void @f() { ret void }");
    let cases = [
        ("good", vec![good.clone()], 0),
        ("a NUL at the end", vec![format!("{good}\0")], 0),
        ("an undefined function", vec![call_of("elsewhere")], 0),
        ("no module", vec![], 8),
        ("a syntax error", vec![module("define nonsense")], 9),
        ("two definitions", vec![good.clone(), good.clone()], 9),
        ("an old version", vec![good.replace("i32 2, i32 0", "i32 1, i32 6")], 3),
        ("a new version", vec![good.replace("i32 2, i32 0", "i32 2, i32 1")], 3),
        ("new debug information", vec![good.replace("i32 3, i32 2", "i32 4, i32 0")], 3),
    ];
    for (case, modules, expected) in cases {
        let (_, code, _) = agreed(case, |library| {
            let program = modules.iter().fold(library.program(), |program, ir| program.with(ir));
            (program.verify(""), program.compile(""), program.result().is_empty())
        });
        assert_eq!(code, expected, "{case}");
    }
    assert_eq!(agreed("only a lazy module", |library| library.program().with_lazy(&good).compile("")), 8);
    for invalid in
        [module("define i32 @f() {\n%x = add i32 %x, 1\nret i32 %x\n}"), good.replace("nvptx64-nvidia-cuda", "x86_64")]
    {
        assert_eq!(agreed(&invalid, |library| library.program().with(&invalid).verify("")), 6);
    }
}

#[test]
fn options_and_targets() {
    let accepted = ["", "-opt=0", "-opt=2", "-g -opt=0", "-generate-line-info", "-jump-table-density=50", "-maxreg=32"];
    let architectures = ["75", "80", "89", "90a", "100f", "103", "110", "121a"].map(|sm| format!("-arch=compute_{sm}"));
    let refused = ["-x", "-opt=4", "-ftz=2", "-ftz", "--ftz=1", "-ftz=1 -ftz=1", "-arch=compute_91", "-numba-debug"];
    for options in accepted.into_iter().chain(architectures.iter().map(String::as_str)).chain(refused) {
        let (code, ..) = agreed(options, |library| {
            let program = library.program().with(module("define void @f() { ret void }"));
            let code = program.compile(options);
            (
                code,
                program.result().lines().find(|line| line.starts_with(".target")).map(str::to_owned),
                program.log().is_empty(),
            )
        });
        assert_eq!(code, if refused.contains(&options) { 7 } else { 0 }, "{options}");
    }
}

#[test]
fn lto_is_refused_with_a_way_out() {
    let program = OURS.program().with(module(""));
    assert_eq!(program.compile("-gen-lto"), 7);
    assert!(program.log().contains("-gen-lto is not supported") && program.log().contains("help: leave it out"));
}

#[test]
fn float_options_choose_the_same_instructions() {
    let kernels = [
        kernel("", "%r = fdiv float %x, %y"),
        kernel("", "%r = fdiv fast float %x, %y"),
        kernel("", "%r = fdiv float 1.0, %x"),
        kernel("", "%m = fmul float %x, %y\n%r = fadd float %m, %z"),
        call_of("__nv_sqrtf"),
        call_of("llvm.nvvm.sqrt.f"),
    ];
    for ir in &kernels {
        for options in ["", "-ftz=1", "-fma=0", "-prec-div=0", "-prec-sqrt=0", "-ftz=1 -prec-div=0 -prec-sqrt=0"] {
            let arithmetic = agreed(&format!("{options} {ir}"), |library| {
                let ptx = library.program().with(ir).with_lazy(libdevice()).ptx(options);
                let is_arithmetic = |word: &&str| {
                    ["div.", "rcp.", "sqrt.", "fma.", "mul.", "add."].iter().any(|it| word.starts_with(it))
                        && word.ends_with(".f32")
                };
                ptx.split_whitespace().filter(is_arithmetic).map(str::to_owned).collect::<BTreeSet<_>>()
            });
            assert!(!arithmetic.is_empty());
        }
    }
}

#[test]
fn float_options_give_the_same_values() {
    let (sum, quotient) =
        (kernel("", "%m = fmul float %x, %y\n%r = fadd float %m, %z"), kernel("", "%r = fdiv float %x, %y"));
    let (near_one, tiny) = (1.0 + f32::EPSILON, f32::MIN_POSITIVE);
    let cancelling = [near_one, near_one, -(near_one * near_one)];
    let cases = [
        (&sum, "", cancelling, f32::EPSILON * f32::EPSILON),
        (&sum, "-fma=0", cancelling, 0.0),
        (&sum, "", [tiny, 0.5, 0.0], tiny / 2.0),
        (&sum, "-ftz=1", [tiny, 0.5, 0.0], 0.0),
        (&quotient, "", [1.0, 3.0, 0.0], 1.0 / 3.0),
        (&quotient, "-prec-div=0", [2f32.powi(127), 2f32.powi(127), 0.0], 1.0),
        (&call_of("__nv_floorf"), "", [-tiny / 2.0; 3], -1.0),
        (&call_of("__nv_floorf"), "-ftz=1", [-tiny / 2.0; 3], -0.0),
        (&call_of("__nv_floorf"), "-ftz=1 -opt=0", [-tiny / 2.0; 3], -0.0),
    ];
    for (ir, options, operands, expected) in cases {
        let bits = agreed(options, |library| {
            value(&library.program().with(ir).with_lazy(libdevice()).ptx(options), operands).to_bits()
        });
        assert_eq!(f32::from_bits(bits), expected, "{options} {ir}");
    }
}

#[test]
fn the_modules_debug_information_decides() {
    for kind in ["FullDebug", "DebugDirectivesOnly", "NoDebug"] {
        let ir = module(&include_str!("../with_debug_information.ll").replace("FullDebug", kind));
        for options in ["", "-g -opt=0", "-generate-line-info"] {
            let found = agreed(kind, |library| {
                let ptx = library.program().with(&ir).ptx(options);
                [".loc", ", debug", ".debug_info"].map(|text| ptx.contains(text))
            });
            assert_eq!(found, [kind != "NoDebug", kind == "FullDebug", kind == "FullDebug"]);
        }
    }
}
