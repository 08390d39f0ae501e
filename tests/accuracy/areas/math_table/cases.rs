//! Turns a row of the table into cases: one for each result and each range with a bound of its own.

use super::reference;
use super::table::{MathFunction, Origin, Precision, Slot};
use accuracy::{Case, Domain, Float, Format};

pub struct Check {
    pub function: &'static MathFunction,
    pub case: Case,
    pub bound: Option<u64>,
    /// Whether it counts in an absolute unit.
    pub absolute: bool,
}

pub const FORMATS: [Format; 4] = [Format::Float, Format::Double, Format::Half, Format::BFloat];

fn precision(format: Format) -> Option<Precision> {
    [(Format::Float, Precision::Float), (Format::Double, Precision::Double)]
        .iter()
        .find(|it| it.0 == format)
        .map(|it| it.1)
}

/// Rows that C cannot call, or that read memory, have tests of their own, and there are no narrow complex numbers.
fn applies(function: &MathFunction, format: Format) -> bool {
    let has = |slot| function.signature.contains(&slot);
    function.origin != Origin::Llvm
        && !has(Slot::Pointer)
        && (precision(format).is_some() || !(has(Slot::Complex) || has(Slot::Wide)))
}

/// Declares the function as `NAME_FORMAT`: by its C name if it has one, and otherwise as OpenCL does.
pub fn declaration(function: &MathFunction, format: Format) -> String {
    let (name, real) = (function.name, format.c_type());
    let c_type = |slot: &Slot| match slot {
        Slot::Void => "void".to_owned(),
        Slot::Real => real.to_owned(),
        Slot::Wide => "long double".to_owned(),
        Slot::Complex => format!("_Complex {real}"),
        Slot::Int | Slot::Flag => "int".to_owned(),
        Slot::Long => "long".to_owned(),
        Slot::Pointer | Slot::RealOut | Slot::IntOut => "void *".to_owned(),
    };
    let symbol = match (function.origin, precision(format)) {
        (Origin::Support, _) => format!("__{name}{}c3", if format == Format::Float { "s" } else { "d" }),
        (Origin::C99 | Origin::Extension, Some(precision)) => function.c_name(precision),
        (Origin::C99 | Origin::Extension, None) if format == Format::Half => super::table::with_suffix(name, "f16"),
        _ => {
            let name = if ["divide", "recip"].contains(&name) { format!("native_{name}") } else { name.to_owned() };
            format!("_Z{}{name}{}", name.len(), ["Dh", "DF16b", "f", "d"][format as usize])
        }
    };
    let types: Vec<_> = function.signature.iter().map(c_type).collect();
    let declaration = format!("{} {name}_{format:?}({}) __asm__(\"{symbol}\");\n", types[0], types[1..].join(", "));
    if applies(function, format) { declaration } else { String::new() }
}

/// A C expression for each result, and a domain for each argument.
fn expressions(function: &MathFunction, format: Format) -> (Vec<String>, Vec<Domain>) {
    let (mut domains, mut passed) = (Vec::new(), Vec::new());
    let mut results = match function.signature[0] {
        Slot::Void => vec![],
        Slot::Complex => vec!["__real__ r".to_owned(), "__imag__ r".to_owned()],
        Slot::Flag => vec!["r != 0".to_owned()],
        _ => vec!["r".to_owned()],
    };
    for (at, slot) in function.signature[1..].iter().enumerate() {
        let mut next = |domain| {
            domains.push(domain);
            ["x", "y", "z", "w"][domains.len() - 1]
        };
        passed.push(match slot {
            Slot::Complex => format!("__builtin_complex({}, {})", next(Domain::ALL), next(Domain::ALL)),
            Slot::Int | Slot::Long => next(Domain::integers(-2560.0, 2560.0)).to_owned(),
            Slot::RealOut | Slot::IntOut => {
                results.push(if *slot == Slot::IntOut { "n".to_owned() } else { format!("out[{at}]") });
                format!("&{}", results[results.len() - 1])
            }
            _ => next(Domain::ALL).to_owned(),
        });
    }
    let call = format!("{}_{format:?}({})", function.name, passed.join(", "));
    let call = if function.signature[0] == Slot::Void { call } else { format!("__auto_type r = {call}") };
    let whole = |result: &String| {
        let result = if function.name == "remquo" && result == "n" { "__builtin_isnan(r) ? 0 : n % 8" } else { result };
        format!("({{ {} out[3]; int n; {call}; ({0})({result}); }})", format.c_type())
    };
    (results.iter().map(whole).collect(), domains)
}

/// The ranges of one argument that have a bound, each with its absolute unit if the bound is not in ULPs.
fn ranges(name: &str, format: Format) -> (usize, Vec<(Domain, Option<f64>)>) {
    let (between, infinity, is_double) = (Domain::between, f64::INFINITY, format == Format::Double);
    let unit = Some(if is_double { 5e-12 } else { 2.2e-6 });
    let has_unit = precision(format).is_some();
    let mut ranges = match name {
        "lgamma" | "lgamma_r" => {
            vec![(between(-2.25, infinity), None), (between(-1e4, if is_double { -23.25 } else { -10.25 }), None)]
        }
        "j0" | "j1" | "y0" | "y1" => vec![(between(-7.96875, 7.96875), None), (between(8.0, infinity), unit)],
        "cyl_bessel_i0" | "cyl_bessel_i1" => vec![(between(-720.0, 720.0), None)],
        "llrint" | "lrint" | "llround" | "lround" => vec![(between(-2f64.powi(62), 2f64.powi(62)), None)],
        "ilogb" | "llogb" => vec![(between(format.unrank(1), format.unrank(format.rank(infinity) - 1)), None)],
        "jn" | "yn" => vec![(between(32.0, 1000.0), unit)],
        _ => vec![(Domain::ALL, None)],
    };
    ranges.retain(|(_, unit)| has_unit || unit.is_none());
    (usize::from(name == "jn" || name == "yn"), ranges)
}

