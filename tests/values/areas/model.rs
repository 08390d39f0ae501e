//! The host's interpreter of PTX. These use stock LLVM, and pass on both back ends only if the two agree.
//!
//! What only the interpreter promises is tested in `tests/ptx-interpreter/tests`.

mod control;
mod instructions;
mod memory;

use nvptx_compiler::{Passes, Settings};
use testkit::{Arg, Backend, DEFAULT_TARGET, Grid, Program, Source, args, tools, ulp_distance, value_test};

/// C with libdevice linked by clang itself.
fn with_libdevice(text: &str) -> Source {
    let libdevice = std::env::var("NVPTX_PASSES_LIBDEVICE").expect("scripts/env.sh names libdevice");
    Source::c(text).without_plugin().flags(["-Xclang", "-mlink-builtin-bitcode", "-Xclang", &libdevice])
}

/// Checks libdevice's functions against the host's, on values from tiny to huge.
macro_rules! check_libdevice {
    ($on:ident, $float:ty, $c_type:literal, $suffix:literal, $($name:ident $bound:literal),*) => {
        let kernel = |name: &str| format!(
            "{0} __nv_{name}{1}({0}); KERNEL void test_{name}({0} *x) {{ x[THREAD] = __nv_{name}{1}(x[THREAD]); }}\n",
            $c_type, $suffix,
        );
        let program = with_libdevice(&[$(kernel(stringify!($name))),*].concat()).build($on);
        let inputs: Vec<$float> = (-256..256).map(|i| <$float>::powi(-1.37, i)).collect();
        $(
            let mut results = inputs.clone();
            program.run(concat!("test_", stringify!($name)), results.len(), args![&mut results]);
            for (&x, &result) in inputs.iter().zip(&results) {
                let expected = f64::from(x).$name() as $float;
                assert!(ulp_distance(result, expected) <= $bound, "{}({x:e}) is {result:e}", stringify!($name));
            }
        )*
    };
}

