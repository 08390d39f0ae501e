//! The libdevice of each CUDA release.

use testkit::{Source, args, tools, ulp_distance, value_test};

const TOOLKITS: [&str; 3] = ["cuda11/nvidia/cuda_nvcc", "cuda12/nvidia/cuda_nvcc", "cuda13/nvidia/cu13"];

type Reference = fn(f64) -> f64;

/// `F` is the function's suffix.
const CALLS: &[(&str, Reference)] = &[
    ("sinF(x)", f64::sin),
    ("tanF(x)", f64::tan),
    ("atanF(x)", f64::atan),
    ("tanhF(x)", f64::tanh),
    ("asinhF(x)", f64::asinh),
    ("log1pF(x)", f64::ln_1p),
    ("log10F(x)", f64::log10),
    ("expm1F(-x)", |x| (-x).exp_m1()),
    ("cbrtF(x)", f64::cbrt),
    ("hypotF(x, 3)", |x| x.hypot(3.0)),
    ("powF(x, 0.625f)", |x| x.powf(0.625)),
    ("fmodF(x, 0.375f)", |x| x % 0.375),
];

/// NVIDIA's largest bound among the calls, and one for the reference.
const BOUND: u64 = 5;

value_test! {
    fn every_release_gives_right_values(on) {
        let results = CALLS.iter().map(|(call, _)| format!("*out++ = {}, *out++ = {};", call.replace('F', ""), call.replace('F', "f")));
        let (results, count) = (results.collect::<String>(), 2 * CALLS.len());
        let source = format!(
            "#include <math.h>
            KERNEL void all(double *out, const float *in) {{ float x = in[THREAD]; out += THREAD * {count}; {results} }}"
        );
        let arguments = [0.0f32, 1e-40, 0.3, 1.0, 7.5, 1e5, 1e30, f32::INFINITY, f32::NAN];
        for toolkit in TOOLKITS {
            let path = tools::root().join(format!(".tools/{toolkit}/nvvm/libdevice/libdevice.10.bc"));
            let option = format!("-nvptx-passes=libdevice={}", path.display());
            let mut out = vec![0.0f64; arguments.len() * count];
            Source::c(&source).flags(["-mllvm", &option]).build(on).run("all", arguments.len(), args![&mut out, &arguments]);
            for (row, x) in out.chunks(count).zip(arguments) {
                for (pair, (call, reference)) in row.chunks(2).zip(CALLS) {
                    let expected = reference(x.into());
                    let distance = ulp_distance(pair[0], expected).max(ulp_distance(pair[1] as f32, expected as f32));
                    assert!(distance <= BOUND, "{toolkit}: {call} at {x} gives {pair:?}, not {expected}");
                }
            }
        }
    }
}
