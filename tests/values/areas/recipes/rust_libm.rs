//! Builds the Cargo recipe's project with a kernel that calls all of `libm` that is replaced, and compares it with the
//! same crate on the host.

use std::fs;

use testkit::tools;
use testkit::{Backend, Program, args, host_test, ulp_distance};

use super::{PRELUDE, RUST_SYSROOT, block, shell_in};

/// An expression of `x`, `y` and `n`, and how far it may be from the crate's: the device's bound and the crate's own.
struct Case {
    text: &'static str,
    is_float: bool,
    ulps: u64,
    on_host: fn(f64, f64, i32) -> f64,
}

macro_rules! cases {
    ($real:ty, $is_float:expr, |$x:ident, $y:ident, $n:ident| $($ulps:literal: $($call:expr),+;)+) => {
        [$($(Case {
            text: stringify!($call),
            is_float: $is_float,
            ulps: $ulps,
            on_host: |$x, $y, $n| {
                use libm::*;
                let ($x, $y, _) = ($x as $real, $y as $real, $n);
                let _ = $y;
                f64::from($call)
            },
        }),+),+]
    };
}

#[rustfmt::skip]
fn cases() -> Vec<Case> {
    let doubles = cases!(f64, false, |x, y, n|
        0: sqrt(x), ceil(x), floor(x), trunc(x), round(x), roundeven(x), rint(x), modf(x).0, modf(x).1, fmod(x, y),
            remainder(x, y), fma(x, y, x), fabs(x), copysign(x, y), fdim(x, y), fmax(x, y), fmin(x, y), fmaximum(x, y),
            fminimum(x, y), fmaximum_num(x, y), fminimum_num(x, y), frexp(x).0, frexp(x).1, ldexp(x, n), scalbn(x, n),
            ilogb(x), nextafter(x, y), lgamma_r(x).1;
        4: exp(x), exp2(x), exp10(x), expm1(x), log(x), log2(x), log10(x), log1p(x), pow(x, y), cbrt(x), hypot(x, y),
            sin(x), cos(x), tan(x), sincos(x).0, sincos(x).1, asin(x), acos(x), atan(x), atan2(x, y), sinh(x), cosh(x),
            tanh(x), asinh(x), acosh(x), atanh(x), erf(x), core::hint::black_box::<fn(f64) -> f64>(sin)(x);
        16: erfc(x), tgamma(x), lgamma(x), lgamma_r(x).0;
    );
    let floats = cases!(f32, true, |x, y, n|
        0: sqrtf(x), ceilf(x), floorf(x), truncf(x), roundf(x), roundevenf(x), rintf(x), modff(x).0, modff(x).1,
            fmodf(x, y), remainderf(x, y), fmaf(x, y, x), fabsf(x), copysignf(x, y), fdimf(x, y), fmaxf(x, y),
            fminf(x, y), fmaximumf(x, y), fminimumf(x, y), fmaximum_numf(x, y), fminimum_numf(x, y), frexpf(x).0,
            frexpf(x).1, ldexpf(x, n), scalbnf(x, n), ilogbf(x), nextafterf(x, y), lgammaf_r(x).1;
        6: expf(x), exp2f(x), exp10f(x), expm1f(x), logf(x), log2f(x), log10f(x), log1pf(x), powf(x, y), cbrtf(x),
            hypotf(x, y), sinf(x), cosf(x), tanf(x), sincosf(x).0, sincosf(x).1, asinf(x), acosf(x), atanf(x),
            atan2f(x, y), sinhf(x), coshf(x), tanhf(x), asinhf(x), acoshf(x), atanhf(x), erff(x);
        16: erfcf(x), tgammaf(x), lgammaf(x), lgammaf_r(x).0;
    );
    doubles.into_iter().chain(floats).collect()
}

const XS: [f64; 12] = [0.0, -0.0, 0.3, -0.75, 1.0, 2.5, -1.5, -2.0, 7.25, 30.0, f64::INFINITY, f64::NAN];
const YS: [f64; 12] = [2.0, -3.0, 1.5, 3.0, f64::NAN, -0.5, 2.0, 0.0, 0.1, f64::INFINITY, -2.0, 1.0];

fn kernel(cases: &[Case]) -> String {
    let store = |(at, case): (usize, &Case)| {
        let (real, text) = (if case.is_float { "f32" } else { "f64" }, case.text);
        format!("{{ let (x, y) = (x as {real}, y as {real}); *out.add({at}) = f64::from({text}); }}\n")
    };
    format!(
        "#[unsafe(no_mangle)]
         #[allow(unused_variables)]
         pub extern \"ptx-kernel\" fn every(out: *mut f64, x: f64, y: f64, n: i32) {{ use libm::*; unsafe {{ {} }} }}",
        cases.iter().enumerate().map(store).collect::<String>()
    )
}

host_test! {
    fn agrees_with_the_crate() needs(has_rust_core, "needs a rustc with LLVM 22, and `core` for the GPU") {
        let (folder, cases) = (tempfile::tempdir().unwrap(), cases());
        let mut shell = shell_in(folder.path());
        let source = folder.path().join("cargo-project/src/lib.rs");
        fs::write(&source, fs::read_to_string(&source).unwrap() + &kernel(&cases)).unwrap();
        shell.env("RUST_SYSROOT", RUST_SYSROOT).arg("-c").arg(format!("{PRELUDE}{}", block("Cargo", "sh")));
        let ir = tools::run(&mut shell, "").unwrap().stderr;
        // An inlined function leaves its name on the blocks that came from it.
        let kept: Vec<_> = ir.lines().filter(|line| line.contains("4libm4math")).take(10).collect();
        assert!(ir.contains("@every(") && kept.is_empty(), "{kept:#?}");

        let program = Program::from_ptx(&[fs::read_to_string(folder.path().join("hello.s")).unwrap()], Backend::Host);
        let mut wrong = Vec::new();
        for ((x, y), n) in XS.into_iter().zip(YS).zip(-5i32..) {
            let mut out = vec![0.0f64; cases.len()];
            program.run("every", 1, args![&mut out, x, y, n]);
            for (case, got) in cases.iter().zip(out) {
                let right = (case.on_host)(x, y, n);
                let apart = if case.is_float && case.ulps > 0 {
                    ulp_distance(got as f32, right as f32)
                } else {
                    ulp_distance(got, right)
                };
                if apart > case.ulps || (right == 0.0 && got.to_bits() != right.to_bits()) {
                    wrong.push(format!("{} with x = {x}, y = {y}, n = {n} is {got}, not {right}", case.text));
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
