//! The error of each rule of nvptx-simplify-math. With `--nocapture` the tests print what they measure.

use accuracy::Format::{Double, Float};
use accuracy::{Case, Domain, Format, Measurement, Pow, Suite, exact};
use testkit::{Backend, Source, args, value_test};

const BOTH: [Format; 2] = [Float, Double];

fn suffix(format: Format) -> &'static str {
    if format == Float { "f" } else { "" }
}

/// A case of one argument, swept if it is a float. `F` in the expression is the function's suffix.
fn unary(
    format: Format,
    expression: &str,
    reference: impl Fn(accuracy::Float) -> accuracy::Float + Sync + 'static,
) -> Case {
    let case = Case::new(format, expression.replace('F', suffix(format)), move |[x]| reference(x));
    if format == Float { case.twin(expression.replace('F', "").replace("(T)", "(float)")) } else { case }
}

fn powers(format: Format, exponents: &[f64]) -> Vec<Case> {
    let case = |&exponent: &f64| {
        let exponent = format.round(&exact(exponent));
        let case = unary(format, &format!("powF(x, (T){exponent:?})"), move |x| x.pow(exponent));
        (2..60).flat_map(|root| [1, 2, 3, 4, 8].map(|n| f64::from(root).powi(n))).fold(case, |case, x| case.at(&[x]))
    };
    exponents.iter().map(case).collect()
}

/// The bounds for float and for double that a rule's row states, as its remark gives them.
fn stated_bounds(remark: &str) -> [f64; 2] {
    let bound = remark.rsplit_once(" (").expect("the remark ends with the bound").1;
    let numbers: Vec<f64> = bound.split(' ').filter_map(|word| word.parse().ok()).collect();
    if bound.starts_with("exact") { [0.5; 2] } else { numbers.try_into().expect("a bound for each format") }
}

/// Checks that `rule` rewrites each case, and that the distance from the true value is within the rule's bound. With the
/// worst approximations that PTX allows, the distance from the correctly rounded value must be.
fn check(on: Backend, rule: &str, cases: &[Case]) {
    let source = |text| Source::c(text).flags(["-Rpass=nvptx-simplify-math", "-ffp-contract=fast"]);
    let mut suite = Suite::build_with(cases, on, source);
    let remarks = &suite.program.diagnostics;
    let uses: Vec<_> = remarks.lines().filter(|line| line.contains(&format!("remark: {rule}"))).collect();
    assert!(uses.len() >= cases.len(), "{rule} is not always used:\n{remarks}");
    let bounds = stated_bounds(uses[0]);
    let bound = |measurement: &Measurement| bounds[usize::from(measurement.expression.ends_with("double"))];
    let measurements = [suite.sample(if on == Backend::Gpu { 30_000 } else { 1500 }), suite.sweep()].concat();
    for measurement in &measurements {
        println!("{rule}: {measurement}");
    }
    for measurement in &measurements {
        assert!(measurement.error <= bound(measurement) && measurement.inexact == 0, "{rule}: {measurement:?}");
    }
    for seed in (0..4).filter(|_| on == Backend::Host) {
        suite.program = suite.program.with_worst_approximations(seed);
        for measurement in suite.sample(1500) {
            measurement.assert_within(bound(&measurement) as u64);
        }
    }
}

/// Checks an expression under `-ffast-math` on every pair of `x` and `y`, to a relative error or the least subnormal.
fn check_relaxed(
    on: Backend,
    format: Format,
    expression: &str,
    [x, y]: [&[f64]; 2],
    reference: fn(f64, f64) -> f64,
    bound: f64,
) {
    let (ty, least) = if format == Float { ("float", 2f64.powi(-149)) } else { ("double", 0.0) };
    let source = format!(
        "#include <math.h>
        typedef {ty} T;
        KERNEL void relaxed(double *out, const double *in) {{ T x = in[2 * THREAD], y = in[2 * THREAD + 1]; out[THREAD] = {}; }}",
        expression.replace('F', suffix(format))
    );
    let pairs = x.iter().flat_map(|&x| y.iter().flat_map(move |&y| [x, y]));
    let input: Vec<_> = pairs.map(|it| format.round(&exact(it))).collect();
    let mut output = vec![0.0f64; input.len() / 2];
    Source::c(source).flag("-ffast-math").build(on).run("relaxed", output.len(), args![&mut output, &input]);
    for (pair, got) in input.chunks(2).zip(output) {
        let expected = reference(pair[0], pair[1]);
        assert!(
            (got - expected).abs() <= bound * expected.abs() + least,
            "{expression} at {pair:?}: {got:e} for {expected:e}"
        );
    }
}

