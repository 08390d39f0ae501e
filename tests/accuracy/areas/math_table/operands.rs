//! Math on operands that the caller has just computed, under each front end's default flags. A product must reach a
//! function rounded, however freely the back end fuses.

use super::reference;
use super::table::FUNCTIONS;
use accuracy::{Case, Domain, Float, Format, Suite, exact};
use testkit::{Backend, Source, value_test};

/// Each has `@` for the computed operand. `z` is loaded.
const CALLS: &str = "acos(@) acosh(@) asin(@) asinh(@) atan(@) atanh(@) cbrt(@) cos(@) cosh(@) erf(@) erfc(@) exp(@) \
    exp2(@) exp10(@) expm1(@) log(@) log10(@) log1p(@) log2(@) round(@) sin(@) sinh(@) tan(@) tanh(@) tgamma(@) \
    atan2(@,z) fdim(@,z) fdim(z,@) hypot(@,z) remainder(@,z) remainder(z,@) fmod(@,1) fmod(@,0.3) fmod(@,z) fmod(z,@) \
    pow(2,@) pow(10,@) pow(@,z) pow(z,@) pow(@,100) pow(@,7) pow(@,-0.5) pow(@,2.4) pow(@,0.2) modf(@,&w)";

/// An operand's text, and its value before its last rounding.
type Operand = (&'static str, fn(Format, Float, Float) -> Float);

const PRODUCT: Operand = ("x * y", |_, x, y| x * y);
const OTHERS: [Operand; 4] = [
    ("x + y", |_, x, y| x + y),
    ("(T)(int)x * y", |_, x, y| exact((x.to_f64() as i32).into()) * y),
    ("x * (T)0.1", |format, x, _| x * format.round(&exact(0.1))),
    ("(T)(float)x", |_, x, _| exact(Format::Float.round(&x))),
];

/// Operands at which fusing shows most.
const TELLING: [[f64; 3]; 4] =
    [[86400.3, 44100.0, 1.0], [1.0 / 3.0, 30.0, 2.0], [0.9093801644538829, 1.1, 1.0], [1.4538919, 1.0, 100.0]];

/// The case, and its row's bound. `suffix` names the float version.
fn case(call: &'static str, (operand, value): Operand, format: Format, suffix: &str) -> (Case, u64) {
    let (name, arguments) = call.trim_end_matches(')').split_once('(').unwrap();
    let spell = |argument: &str| match argument {
        "@" => operand.to_owned(),
        "z" | "&w" => argument.to_owned(),
        constant => format!("(T){constant}"),
    };
    let spelt: Vec<_> = arguments.split(',').map(spell).collect();
    let text = format!("{name}{}({})", if format == Format::Float { suffix } else { "" }, spelt.join(", "));
    let reference = move |[x, y, z]: [Float; 3]| {
        let evaluate = |argument: &str| match argument {
            "@" => value(format, x.clone(), y.clone()),
            "z" => z.clone(),
            constant => exact(constant.parse().unwrap()),
        };
        let inputs = arguments.split(',').filter(|&argument| argument != "&w");
        let rounded: Vec<_> = inputs.map(|argument| exact(format.round(&evaluate(argument)))).collect();
        reference::results(name, format, &rounded).swap_remove(0)
    };
    let case =
        (0..3).fold(Case::new(format, text, reference), |case, at| case.domain(at, Domain::between(-90.0, 90.0)));
    let row = FUNCTIONS.iter().find(|row| row.name == name).unwrap();
    let bound = row.bound.unwrap()[usize::from(format == Format::Double)];
    (TELLING.iter().fold(case.any_zero(), |case, point| case.at(point)), bound)
}

fn check(on: Backend, suffix: &str, source: fn(String) -> Source) {
    let calls = CALLS.split_whitespace().zip(OTHERS.into_iter().cycle());
    let with_operands = calls.flat_map(|(call, other)| [(call, PRODUCT), (call, other)]);
    let in_both = |(call, operand)| [Format::Float, Format::Double].map(|format| case(call, operand, format, suffix));
    let (cases, bounds): (Vec<_>, Vec<_>) = with_operands.flat_map(in_both).unzip();
    let measured = Suite::build_with(&cases, on, source).sample(if on == Backend::Gpu { 5000 } else { 300 });
    let past: Vec<_> =
        measured.iter().zip(bounds).filter(|(it, bound)| it.ulps > *bound).map(|it| it.0.to_string()).collect();
    assert!(past.is_empty(), "\n{}", past.join("\n"));
}

value_test! {
    fn cuda(on) { check(on, "f", Source::cuda) }
    fn cuda_unoptimised(on) { check(on, "f", |text| Source::cuda(text).flag("-O0")) }
    fn c(on) { check(on, "f", Source::c) }
    fn opencl(on) { check(on, "", Source::opencl) }
    fn opencl_fusing_freely(on) { check(on, "", |text| Source::opencl(text).flag("-ffp-contract=fast")) }
}
