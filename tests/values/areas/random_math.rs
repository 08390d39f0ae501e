//! Random math expressions, built with and without nvptx-simplify-math.
//!
//! Errors grow without bound through an expression, so each operation is judged alone: the rewritten build stores all
//! its intermediate values, and the plain build repeats each operation on the operands that the rewritten one had.

use fastrand::Rng;
use testkit::{Backend, Source, args, ulp_distance, value_test};

/// An operation on `A`, `B` and a constant `K`, and NVIDIA's bound for float and for double. `F` is the suffix.
const OPERATIONS: &[(&str, [u64; 2])] = &[
    ("A + B", [0, 0]),
    ("A * B", [0, 0]),
    ("A * K", [0, 0]),
    ("K - A", [0, 0]),
    ("A / B", [0, 0]),
    ("A / B", [0, 0]),
    ("A / K", [0, 0]),
    ("K / A", [0, 0]),
    ("sqrtF(A)", [0, 0]),
    ("fabsF(A)", [0, 0]),
    ("A > K ? A : K", [0, 0]),
    ("A < B ? A : K", [0, 0]),
    ("A > 0 ? logF(A) : K", [1, 1]),
    ("fmodF(A, K)", [0, 0]),
    ("fmodF(A, B)", [0, 0]),
    ("powF(A, K)", [4, 2]),
    ("powF(A, K)", [4, 2]),
    ("powF(K, A)", [4, 2]),
    ("powF(A, B)", [4, 2]),
    ("sinF(A)", [2, 2]),
    ("cosF(A)", [2, 2]),
    ("expF(A)", [2, 1]),
    ("logF(A)", [1, 1]),
];
const CONSTANTS: &[f64] =
    &[0.25, 1.0 / 3.0, 0.5, -0.5, 0.7, 1.0, 1.5, -1.5, 2.0, -2.0, 2.4, 3.0, 4.0, 6.0, 7.0, 10.0, 180.0, 1e-30, 1e30];
