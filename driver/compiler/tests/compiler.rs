//! What the compiler's PTX computes, and what the compiler refuses.

use gpu_runner::args;
use nvptx_compiler::{
    Compiled, Context, Emit, OptimizationLevel, Pass, Passes, Ptx, Refusal, Settings, Severity, Target, compile,
};
use nvptx_passes::inkwell::memory_buffer::MemoryBuffer;

/// Stock LLVM compiles this to calls that nothing defines.
const WAVE: &str = r#"
    @format = constant [6 x i8] c"%.3f\0A\00"
    declare double @sin(double)
    declare i32 @printf(ptr, ...)
    define ptx_kernel void @k(ptr %x) {
      %angle = load double, ptr %x
      %sine = call double @sin(double %angle)
      store double %sine, ptr %x
      call i32 (ptr, ...) @printf(ptr @format, double %sine)
      ret void
    }"#;

const TIMES_THREE: &str = "
    define ptx_kernel void @k(ptr %x) {
      %old = load i64, ptr %x
      %twice = add i64 %old, %old
      %new = add i64 %twice, %old
      store i64 %new, ptr %x
      ret void
    }";

/// It needs sm_80.
const REDUCE: &str = "
    declare i32 @llvm.nvvm.redux.sync.add(i32, i32)
    define ptx_kernel void @k(ptr %x, i32 %n) {
      %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %n, i32 -1)
      store i32 %sum, ptr %x
      ret void
    }";

fn sm_75(passes: Passes) -> Settings {
    Settings { passes, ..Settings::new(Target { sm: "75".parse().unwrap(), ptx: Ptx(70) }) }
}

fn whole_job() -> Settings {
    sm_75(Passes::Ours(Pass::All))
}

#[track_caller]
fn accepted(ir: impl AsRef<[u8]>, settings: &Settings) -> String {
    let Compiled { output, diagnostics, .. } = compile(ir.as_ref(), settings);
    assert_eq!(diagnostics, []);
    output.unwrap()
}

/// The errors, as a user reads them.
#[track_caller]
fn refused(ir: impl AsRef<[u8]>, settings: &Settings, refusal: Refusal) -> String {
    let Compiled { output, diagnostics, .. } = compile(ir.as_ref(), settings);
    assert_eq!(output, Err(refusal), "{diagnostics:?}");
    diagnostics.iter().filter(|it| it.severity == Severity::Error).map(ToString::to_string).collect()
}

fn run(ptx: &str, args: &mut [gpu_runner::Arg]) -> String {
    ptx_interpreter::Module::load(&[ptx]).unwrap().run("k", 1.into(), args, Default::default()).unwrap().unwrap()
}

#[track_caller]
fn assert_computes_the_wave(ptx: &str) {
    let mut x = [0.5f64];
    assert_eq!(run(ptx, args![&mut x]), "0.479\n");
    assert!((x[0] - 0.5f64.sin()).abs() < 2e-16, "{x:?}");
}

fn bitcode(text: &str) -> Vec<u8> {
    let context = Context::create();
    let module = context.create_module_from_ir(MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "text"));
    module.unwrap().write_bitcode_to_memory().as_slice().to_vec()
}

#[test]
fn math_and_printf_run_at_every_level() {
    use OptimizationLevel::{Aggressive, Default, Less, None};
    for level in [None, Less, Default, Aggressive] {
        let ptx = accepted(WAVE, &Settings { level, ..whole_job() });
        assert!(ptx.contains(".version 7.0\n.target sm_75\n"), "{ptx}");
        assert_computes_the_wave(&ptx);
    }
}

#[test]
fn bitcode_is_read_like_text() {
    assert_computes_the_wave(&accepted(bitcode(WAVE), &whole_job()));
}

#[test]
fn emitted_ir_needs_only_the_back_end() {
    let ir = accepted(WAVE, &Settings { emit: Emit::Ir, ..whole_job() });
    assert_computes_the_wave(&accepted(ir, &sm_75(Passes::None)));
}

#[test]
fn the_settings_choose_what_is_lowered() {
    let leaves = |settings: &Settings| {
        let ir = accepted(WAVE, &Settings { emit: Emit::Ir, ..settings.clone() });
        ["@sin(", "@__nv_sin(", "@printf("].map(|callee| ir.contains(callee))
    };
    assert_eq!(leaves(&sm_75(Passes::Stock)), [true, false, true]);
    assert_eq!(leaves(&sm_75(Passes::Ours(Pass::RemapLibm))), [false, true, true]);
    let options = "no-link-libdevice;no-simplify-math".parse().unwrap();
    assert_eq!(leaves(&Settings { options, ..whole_job() }), [false, true, false]);
}