/// Annex G leaves a sign open when an argument is NaN, or when the angle of an exponential is infinite.
fn angle_of(name: &str) -> Option<usize> {
    [["csin", "ccos", "ctan", ""], ["cexp", "csinh", "ccosh", "ctanh"]].iter().position(|names| names.contains(&name))
}

fn case(
    format: Format,
    expression: String,
    arity: usize,
    reference: impl Fn(&[Float]) -> Float + Send + Sync + 'static,
) -> Case {
    match arity {
        1 => Case::new(format, expression, move |point: [Float; 1]| reference(&point)),
        2 => Case::new(format, expression, move |point: [Float; 2]| reference(&point)),
        3 => Case::new(format, expression, move |point: [Float; 3]| reference(&point)),
        _ => Case::new(format, expression, move |point: [Float; 4]| reference(&point)),
    }
}

pub fn checks(function: &'static MathFunction, format: Format) -> Vec<Check> {
    let (name, mut checks) = (function.name, Vec::new());
    let ((expressions, domains), twins) = (expressions(function, format), expressions(function, Format::Double).0);
    let (limited, ranges) = ranges(name, format);
    let is_complex = function.signature[0] == Slot::Complex;
    for (output, expression) in expressions.iter().enumerate().filter(|_| applies(function, format)) {
        for &(range, unit) in &ranges {
            let (mut expression, angle) = (expression.clone(), angle_of(name));
            if is_complex {
                let infinite = angle.map_or("0".to_owned(), |at| format!("__builtin_isinf({})", ["x", "y"][at]));
                expression =
                    format!("({{ double v = {expression}; x != x || y != y || {infinite} ? __builtin_fabs(v) : v; }})");
            }
            let mut case = case(format, expression, domains.len(), move |point| {
                let value = reference::results(name, format, point).swap_remove(output);
                let is_open = point.iter().any(Float::is_nan) || angle.is_some_and(|at| point[at].is_infinite());
                if is_complex && is_open { value.abs() } else { value }
            });
            for (at, &domain) in domains.iter().enumerate() {
                case = case.domain(at, if at == limited && range != Domain::ALL { range } else { domain });
            }
            case = adjust(name, format, output, case);
            if let Some(unit) = unit {
                case = case.absolute(unit);
            }
            if format == Format::Float && domains.len() == 1 && !function.per_format {
                case = case.twin(&twins[output]);
            }
            let bound = function.bound.map(|bound| match precision(format) {
                Some(precision) => bound[precision as usize],
                None => bound[0].min(1),
            });
            checks.push(Check { function, case, bound: unit.map(|_| 1).or(bound), absolute: unit.is_some() });
        }
    }
    checks
}

fn adjust(name: &'static str, format: Format, output: usize, case: Case) -> Case {
    let all_within = |case: Case, low, high| (0..4).fold(case, |case, at| case.domain(at, Domain::between(low, high)));
    let modulus = move |point: [Float; 4]| {
        reference::results(name, format, &point).iter().fold(accuracy::exact(0.0), Float::hypot)
    };
    match name {
        "fmax" | "fmin" => case.any_zero(),
        "jn" | "yn" => case.domain(0, Domain::integers(-20.0, 20.0)),
        "powi" => case.domain(0, Domain::between(0.5, 2.0)).domain(1, Domain::integers(-8.0, 8.0)),
        "mad" | "divide" | "recip" => {
            (0..case.arity()).fold(case, |case, at| case.domain(at, Domain::between(0.25, 4.0)))
        }
        "pown" if precision(format).is_some() => case.domain(1, Domain::integers(-2f64.powi(62), 2f64.powi(62))),
        "scalbln" if precision(format).is_some() => case.domain(1, Domain::integers(-2f64.powi(40), 2f64.powi(40))),
        "lgamma_r" if output == 1 => case.domain(0, Domain::between(-0.96875, 100.0)).at(&[-1.5]).at(&[-2.5]),
        "cpow" => {
            let near_one =
                [[1.0001, 0.001, 5000.0, 30.0], [0.6, 0.8, 1000.0, 0.0], [0.6, 0.8, 1e6, 0.0], [-1.0, 1e-7, 2.0, 1.0]];
            let case = all_within(case, -12.0, 12.0)
                .domain(0, Domain::between(-40.0, 40.0))
                .domain(1, Domain::between(0.01, 40.0));
            near_one.iter().fold(case, |case, point| case.at(point)).relative_to(modulus)
        }
        "mul" => all_within(case, -1e18, 1e18).relative_to(modulus),
        "div" => all_within(case, -1e38, 1e38).domain(2, Domain::between(1e-30, 1e38)).relative_to(modulus),
        // MPC's time grows with the hyperbolic part.
        "ctan" | "ctanh" => {
            let hyperbolic = usize::from(name == "ctan");
            let far = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN].into_iter();
            let points =
                far.flat_map(|far| [0.0, 1.0, -2.0, f64::INFINITY, f64::NAN].map(|angle| [[far, angle], [angle, far]]));
            points.fold(case.domain(hyperbolic, Domain::between(-400.0, 400.0)), |case, point| {
                case.at(&point[hyperbolic])
            })
        }
        _ => case,
    }
}