const UNUSUAL: &[f64] = &[
    0.0,
    -0.0,
    1.0,
    -1.0,
    -3.0,
    1e-310,
    1e-41,
    1e-38,
    1e-300,
    88.5,
    -103.0,
    709.5,
    -744.0,
    1e9,
    1e22,
    3e38,
    1e308,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

/// Two arguments, a loop invariant and the last iteration's result come first among an expression's values.
const INPUTS: usize = 4;
const VALUES: usize = INPUTS + 6;
const THREADS: usize = 32;

struct Step {
    text: String,
    operands: [usize; 2],
    bound: u64,
}

struct Expression {
    is_float: bool,
    in_loop: bool,
    steps: Vec<Step>,
}

impl Expression {
    fn random(rng: &mut Rng) -> Expression {
        let (is_float, in_loop) = (rng.bool(), rng.u32(..3) > 0);
        let step = |index| {
            let (text, bounds) = OPERATIONS[rng.usize(..OPERATIONS.len())];
            let constant = format!("(T){:?}", CONSTANTS[rng.usize(..CONSTANTS.len())]);
            let text = text.replace('K', &constant).replace('F', if is_float { "f" } else { "" });
            Step { text, operands: [rng.usize(..index), rng.usize(..index)], bound: bounds[usize::from(!is_float)] }
        };
        Expression { is_float, in_loop, steps: (INPUTS..VALUES).map(step).collect() }
    }

    /// A function that writes `VALUES` numbers for each of `n` arguments, or with `repeats` reads its operands back.
    fn function(&self, name: usize, repeats: bool) -> String {
        let mut body = String::from("T t0 = in[2 * i], t1 = in[2 * i + 1];\n");
        for (step, index) in self.steps.iter().zip(INPUTS..) {
            let [a, b] = step.operands.map(|at| if repeats { format!("(T)row[{at}]") } else { format!("t{at}") });
            body += &format!("T t{index} = {};\n", step.text.replace('A', &a).replace('B', &b));
        }
        body.extend((if repeats { INPUTS } else { 0 }..VALUES).map(|index| format!("row[{index}] = t{index};\n")));
        let (ty, last) = (if self.is_float { "float" } else { "double" }, VALUES - 1);
        let (inlining, unrolling) =
            (if self.in_loop { "always_inline" } else { "noinline" }, if repeats { "nounroll" } else { "" });
        format!(
            "#undef T\n#define T {ty}
            __attribute__(({inlining})) static T step{name}(double *row, const double *in, int i, T t2, T t3) {{
                {body} return t{last};
            }}
            __attribute__((noinline)) static void f{name}(double *restrict out, const double *restrict in, int n) {{
                T invariant = in[1], last = 1;
                #pragma {unrolling}
                for (int i = 0; i < n; i++) last = step{name}(out + i * {VALUES}, in, i, invariant, last == last ? last : 2);
            }}\n"
        )
    }

    /// Both builds may be as far as the bound from the correctly rounded result, on opposite sides.
    fn check(&self, rewritten: &[f64], plain: &[f64]) {
        for (step, index) in self.steps.iter().zip(INPUTS..) {
            let (got, expected) = (rewritten[index], plain[index]);
            let distance =
                if self.is_float { ulp_distance(got as f32, expected as f32) } else { ulp_distance(got, expected) };
            let signs_agree = got.is_nan() || got.is_sign_negative() == expected.is_sign_negative();
            assert!(
                distance <= 2 * step.bound && signs_agree,
                "{} on {:?} gives {got:?}, and {expected:?} without the pass, in\n{}",
                step.text,
                step.operands.map(|at| rewritten[at]),
                self.function(0, false)
            );
        }
    }
}

fn argument(rng: &mut Rng, one_unusual_in: usize) -> f64 {
    match rng.usize(..one_unusual_in) {
        0 if rng.bool() => UNUSUAL[rng.usize(..UNUSUAL.len())],
        0 => (rng.f64() - 0.5) * f64::from(rng.i32(-160..160)).exp2(),
        _ => rng.f64() * 10.0,
    }
}

fn compare(on: Backend, seed: u64, count: usize, iterations: usize) {
    let mut rng = Rng::with_seed(seed);
    let expressions: Vec<_> = (0..count).map(|_| Expression::random(&mut rng)).collect();
    let source = |repeats| {
        let functions = expressions.iter().enumerate().map(|(name, it)| it.function(name, repeats));
        let call =
            |name| format!("f{name}(out + ({name} * {THREADS} + THREAD) * n * {VALUES}, in + 2 * THREAD * n, n);\n");
        let (functions, calls): (String, String) = (functions.collect(), (0..count).map(call).collect());
        let text = format!(
            "#include <math.h>\n{functions} KERNEL void all(double *out, const double *in, int n) {{ {calls} }}"
        );
        Source::c(text).flags(["-ffp-contract=off", "-Rpass=nvptx-simplify-math"])
    };
    let with = source(false).flags(["-mllvm", "-nvptx-passes=max-threads=32"]).build(on);
    let without = source(true).flags(["-mllvm", "-nvptx-passes=no-simplify-math"]).build(on);
    assert!(with.diagnostics.matches("remark:").count() >= count, "{}", with.diagnostics);
    assert!(!without.diagnostics.contains("remark:"), "{}", without.diagnostics);

    // Some threads meet an unusual argument in most groups of unrolled iterations, and others in few.
    let rows = THREADS * iterations;
    let arguments: Vec<_> = (0..2 * rows).map(|at| argument(&mut rng, 2 + 2 * (at / (2 * iterations)))).collect();
    let mut rewritten = vec![0.0f64; count * rows * VALUES];
    with.run("all", THREADS, args![&mut rewritten, &arguments, iterations as i32]);
    let mut plain = rewritten.clone();
    without.run("all", THREADS, args![&mut plain, &arguments, iterations as i32]);
    for (row, (rewritten, plain)) in rewritten.chunks(VALUES).zip(plain.chunks(VALUES)).enumerate() {
        expressions[row / rows].check(rewritten, plain);
    }
}

value_test! {
    fn rewrites_agree_with_the_library(on) {
        let (programs, iterations) = if on == Backend::Gpu { (16, 203) } else { (2, 67) };
        std::thread::scope(|scope| {
            for seed in 0..programs {
                scope.spawn(move || compare(on, seed, 20, iterations));
            }
        });
    }
}