#[test]
fn the_level_decides_whether_ir_is_optimised() {
    for passes in [Passes::Ours(Pass::All), Passes::Stock] {
        for (level, is_optimised) in [(OptimizationLevel::None, false), (OptimizationLevel::Default, true)] {
            let settings = Settings { level, ..sm_75(passes) };
            let ir = accepted(TIMES_THREE, &Settings { emit: Emit::Ir, ..settings.clone() });
            assert_eq!(ir.contains("mul i64"), is_optimised, "{ir}");
            let mut x = [1i64 << 40];
            run(&accepted(TIMES_THREE, &settings), args![&mut x]);
            assert_eq!(x, [3 << 40]);
        }
    }
}

#[test]
fn text_without_a_layout_gets_the_gpus_alignments() {
    let ir = accepted(TIMES_THREE, &Settings { emit: Emit::Ir, ..sm_75(Passes::None) });
    assert!(ir.contains("load i64, ptr %x, align 8"), "{ir}");
}

#[test]
fn comments_are_written_only_on_request() {
    for comments in [false, true] {
        assert_eq!(accepted(TIMES_THREE, &Settings { comments, ..whole_job() }).contains("// @k"), comments);
    }
}

#[test]
fn a_warning_comes_with_the_ptx() {
    let Compiled { output, diagnostics, .. } = compile(TIMES_THREE.replace("@k", "@outer.k").as_bytes(), &whole_job());
    assert!(output.unwrap().contains(".entry outer_$_k"));
    assert!(matches!(&diagnostics[..], [only] if only.severity == Severity::Warning), "{diagnostics:?}");
}

#[test]
fn a_syntax_error_has_its_place() {
    let errors = refused("define void @f() {\n  nonsense\n}", &whole_job(), Refusal::InvalidIr);
    assert!(errors.starts_with("<input>:2:3: error: cannot read the IR: expected instruction opcode\n"), "{errors}");
}

#[test]
fn bytes_that_are_no_module_are_refused() {
    let whole = bitcode(WAVE);
    for bytes in [&b"\xff\xfe\0binary"[..], b"BC\xC0\xDE", &whole[..whole.len() / 8 * 4]] {
        assert!(refused(bytes, &whole_job(), Refusal::InvalidIr).contains("cannot read the IR"));
    }
}

#[test]
fn a_module_that_does_not_verify_is_refused() {
    let circular = "define i32 @f() {\n%x = add i32 %x, 1\nret i32 %x\n}\n";
    assert!(refused(circular, &whole_job(), Refusal::InvalidIr).contains("may reference their own value"));
    // With debug information the parser would run the verifier itself, and a fault would be fatal.
    let flags = "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}";
    let errors = refused(format!("{circular}{flags}"), &whole_job(), Refusal::InvalidIr);
    assert!(errors.starts_with("<input>:2: error: the module is not valid IR"), "{errors}");
}

#[test]
fn a_module_for_another_machine_is_refused() {
    for triple in ["x86_64-unknown-linux-gnu", "nvptx-nvidia-cuda"] {
        let errors = refused(format!("target triple = \"{triple}\"{TIMES_THREE}"), &whole_job(), Refusal::InvalidIr);
        assert!(errors.contains(triple), "{errors}");
    }
}

#[test]
fn the_passes_refuse_what_the_target_lacks() {
    let matrix_fence =
        "define ptx_kernel void @k() {\ncall void asm sideeffect \"wgmma.fence.sync.aligned;\", \"\"()\nret void\n}";
    let errors = refused(matrix_fence, &whole_job(), Refusal::Unsupported);
    assert!(errors.contains("needs sm_90a") && errors.contains("sm_75"), "{errors}");
}

#[test]
fn a_ptx_version_older_than_the_card_is_refused() {
    let settings = Settings::new(Target { sm: "90".parse().unwrap(), ptx: Ptx(70) });
    let Compiled { output, diagnostics, .. } = compile(TIMES_THREE.as_bytes(), &settings);
    assert!(output.is_err() && diagnostics[0].message.contains("7.8"), "{output:?} with {diagnostics:?}");
}

#[test]
fn an_error_of_the_back_end_is_a_diagnostic() {
    let bad_constraint = "define void @f() {\ncall void asm sideeffect \"\", \"{nowhere}\"(i32 1)\nret void\n}";
    let errors = refused(bad_constraint, &sm_75(Passes::None), Refusal::Unsupported);
    assert!(errors.contains("{nowhere}"), "{errors}");
}

#[test]
fn a_fatal_error_ends_only_its_own_compilation() {
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let errors = refused(REDUCE, &sm_75(Passes::None), Refusal::Stopped);
                assert!(errors.contains("Cannot select"), "{errors}");
                assert_computes_the_wave(&accepted(WAVE, &whole_job()));
            });
        }
    });
}
