//! A caller's flags and ranges do not reach into the steps of a math function.

use testkit::{Backend, Source, args, ulp_distance, ulp_error, value_test};

/// What an expression of the doubles `x` and `y` gives for each pair.
fn evaluate(on: Backend, source: impl Fn(String) -> Source, expression: &str, pairs: &[[f64; 2]]) -> Vec<f64> {
    let text = format!(
        "#include <math.h>
        KERNEL void k(double *out, const double *in) {{
            double x = in[2 * THREAD], y = in[2 * THREAD + 1];
            out[THREAD] = {expression};
        }}"
    );
    let mut results = vec![0.0; pairs.len()];
    source(text).build(on).run("k", pairs.len(), args![&mut results, pairs.as_flattened()]);
    results
}

value_test! {
    fn a_constant_does_not_merge_with_a_scale(on) {
        let fast = |text| Source::cuda(text).flag("-ffast-math");
        type Reference = fn(f64) -> f64;
        let cases: [(&str, Reference); 4] = [
            ("exp(fmin(x, 0.0)) * 1e-305", |x| x.min(0.0).exp() * 1e-305),
            ("exp(x) * 1e300", |x| x.exp() * 1e300),
            ("pow(10.0, x) * 1e-300", |x| 10f64.powf(x) * 1e-300),
            ("log(x + 4) * 1e305", |x| (x + 4.0).ln() * 1e305),
        ];
        for (expression, reference) in cases {
            let pairs = [0.0, -1.5, 2.0].map(|x| [x, 0.0]);
            for ([x, _], result) in pairs.into_iter().zip(evaluate(on, fast, expression, &pairs)) {
                assert!(ulp_distance(result, reference(x)) <= 8, "{expression} at {x} is {result:e}");
            }
        }
    }

    fn flushing_floats_leaves_doubles_exact(on) {
        let flushing = |text| Source::cuda(text).flag("-fgpu-flush-denormals-to-zero");
        let pairs: Vec<_> = (0..256).map(|step| [3e-323 * 1.37f64.powi(step), 0.0]).collect();
        for divisor in [1e-15, 3.0, 1e-40, 7e20] {
            let quotients = evaluate(on, flushing, &format!("x / {divisor:e}"), &pairs);
            assert_eq!(quotients, pairs.iter().map(|[x, _]| x / divisor).collect::<Vec<_>>(), "{divisor:e}");
        }
        for ([x, _], result) in pairs.iter().zip(evaluate(on, flushing, "log(x)", &pairs)) {
            assert!(ulp_distance(result, x.ln()) <= 1, "log({x:e}) is {result}");
        }
    }

    fn a_flag_for_libdevice_flushes_no_division(on) {
        let source = "define ptx_kernel void @k(ptr %p) {
              %x = load float, ptr %p
              %third = fdiv float %x, 3.0
              store float %third, ptr %p
              ret void
            }
            !llvm.module.flags = !{!0}
            !0 = !{i32 4, !\"nvvm-reflect-ftz\", i32 1}";
        let mut x = [1e-38f32];
        Source::ir(source).build(on).run("k", 1, args![&mut x]);
        assert_eq!(x, [1e-38 / 3.0]);
    }

    fn wide_integers_have_wide_ranges(on) {
        let source = |text| Source::c(text).flag("-fno-math-errno");
        let wide = "((unsigned __int128)(unsigned long)y << 64 | (unsigned long)x)";
        let pairs = [[100.0, 0.0], [1e15, 0.0], [0.0, 1024.0]];
        for limit in ["% ((unsigned __int128)10000000000000000000u * 10000000000000000000u)", "& ~(unsigned __int128)0 >> 9"] {
            for ([x, y], result) in pairs.into_iter().zip(evaluate(on, source, &format!("sin({wide} {limit})"), &pairs)) {
                assert!(ulp_distance(result, (x + y * 2f64.powi(64)).sin()) <= 2, "{limit} at {x}, {y} is {result:e}");
            }
        }
    }

    fn an_operand_without_the_flags_is_not_absorbed(on) {
        let source = "define ptx_kernel void @k(ptr %p) {
              %x = load double, ptr %p
              %angle = fmul double %x, 0x400921FB54442D18
              %sine = call fast double @llvm.sin.f64(double %angle)
              store double %sine, ptr %p
              ret void
            }";
        let mut x = [3.0f64];
        Source::ir(source).build(on).run("k", 1, args![&mut x]);
        assert!(ulp_distance(x[0], (3.0 * std::f64::consts::PI).sin()) <= 2, "{x:?}");
    }

    fn cudas_pow_of_an_int_is_as_close_as_pow(on) {
        let pairs = [[1.0001, 100_000.0], [0.9993, -70_001.0], [-1.1, 301.0], [3.0, 5.0]];
        for ([x, y], result) in pairs.into_iter().zip(evaluate(on, Source::cuda, "pow(x, (int)y)", &pairs)) {
            assert!(ulp_distance(result, x.powf(y)) <= 2, "pow({x}, {y}) is {result}");
        }
        for ([x, y], result) in pairs.into_iter().zip(evaluate(on, Source::cuda, "pow((float)x, (int)y)", &pairs)) {
            assert!(ulp_error(result as f32, f64::from(x as f32).powf(y)) <= 4.0, "pow({x}f, {y}) is {result}");
        }
    }

    fn opencls_half_functions_meet_its_bound(on) {
        type Reference = fn(f64) -> f64;
        let functions: [(&str, Reference); 11] = [
            ("log", f64::ln), ("log2", f64::log2), ("log10", f64::log10), ("sin", f64::sin), ("cos", f64::cos),
            ("tan", f64::tan), ("sqrt", f64::sqrt), ("rsqrt", |x| x.sqrt().recip()), ("recip", f64::recip),
            ("exp", f64::exp), ("exp2", f64::exp2),
        ];
        let calls: String = functions.iter().map(|(name, _)| format!("*out++ = half_{name}(x);")).collect();
        let text = format!("KERNEL void k(global float *out, float x) {{ {calls} }}");
        let program = Source::opencl(text).build(on).with_worst_approximations(1);
        for x in [1.000_000_1f32, 0.999_999_9, 1e-6, std::f32::consts::PI, 80.0, 60265.17] {
            let mut results = [0f32; 11];
            program.run("k", 1, args![&mut results, x]);
            for ((name, reference), result) in functions.iter().zip(results) {
                assert!(ulp_distance(result, reference(x.into()) as f32) <= 8192, "half_{name}({x}) is {result:e}");
            }
        }
    }

    fn opencls_edge_cases_are_its_own(on) {
        let text = "KERNEL void k(global int *out, global const float *x) {
            int sign;
            float whole;
            out[0] = ilogb(x[0]) == FP_ILOGBNAN, out[1] = ilogb(x[1]) == FP_ILOGB0;
            for (int i = 1; i < 4; i++) lgamma_r(x[i], &sign), out[i + 1] = sign;
            out[5] = fract(x[4] * x[5], &whole) == 0;
        }";
        let mut results = [7i32; 6];
        let program = Source::opencl(text).flag("-ffp-contract=fast").build(on);
        program.run("k", 1, args![&mut results, &[f32::NAN, 0.0, -2.0, -0.5, 86400.3, 44100.0]]);
        assert_eq!(results, [1, 1, 0, 0, -1, 1]);
    }

    fn a_slow_function_stays_behind_its_condition(on) {
        // Were it hoisted, an order this high would outlast the host's limit on a launch.
        let text = "double jn(int, double), yn(int, double);
            KERNEL void k(double *out, const int *wanted, int order, double x, int n) {
                for (int i = 0; i < n; i++) out[i] = wanted[i] ? jn(order, x) + yn(order, x) : 1;
            }";
        let mut results = [0f64; 4];
        let program = Source::c(text).flag("-fno-math-errno").build(on);
        program.run("k", 1, args![&mut results, &[0i32; 4], i32::MAX, 1e12f64, 4i32]);
        assert_eq!(results, [1.0; 4]);
    }
}