value_test! {
    fn libdevice_meets_its_bounds(on) {
        check_libdevice!(on, f64, "double", "", sin 2, tan 2, exp 1, log2 1, cbrt 2, atan 2, tanh 2);
        check_libdevice!(on, f32, "float", "f", sin 2, tan 4, exp 2, log2 1, cbrt 1, atan 2, tanh 2);
    }

    fn instructions_round_as_named(on) {
        let source = "KERNEL void round_all(double *out, double one, double tiny, long odd, double nan) {
            *out++ = __nvvm_add_rp_d(one, tiny);
            *out++ = __nvvm_add_rz_d(one, -tiny);
            *out++ = __nvvm_fma_rm_f(one, one, -tiny);
            *out++ = __nvvm_ll2f_rp(odd);
            *out++ = __nvvm_d2i_rm(-tiny);
            *out++ = __nvvm_d2i_rn(1 / tiny);
            *out++ = __nvvm_d2i_rn(nan);
            *out++ = __nvvm_f2i_rn(nan);
            *out++ = __nvvm_mul_rn_ftz_f(tiny, 1e-10f);
        }";
        let program = Source::c(source).without_plugin().build(on);
        let mut out = [0.5f64; 9];
        program.run("round_all", 1, args![&mut out, 1.0f64, 1e-30f64, (1i64 << 24) + 1, f64::NAN]);
        assert_eq!(out[..4], [1f64.next_up(), 1f64.next_down(), 1f32.next_down().into(), 16777218.0]);
        assert_eq!(out[4..], [-1, i32::MAX, i32::MIN, 0, 0].map(f64::from));
    }

    fn the_front_ends_contraction_reaches_ptxas(on) {
        // LLVM cannot see into the product, so only ptxas can fuse it, and only with a sum that names no rounding.
        let source = r#"KERNEL void residue(float *x) {
            float square;
            asm("mul.f32 %0, %1, %1;" : "=f"(square) : "f"(x[0]));
            x[0] = square - x[1];
        }"#;
        for (flag, expected) in [("-ffp-contract=fast", 2f32.powi(-26)), ("-ffp-contract=off", 0.0)] {
            let mut x = [1.0 + 2f32.powi(-13), 1.0 + 2f32.powi(-12)];
            Source::cuda(source).without_plugin().flag(flag).build(on).run("residue", 1, args![&mut x]);
            assert_eq!(x[0], expected, "{flag}");
        }
    }

    fn floats_flush_where_the_front_end_asks(on) {
        let source = "KERNEL void k(float *x, double *y) { x[2] = x[0] * x[1], x[3] = x[0] > 0, *y *= 0.5; }";
        for (flag, expected) in [("-fno-gpu-flush-denormals-to-zero", [1e-40 * 1e10, 1.0]), ("-fgpu-flush-denormals-to-zero", [0.0; 2])] {
            let (mut x, mut y) = ([1e-40f32, 1e10, 9.0, 9.0], [1e-310f64]);
            Source::cuda(source).without_plugin().flag(flag).build(on).run("k", 1, args![&mut x, &mut y]);
            assert_eq!((&x[2..], y), (&expected[..], [1e-310 * 0.5]), "{flag}");
        }
    }

    fn the_worst_approximations_keep_their_bounds(on) {
        let source = "KERNEL void k(float *x) { x[THREAD] = __nvvm_ex2_approx_f(x[THREAD]); }";
        let mut program = Source::c(source).without_plugin().build(on);
        let inputs: Vec<_> = (0..64u8).map(|step| f32::from(step) / 7.0).collect();
        for seed in 0..2 {
            program = program.with_worst_approximations(seed);
            let mut results = inputs.clone();
            program.run("k", results.len(), args![&mut results]);
            let error = |(&x, result)| ulp_distance(result, f64::from(x).exp2() as f32);
            let worst = inputs.iter().zip(results).map(error).max().unwrap();
            assert!(worst == 2 || (worst < 2 && on == Backend::Gpu), "{worst}");
        }
    }

    fn the_approximate_reciprocal_fills_only_the_high_word(on) {
        let source = "KERNEL void rcp(double *x) { *x = __nvvm_rcp_approx_ftz_d(*x); }";
        let mut x = [3.0f64];
        Source::c(source).without_plugin().build(on).run("rcp", 1, args![&mut x]);
        assert_eq!(x[0].to_bits() as u32, 0);
        assert!((x[0] * 3.0 - 1.0).abs() < 2e-6);
    }

    fn threads_meet_at_barriers(on) {
        let source = "KERNEL void reverse(int *x) {
            __shared__ int tile[64];
            tile[threadIdx.x] = x[THREAD];
            __syncthreads();
            x[THREAD] = tile[63 - threadIdx.x];
        }";
        let mut x: Vec<i32> = (0..128).collect();
        Source::cuda(source).sm(52).without_plugin().build(on).run("reverse", Grid::new(2, 64), args![&mut x]);
        assert_eq!(x, (0..64).rev().chain((64..128).rev()).collect::<Vec<_>>());
    }

    fn structs_are_passed_by_value(on) {
        let source = "struct Line { double slope, offset; };
            KERNEL void at(char x, struct Line line, double *y) { *y = line.slope * x + line.offset; }";
        let (line, mut y) = (Arg::Scalar([2f64.to_le_bytes(), 0.5f64.to_le_bytes()].concat()), [0.0f64]);
        Source::c(source).without_plugin().build(on).run("at", 1, args![3i8, line, &mut y]);
        assert_eq!(y, [6.5]);
    }

    fn every_language_runs(on) needs(since_llvm19, "needs LLVM 19: the installed libc++") {
        let body = "x[THREAD] = (float)(__bf16)(x[THREAD] * scale);";
        let sources = [
            Source::c(format!("#include <math.h>\nKERNEL void k(float *x, char scale) {{ {body} }}")),
            Source::cpp(format!("#include <cmath>\nKERNEL void k(float *x, char scale) {{ {body} }}")),
            Source::cpp(format!("#include <cmath>\nKERNEL void k(float *x, char scale) {{ {body} }}"))
                .flag("-stdlib=libc++"),
            Source::opencl("KERNEL void k(global float *x, char scale) { x[THREAD] *= scale; }"),
            Source::ir(
                "define ptx_kernel void @k(ptr %x, i8 %scale) {
                   %scaled = sitofp i8 %scale to float
                   store float %scaled, ptr %x
                   ret void
                 }",
            ),
        ];
        for source in sources {
            let mut x = [1.0f32];
            // clang 21 has an OpenCL kernel call a second kernel, which only the plugin makes work.
            let source = if testkit::LLVM_VERSION == 21 { source } else { source.without_plugin() };
            source.build(on).run("k", 1, args![&mut x, 3i8]);
            assert_eq!(x, [3.0]);
        }
    }

    fn a_fault_ends_only_its_own_launch(on) {
        let source = r#"int printf(const char *, ...);
            KERNEL void k(int fail) {
                if (fail) __builtin_trap();
                printf("%d %s %.1f%%", fail, "and", 2.5);
            }"#;
        let program = Source::c(source).without_plugin().build(on);
        assert!(program.try_run("k", 1, args![1i32]).is_err());
        assert_eq!(program.run("k", 1, args![0i32]), "0 and 2.5%");
    }
}

#[test]
fn the_interpreter_knows_all_of_libdevice() {
    for toolkit in [".tools/cuda12/nvidia/cuda_nvcc", ".tools/cuda13/nvidia/cu13"] {
        let libdevice = tools::root().join(toolkit).join("nvvm/libdevice/libdevice.10.bc");
        let settings = Settings { passes: Passes::None, ..Settings::new(DEFAULT_TARGET) };
        let (ptx, _) = tools::compile_ir(&std::fs::read(libdevice).unwrap(), &settings).unwrap();
        assert!(ptx.contains("__nv_tgamma"));
        // Older LLVM lacks this intrinsic, and leaves a call to it.
        Program::from_ptx(&[&ptx, ".visible .func llvm.nvvm.tanh.approx.f32() { trap; }"], Backend::Host);
    }
}

/// IR goes through the LLVM that is linked in, and other languages through the one on PATH.
#[test]
fn both_llvms_are_one_version() {
    let on_path = tools::run(tools::tool("llvm-config").arg("--version"), "").unwrap().stdout;
    assert!(on_path.starts_with(&format!("{}.", testkit::LLVM_VERSION)), "give cargo the feature for LLVM {on_path}");
}