value_test! {
    fn plain_products(on) {
        let mut cases = powers(Float, &[3.0, 4.0, 5.0, 6.0]);
        cases.extend(powers(Double, &[3.0, 4.0]));
        check(on, "pow as products", &cases);
    }

    fn compensated_products(on) {
        let mut cases = powers(Float, &[7.0, 8.0, 12.0, 21.0, 64.0]);
        cases.extend(powers(Double, &[5.0, 6.0, 7.0, 8.0, 10.0, 12.0, 21.0, 64.0]));
        cases.push(Case::new(Double, "pow((float)x, 6.0)", |[x]| exact(Float.round(&x)).pow(6)));
        check(on, "pow as compensated products", &cases);
    }

    fn roots_and_reciprocals(on) {
        let thirds = [1.0, 2.0, 4.0, 5.0, -1.0, -2.0, 47.0].map(|k| k / 3.0);
        let others = [-0.5, -1.5, 3.5, 15.5, 0.25, 0.75, -1.25, -2.0, -3.0, -6.0, -16.0];
        let cases: Vec<_> = BOTH.into_iter().flat_map(|format| powers(format, &[&thirds[..], &others].concat())).collect();
        check(on, "pow from a refined root", &cases);
        let mut cases = powers(Float, &[1.5, 2.5]);
        cases.extend(powers(Double, &[1.5]));
        check(on, "pow as a product with a square root", &cases);
    }

    fn constant_exponents(on) {
        let exponents = [1e-3, 0.2, 0.286, 1.0 / 2.2, 0.56, -0.56, 0.6, 0.749, -0.8, 1.4, 2.4, 3.99, -7.7, 29.9];
        let cases: Vec<_> = BOTH.into_iter().flat_map(|format| powers(format, &exponents)).collect();
        check(on, "pow specialised to its exponent", &cases);
    }

    fn constant_bases(on) {
        let with_bases = |bases: &[f64]| -> Vec<_> {
            let case = |format: Format, base: f64| {
                let base = format.round(&exact(base));
                let case = unary(format, &format!("powF((T){base:?}, x)"), move |y| exact(base).pow(y));
                (-40..40).fold(case, |case, y| case.at(&[f64::from(y) / 2.0]))
            };
            bases.iter().flat_map(|&base| BOTH.map(|format| case(format, base))).collect()
        };
        check(on, "pow of two as exp2", &with_bases(&[2.0, 4.0, 0.5]));
        check(on, "pow with a logarithm", &with_bases(&[10.0, 8.0, 3.0, 0.9, 1.4, 1e4, -2.0]));
    }

    fn any_base_and_exponent(on) {
        let mut cases = Vec::new();
        for format in BOTH {
            let case = || Case::new(format, format!("pow{}(x, y)", suffix(format)), |[x, y]| x.pow(y));
            let within = |x: [f64; 2], y: f64| case().domain(0, Domain::between(x[0], x[1])).domain(1, Domain::between(-y, y));
            cases.extend([case(), within([0.7, 1.42], 60.0), within([0.9, 1.1], 8000.0), within([1e-9, 1e9], 4.0)]);
            cases.extend(powers(format, &[0.125, 65.0, -17.0, 100.3]));
        }
        check(on, "pow with a logarithm", &cases);
    }

    fn exact_powers_stay_exact(on) {
        // Every odd root and whole exponent with an exact result, up to a limit on roots; then their square roots.
        let kernel = |ty: &str, suffix: &str, digits: u32| format!(
            "KERNEL void {ty}s(int roots) {{
                for (long root = 2 * THREAD + 1; root < roots; root += 2 * 256) {{
                    double power = root;
                    for (int n = 1; n < 64 && power < 0x1p{digits}; n++, power *= root) {{
                        {ty} x = root, half = n / 2.0;
                        int plain = __builtin_pow{suffix}(x, n) == power;
                        int negative = __builtin_pow{suffix}(-x / 2, n) == __builtin_ldexp(n % 2 ? -power : power, -n);
                        int rooted = root >= 4096 || __builtin_pow{suffix}(x * x, half) == power;
                        if (!(plain & negative & rooted)) __builtin_printf(\"%ld^%d: %d%d%d; \", root, n, plain, negative, rooted);
                    }}
                }}
            }}\n"
        );
        let program = Source::c(kernel("float", "f", 24) + &kernel("double", "", 53)).build(on);
        for name in ["floats", "doubles"] {
            assert_eq!(program.run(name, 256, args![if on == Backend::Gpu { 1i32 << 24 } else { 1 << 18 }]), "");
        }
    }

    fn sine_and_cosine(on) {
        let mut cases = Vec::new();
        for format in BOTH {
            let near_zeros = |case: Case| (1..300).fold(case, |case, k| case.at(&[f64::from(k * k) * std::f64::consts::FRAC_PI_2]));
            cases.extend([unary(format, "sinF(x)", |x| x.sin()), unary(format, "cosF(x)", |x| x.cos())].map(near_zeros));
            cases.push(unary(format, "sinF(x)", |x| x.sin()).domain(0, Domain::between(-3e9, 3e9)));
            let small = "(__builtin_assume(fabsF(x) < (T)0.78), cosF(x))";
            cases.push(unary(format, small, |x| x.cos()).domain(0, Domain::between(-0.77, 0.77)));
        }
        check(on, "sin and cos", &cases);
    }

    fn logarithm(on) {
        let mut cases = Vec::new();
        for format in BOTH {
            cases.push(unary(format, "logF(x)", |x| x.ln()));
            cases.push(unary(format, "logF(x)", |x| x.ln()).domain(0, Domain::between(0.5, 2.0)));
            let at_least_one = |x: accuracy::Float| if x < 1 || x.is_nan() { exact(0.0) } else { x.ln() };
            cases.push(unary(format, "logF(fmaxF(x, 1))", at_least_one));
        }
        check(on, "log with its special cases", &cases);
    }

    fn exponential(on) {
        let within = |text, low, high| Case::new(Double, text, |[x]| x.exp()).domain(0, Domain::between(low, high));
        let cases = [
            Case::new(Double, "exp(x)", |[x]| x.exp()).at(&[-f64::NAN]),
            within("exp(x)", -750.0, -700.0),
            within("exp(x)", 650.0, 712.0),
            within("(__builtin_assume(fabs(x) < 706), exp(x))", -705.9, 705.9),
        ];
        check(on, "exp with no branch", &cases);
    }

    fn remainders(on) {
        let mut cases = Vec::new();
        for format in BOTH {
            for divisor in [0.5, 3.0, -0.1, std::f64::consts::TAU, 1e30].map(|it| format.round(&exact(it))) {
                cases.push(unary(format, &format!("fmodF(x, (T){divisor:?})"), move |x| x % divisor));
            }
            cases.push(Case::new(format, format!("fmod{}(x, y)", suffix(format)), |[x, y]| x % y));
        }
        check(on, "fmod from one quotient", &cases);
        let cases = BOTH.map(|format| [unary(format, "fmodF(x, 1)", |x| x % 1.0), unary(format, "fmodF(x, 8)", |x| x % 8.0)]);
        check(on, "fmod by a power of two", cases.as_flattened());
    }

    fn quotients(on) {
        let by_constant = |format: Format, divisor: f64| {
            let divisor = format.round(&exact(divisor));
            unary(format, &format!("x / (T){divisor:?}"), move |x| x / divisor)
        };
        let cases: Vec<_> = [3.0, -10.0, 180.0, 3.7, 0.1].iter().flat_map(|&it| BOTH.map(|format| by_constant(format, it))).collect();
        check(on, "division by a constant", &cases);

        let in_loop = "({ volatile T dividend = x, quotient; for (volatile int i = 0; i < 2; i++) quotient = dividend / y; quotient; })";
        let mut cases: Vec<_> = BOTH.map(|format| Case::new(format, in_loop, |[x, y]| x / y)).into();
        cases.extend([by_constant(Float, 3e30), by_constant(Float, 1e-35), by_constant(Double, -7e300)]);
        check(on, "division through a shared reciprocal", &cases);
    }

    fn neighbours_share_a_branch(on) {
        // Each result depends on a fast value that may turn out wrong.
        let in_loop = |expression: &str| format!("({{ volatile T a = x, b = y, c = z, result; for (volatile int i = 0; i < 2; i++) {{ T p = a, q = b, r = c; result = {expression}; }} result; }})");
        let beside_root = |expression: &str| format!("({{ volatile T two = 2; T root = sqrtF(two), value = {expression}; two = root; value; }})");
        let (mut quotients, mut roots) = (Vec::new(), Vec::new());
        for format in BOTH {
            let rounded = move |value: accuracy::Float| exact(format.round(&value));
            let all_ones = if format == Float { 2f32.next_down().into() } else { 2f64.next_down() };
            let text = |expression: &str| in_loop(&expression.replace('F', suffix(format)));
            let case = Case::new(format, text(&beside_root("p / q / r")), move |[x, y, z]| rounded(x / y) / z);
            quotients.push(case.at(&[1.0, all_ones, 1.0]).at(&[all_ones, all_ones, all_ones]));
            let case = Case::new(format, text(&beside_root("1 / (p / q)")), move |[x, y]| 1 / rounded(x / y));
            quotients.push(case.at(&[all_ones, 1.0]));
            if format == Double {
                // A NaN whose top word is an infinity's.
                let case = Case::new(format, text("(b = q / r, p / __builtin_bit_cast(double, __builtin_bit_cast(long, q) | 0x7ff0000000000001))"), |[_, _]| exact(f64::NAN));
                quotients.push(case.at(&[1.0, 0.0]));
            }

            roots.push(Case::new(format, text("sqrtF(sqrtF(p) / q)"), move |[x, y]| rounded(rounded(x.sqrt()) / y).sqrt()));
            roots.push(Case::new(format, text("(c = sqrtF(r), sqrtF(p / q))"), move |[x, y]| rounded(x / y).sqrt()));
            let case = Case::new(format, text("(b = sqrtF(q + 2), sqrtF(p))"), |[x]| x.sqrt());
            let case = case.at(&[all_ones]).at(&[2.0 * all_ones]);
            roots.push(if format == Float { case.twin("sqrt(x)") } else { case });
        }
        quotients.push(Case::new(Float, in_loop(&beside_root("1 / p").replace('F', "f")), |[x]| 1 / x).twin("1 / x"));
        quotients.push(Case::new(Float, in_loop(&beside_root("1.7f / p").replace('F', "f")), |[x]| 1.7f32 / x).twin("1.7f / x"));
        check(on, "division written out", &quotients);
        check(on, "sqrt written out", &roots);
    }

    fn guarded_operations_keep_their_values(on) {
        let mut cases = Vec::new();
        for format in BOTH {
            let rounded = move |value: accuracy::Float| exact(format.round(&value));
            let text = |expression: &str| expression.replace('F', suffix(format));
            cases.extend([
                Case::new(format, text("x > 0 ? sqrtF(x) : y"), |[x, y]| if x > 0 { x.sqrt() } else { y }),
                Case::new(format, text("y == 0 ? z : x / y"), |[x, y, z]| if y == 0 { z } else { x / y }),
                Case::new(format, text("({ T r = 1 / sqrtF(x); x > 0 && y > 0 ? r : y; })"), move |[x, y]| {
                    if x > 0 && y > 0 { 1 / rounded(x.sqrt()) } else { y }
                }),
                // The second condition is computed from what the first one guards.
                Case::new(format, text("({ T r = sqrtF(x), q = y / r; x > 0 && r < 4 ? q : y; })"), move |[x, y]| {
                    let root = rounded(x.clone().sqrt());
                    if x > 0 && root < 4 { y / root } else { y }
                }),
            ]);
        }
        check(on, "an operation skips its slow path", &cases);
    }

    fn a_loop_gives_what_single_calls_give(on) {
        // Unusual arguments fall in some groups of unrolled iterations and not in others.
        let source = "#include <math.h>
            #define WORK(x) pow(sin(x) + 1, 2.4) / sqrt(x) + log(x) * exp(x) + powf(x, 0.3f) / cosf(x)
            __attribute__((noinline)) static double single(double x) { return WORK(x); }
            KERNEL void both(double *restrict looped, double *restrict alone, const double *restrict x, int n) {
                for (int i = 0; i < n; i++) looped[i] = WORK(x[i]);
                for (int i = 0; i < n; i++) looped[n + i] = sin(log(x[i]) * 1e9);
                for (int i = 0; i < n; i++) alone[i] = single(x[i]);
                for (volatile int i = 0; i < n; i++) { volatile double t = log(x[i]) * 1e9; alone[n + i] = sin(t); }
            }";
        let unusual = [0.0, -1.0, 1e-310, 700.0, 1e12, f64::INFINITY, f64::NAN];
        let mut random = fastrand::Rng::with_seed(2);
        let x: Vec<_> = (0..1001).map(|_| unusual.get(random.usize(..70)).copied().unwrap_or(random.f64() * 9.0)).collect();
        let (mut looped, mut alone) = (vec![0.0f64; 2002], vec![0.0f64; 2002]);
        let program = Source::c(source).flag("-ffp-contract=off").build(on);
        program.run("both", 1, args![&mut looped, &mut alone, &x, 1001i32]);
        for (index, (a, b)) in looped.iter().zip(&alone).enumerate() {
            assert!(a == b || (a.is_nan() && b.is_nan()), "{a} and {b} for {}", x[index % 1001]);
        }
    }

    fn division_by_any_constant_is_exact(on) {
        // Most have a dividend that two products only just get right, and some have one that they get wrong.
        let mut random = fastrand::Rng::with_seed(4);
        let divisors = (0..if on == Backend::Gpu { 400 } else { 40 }).map(|_| 1.0 + random.f32());
        let compare = |divisor| format!("wrong += x / {divisor:?}f != reference(x, {divisor:?}f);\n");
        let source = format!(
            "__attribute__((optnone, noinline)) static float reference(float x, float y) {{ return x / y; }}
            KERNEL void compare(int *counts) {{
                int wrong = 0;
                for (float x = 0x1p23f + THREAD; x < 0x1p24f; x += 4096) {{ {} }}
                counts[THREAD] = wrong;
            }}",
            divisors.map(compare).collect::<String>()
        );
        let program = Source::c(source).flag("-Rpass=nvptx-simplify-math").build(on);
        assert!(program.diagnostics.contains("as two products") && program.diagnostics.contains("shared reciprocal"));
        let mut counts = vec![0i32; 4096];
        program.run("compare", 4096, args![&mut counts]);
        assert_eq!(counts.iter().sum::<i32>(), 0);
    }

    fn approximations_keep_subnormals(on) {
        let rough = |expression, x: &[f64], y: &[f64], reference| check_relaxed(on, Float, expression, [x, y], reference, 4e-5);
        let sizes = [1e-44, 3e-39, 1.2e-38, 1e-9, 0.3, 1.0, 7.5, 1e20];
        rough("expf(x)", &[-200.0, -103.0, -95.0, -87.0, -1.0, 0.0, 30.0, 88.7], &[0.0], |x, _| x.exp());
        rough("expf(fabsf(x))", &[-80.0, 0.0, 3.0], &[0.0], |x, _| x.abs().exp());
        rough("__builtin_exp10f(x)", &[-44.0, -39.0, 0.0, 2.5, 38.0], &[0.0], |x, _| 10f64.powf(x));
        rough("powf(10, x)", &[-44.0, -39.0, 0.0, 2.5, 38.0], &[0.0], |x, _| 10f64.powf(x));
        rough("powf(x, 0.3f)", &sizes, &[0.0], |x, _| x.powf(0.3f32.into()));
        rough("powf(x, 1.1f)", &sizes, &[0.0], |x, _| x.powf(1.1f32.into()));
        rough("powf(x, 1.3f)", &sizes, &[0.0], |x, _| x.powf(1.3f32.into()));
        rough("powf(x, y)", &sizes, &[-0.5, 0.0, 0.9, 1.0], f64::powf);
        rough("sqrtf(x)", &sizes, &[0.0], |x, _| x.sqrt());
        rough("logf(x + 2) + log2f(x + 3) + log10f(x + 4)", &sizes, &[0.0], |x, _| (x + 2.0).ln() + (x + 3.0).log2() + (x + 4.0).log10());
        rough("y / (x + 2) + sqrtf(x + 1)", &sizes, &[0.0, 3.0], |x, y| y / (x + 2.0) + (x + 1.0).sqrt());
        rough("x > 1e-30f ? powf(x, 0.3f) : powf(x, 0.2f)", &sizes, &[0.0], |x, _| x.powf(if x > 1e-30 { 0.3 } else { 0.2 }));
        rough("hypotf(x, y)", &sizes, &sizes, f64::hypot);
        check_relaxed(on, Float, "exp2f(x)", [&[-126.0, -3.0, 0.0, 1.0, 127.0], &[0.0]], |x, _| x.exp2(), 0.0);
        check_relaxed(on, Float, "tanhf(x)", [&sizes, &[0.0]], |x, _| x.tanh(), 2f64.powi(-11));
    }

    fn approximate_powers_keep_signs_and_zeros(on) {
        let rough = |format, expression, x: &[f64], y: &[f64], reference| {
            check_relaxed(on, format, expression, [x, y], reference, if format == Float { 4e-6 } else { 2e-15 });
        };
        rough(Float, "powf(x, y)", &[-2.5, -1.0, -0.1], &[-3.0, -2.0, 0.0, 1.0, 2.0, 7.0], f64::powf);
        rough(Float, "powf(x, y)", &[-1.0, 1.0], &[8388609.0, -16777215.0, 16777218.0, 1e30], f64::powf);
        rough(Float, "powf(x, y)", &[0.0], &[0.0, 1e-9, 0.5, 3.0], f64::powf);
        for format in BOTH {
            rough(format, "powF(x, (T)-1.5)", &[1e-9, 0.3, 4.0, 1e9], &[0.0], |x, _| x.powf(-1.5));
            rough(format, "y / powF(x, (T)2.5)", &[1e-9, 0.3, 4.0, 1e9], &[-3.0], |x, y| y / x.powf(2.5));
        }
    }

    fn rough_double_division_is_within_one_ulp(on) {
        let mut random = fastrand::Rng::with_seed(6);
        let mut draw = || (random.f64() - 0.5) * 2f64.powi(random.i32(-500..500));
        let (x, y): (Vec<_>, Vec<_>) = (0..60).map(|_| (draw(), draw())).unzip();
        check_relaxed(on, Double, "x / y", [&x, &y], |x, y| x / y, f64::EPSILON);
        check_relaxed(on, Double, "1 / x", [&x, &[0.0]], |x, _| 1.0 / x, f64::EPSILON);
        // Exact quotients stay exact.
        let divisors: Vec<_> = (1..=16).map(f64::from).collect();
        check_relaxed(on, Double, "x / y", [&[0.0, 720720.0, -7.0 * 720720.0], &divisors], |x, y| x / y, 0.0);
    }

    fn fast_math_keeps_the_value(on) {
        let source = "#include <math.h>
            KERNEL void relaxed(double *y, const double *x) {
                y[0] = powf(x[0], x[1]), y[1] = powf(-x[0], x[2]), y[2] = powf(x[3], x[3]), y[3] = powf(x[0], 2.4f);
                y[4] = x[1] / sqrt(x[0]), y[5] = sin(M_PI * x[1]), y[6] = cos(2 * M_PI * x[1]), y[7] = exp(x[0]) * exp(x[1]);
            }";
        let mut y = [0.0; 8];
        Source::c(source).flag("-ffast-math").build(on).run("relaxed", 1, args![&mut y, &[2.5, 1.3, 3.0, 0.0]]);
        let pi = std::f64::consts::PI;
        let expected = [2.5f64.powf(1.3), -15.625, 1.0, 2.5f64.powf(2.4), 1.3 / 2.5f64.sqrt(), (1.3 * pi).sin(), (2.6 * pi).cos(), 3.8f64.exp()];
        for (index, (got, expected)) in y.into_iter().zip(expected).enumerate() {
            assert!((got / expected - 1.0).abs() < if index < 4 { 2e-6 } else { 1e-14 }, "{index}: {got} for {expected}");
        }
    }
}
