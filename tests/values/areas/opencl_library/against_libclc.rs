//! The host compares our results with libclc's. A GPU's are compared with the host's, and so need no libclc.

use super::halves;
use super::header::{OVERLOADS, Overload};
use super::samples::{Element, parse};
use fastrand::Rng;
use testkit::{Backend, Program, Source, args, value_test};

const LIBCLC: &str = "/usr/lib/clc/nvptx64--.bc";
const THREADS: usize = 128;
/// The bytes of one argument or result of one thread: two of the largest vector.
const SLOT: usize = 256;
const MOST_ARGUMENTS: usize = 3;
const CASES_IN_KERNEL: usize = 40;

/// The arguments for which OpenCL defines a function's result.
#[derive(Clone, Copy, PartialEq)]
enum Domain {
    Any,
    Finite,
    /// The last two in rising order, and neither NaN.
    Bounds,
    /// Real numbers below 4, for an absolute tolerance to make sense.
    Small,
    /// The same, with the first below the second.
    Edges,
    /// Any but large and special doubles, with which libclc reads past its tables.
    SmallDoubles,
    NearOne,
    Bits24,
    /// Within the result's type.
    Representable,
}

#[derive(Clone, Copy)]
enum Tolerance {
    /// The same bits, or two NaNs.
    Exact,
    Ulps(u64),
    /// So many units in the last place of 1.
    Absolute(f64),
}

/// Names, of which one that ends in `*` is a prefix.
type Row = (&'static str, Domain, Tolerance);

const ARITHMETIC: &[Row] = &[
    ("abs abs_diff add_sat sub_sat hadd rhadd clz popcount rotate", Domain::Any, Tolerance::Exact),
    ("mul_hi mad_hi mad_sat upsample step sign any all bitselect select shuffle*", Domain::Any, Tolerance::Exact),
    ("mul24 mad24", Domain::Bits24, Tolerance::Exact),
    ("min max", Domain::Finite, Tolerance::Ulps(0)),
    ("clamp", Domain::Bounds, Tolerance::Ulps(0)),
    ("degrees radians", Domain::Any, Tolerance::Ulps(2)),
    ("mix dot cross", Domain::Small, Tolerance::Absolute(64.0)),
    ("smoothstep", Domain::Edges, Tolerance::Absolute(8.0)),
    ("length distance normalize", Domain::Any, Tolerance::Ulps(8)),
    ("fast_length fast_distance fast_normalize", Domain::Small, Tolerance::Ulps(16)),
];
/// `tests/accuracy` holds these to their bounds. Here the point is OpenCL's forms and special values.
static MATH: &[Row] = &[
    ("is* signbit ceil floor trunc round rint fabs copysign fdim fma fmod remainder", Domain::Any, Tolerance::Exact),
    ("frexp ldexp ilogb logb modf nan nextafter remquo", Domain::Any, Tolerance::Exact),
    ("fmax fmin maxmag minmag fract", Domain::Any, Tolerance::Ulps(0)),
    (
        "acos* asin* atan* cbrt cos* erf* exp* hypot log* pow* rootn rsqrt sin* sqrt tan*",
        Domain::SmallDoubles,
        Tolerance::Ulps(16),
    ),
    ("half_* mad lgamma* tgamma", Domain::NearOne, Tolerance::Absolute(64.0)),
];
const CONVERSIONS: &[Row] = &[("convert_*", Domain::Representable, Tolerance::Exact)];
const ACCESSES: &[Row] = &[("vload* vstore*", Domain::Any, Tolerance::Exact)];

struct Case {
    overload: &'static Overload,
    domain: Domain,
    tolerance: Tolerance,
}

/// Every scalar overload, and one in `rarity` of the others. `by_hand` has the other address spaces.
fn cases(rows: &[Row], rarity: usize) -> Vec<Case> {
    let mut rng = Rng::with_seed(1);
    let case = |overload: &'static Overload| {
        let name = &overload.name;
        let matches = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |it| name.starts_with(it));
        let &(_, domain, tolerance) = rows.iter().find(|(names, ..)| names.split(' ').any(matches))?;
        let is_global = overload.parameters.iter().all(|ty| !ty.contains('*') || ty.contains("__global"));
        let is_scalar =
            overload.parameters.iter().chain([&overload.result]).filter_map(|ty| parse(ty)).all(|it| it.1 == 1);
        let is_taken = is_scalar || domain == Domain::Small || super::is_drawn(rarity, &mut rng);
        // A half's neighbours and classes are not those of the float that stands in for it.
        let has_reference = rows.as_ptr() != MATH.as_ptr()
            || !overload.parameters.iter().chain([&overload.result]).any(|ty| ty.contains("half"));
        (is_global && is_taken && has_reference).then_some(Case { overload, domain, tolerance })
    };
    OVERLOADS.iter().filter_map(case).collect()
}

impl Case {
    /// Its lines in a kernel. An index is 1, so that a wrong stride shows.
    fn code(&self, index: usize, prefix: &str) -> String {
        let Overload { result, name, parameters } = self.overload;
        let output = format!("(out + {})", index * THREADS * SLOT);
        let argument = |(at, ty): (usize, &String)| {
            let input = format!("(in + {})", (index * MOST_ARGUMENTS + at) * THREADS * SLOT);
            match ty.as_str() {
                "size_t" => "one".to_owned(),
                _ if ty.contains("const") => format!("({ty}){input}"),
                _ if ty.contains('*') => format!("({ty})({output} + {})", if result == "void" { 0 } else { SLOT / 2 }),
                _ => format!("*(__global {ty} *){input}"),
            }
        };
        let call = format!(
            "{prefix}{name}({});\n",
            parameters.iter().enumerate().map(argument).collect::<Vec<_>>().join(", ")
        );
        if result == "void" { call } else { format!("*(__global {result} *){output} = {call}") }
    }

    /// Where libclc 22 departs from the specification. `by_hand` and the accuracy tests have these arguments.
    fn libclc_errs(&self, element: Element, value: f64) -> bool {
        match self.overload.name.as_str() {
            "sign" | "normalize" => value.is_nan(),
            "mad_sat" => element == Element::Integer { bits: 64, is_signed: true } && !(0.0..2e9).contains(&value),
            "exp" | "exp2" => value < -87.0,
            "ldexp" if !element.is_real() => !(-20.0..1e6).contains(&value),
            "ldexp" if value.is_nan() => true,
            "fmod" | "ldexp" | "remainder" | "remquo" => value != 0.0 && value.abs() < 1e-30,
            name if name.contains("_sat") => value.is_nan(),
            name if name.contains("half") && (name.ends_with("_rtp") || name.ends_with("_rtn")) => {
                value != 0.0 && value.abs() < 2f64.powi(-24)
            }
            _ => false,
        }
    }

    fn sample(&self, element: Element, position: usize, rng: &mut Rng) -> u64 {
        let result = parse(&self.overload.result).map(|it| it.0);
        loop {
            let word = element.sample(rng);
            let value = element.value(word);
            let fits = match (self.domain, result) {
                (Domain::Edges, _) if position < 2 => return element.near(rng.f64() + 2.0 * position as f64 - 1.5),
                (Domain::Small | Domain::Edges, _) => return element.near(rng.f64() * 8.0 - 4.0),
                (Domain::NearOne, _) => return element.near(rng.f64() * 0.75 + 0.5),
                (Domain::SmallDoubles, _) => element.bits() < 64 || (0.01..100.0).contains(&value.abs()),
                (Domain::Finite, _) => value.is_finite(),
                (Domain::Bounds, _) => position == 0 || !value.is_nan(),
                (Domain::Bits24, _) => value.abs() < f64::from(1 << 23),
                (Domain::Representable, Some(Element::Integer { bits, is_signed }))
                    if element.is_real() && !self.overload.name.contains("_sat") =>
                {
                    let end = 2f64.powi(bits as i32 - i32::from(is_signed));
                    value.floor() >= if is_signed { -end } else { 0.0 } && value.ceil() < end
                }
                _ => true,
            };
            if fits && !self.libclc_errs(element, value) {
                return word;
            }
        }
    }

    /// Fills the slots of all threads, which lie argument by argument.
    fn fill(&self, slots: &mut [u8], rng: &mut Rng) {
        for thread in 0..THREADS {
            let mut columns: Vec<(usize, Element, Vec<u64>)> = Vec::new();
            for (at, ty) in self.overload.parameters.iter().enumerate() {
                let Some((element, width)) = parse(ty) else { continue };
                let count = if ty.contains("const") { 32 } else { width };
                columns.push((at, element, (0..count).map(|_| self.sample(element, at, rng)).collect()));
            }
            if let (Domain::Bounds, [_, (_, element, lows), (.., highs)]) = (self.domain, &mut columns[..]) {
                let is_above = |a, b| match element.is_real() {
                    true => element.value(a) > element.value(b),
                    false => element.integer(a) > element.integer(b),
                };
                let pairs = lows.iter_mut().zip(highs).filter(|(low, high)| is_above(**low, **high));
                pairs.for_each(|(low, high)| std::mem::swap(low, high));
            }
            for (at, element, words) in columns {
                let slot = &mut slots[(at * THREADS + thread) * SLOT..];
                words.into_iter().enumerate().for_each(|(lane, word)| element.write(slot, lane, word));
            }
        }
    }

    fn agrees(&self, element: Element, ours: u64, theirs: u64) -> bool {
        let Element::Real { fraction, .. } = element else { return ours == theirs };
        let (a, b) = (element.value(ours), element.value(theirs));
        match self.tolerance {
            _ if a.is_nan() || b.is_nan() => a.is_nan() && b.is_nan(),
            Tolerance::Exact => ours == theirs,
            Tolerance::Ulps(most) => element.ulps(ours, theirs) <= most,
            Tolerance::Absolute(units) => (a - b).abs() <= units * 2f64.powi(-(fraction as i32)),
        }
    }

    /// The first difference. Around what a store writes, the whole slot must agree.
    fn difference(&self, inputs: &[u8], ours: &[u8], theirs: &[u8]) -> Option<String> {
        let pointee = self.overload.parameters.last().filter(|ty| ty.contains('*') && !ty.contains("const"));
        let parts = match (parse(&self.overload.result), pointee.and_then(|ty| parse(ty))) {
            (None, Some((element, _))) => [Some((element, SLOT / element.size())), None],
            (result, second) => [result, second],
        };
        let mut parts = parts.into_iter().zip([0, SLOT / 2]);
        parts.find_map(|(part, start)| self.difference_in(part?, inputs, &ours[start..], &theirs[start..]))
    }

    fn difference_in(
        &self,
        (element, width): (Element, usize),
        inputs: &[u8],
        ours: &[u8],
        theirs: &[u8],
    ) -> Option<String> {
        let parameters = &self.overload.parameters;
        let mut places = (0..THREADS).flat_map(|thread| (0..width).map(move |lane| (thread, lane)));
        let words = |thread: usize, lane| [ours, theirs].map(|bytes| element.read(&bytes[thread * SLOT..], lane));
        let (thread, lane) = places.find(|&(thread, lane)| {
            let [ours, theirs] = words(thread, lane);
            ours != theirs && !self.agrees(element, ours, theirs)
        })?;
        let argument = |(at, ty): (usize, &String)| {
            let ((element, width), slot) = (parse(ty)?, &inputs[(at * THREADS + thread) * SLOT..]);
            Some((0..width).map(|lane| element.value(element.read(slot, lane))).collect::<Vec<_>>())
        };
        let arguments: Vec<_> = parameters.iter().enumerate().filter_map(argument).collect();
        let [ours, theirs] = words(thread, lane).map(|word| format!("{:?} ({word:#x})", element.value(word)));
        Some(format!("{} of {arguments:?}: lane {lane} is {ours}, not {theirs}\n", self.overload))
    }
}

fn kernels(cases: &[Case], for_libclc: bool) -> Source {
    let kernel = |(number, cases): (usize, &[Case])| {
        let (mut stand_ins, mut body) = (String::new(), String::new());
        for (index, case) in cases.iter().enumerate() {
            let stand_in = halves::stand_in(case.overload).filter(|_| for_libclc);
            body += &case.code(index, if stand_in.is_some() { "own_" } else { "" });
            stand_ins.extend(stand_in);
        }
        format!(
            "{stand_ins}KERNEL void k{number}(__global char *out, __global char *in, ulong one) {{
                in += THREAD * {SLOT}; out += THREAD * {SLOT};\n{body}}}\n"
        )
    };
    super::source(&cases.chunks(CASES_IN_KERNEL).enumerate().map(kernel).collect::<String>())
}

fn differences(cases: &[Case], on: Backend) -> String {
    let ours = kernels(cases, false).build(on).resident();
    let link = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBCLC, "-w"];
    let reference = match on {
        Backend::Host => kernels(cases, true).without_plugin().flags(link).lower().ptx,
        Backend::Gpu => ours.ptx.clone(),
    };
    let programs = [ours, Program::from_ptx(&[reference], Backend::Host)];
    let (mut rng, mut report) = (Rng::with_seed(2), String::new());
    let (input_bytes, output_bytes) = (MOST_ARGUMENTS * THREADS * SLOT, THREADS * SLOT);
    for (number, cases) in cases.chunks(CASES_IN_KERNEL).enumerate() {
        let mut inputs = vec![0u8; cases.len() * input_bytes];
        cases.iter().zip(inputs.chunks_mut(input_bytes)).for_each(|(case, slots)| case.fill(slots, &mut rng));
        let [ours, theirs] = programs.each_ref().map(|program| {
            let mut outputs = vec![0x11u8; cases.len() * output_bytes];
            program.run(&format!("k{number}"), THREADS, args![&mut outputs, &inputs, 1u64]);
            outputs
        });
        for (at, case) in cases.iter().enumerate() {
            let outputs = at * output_bytes;
            report.extend(case.difference(&inputs[at * input_bytes..], &ours[outputs..], &theirs[outputs..]));
        }
    }
    report
}

fn check(rows: &[Row], rarity: usize, on: Backend) {
    let cases = cases(rows, rarity);
    for name in rows.iter().flat_map(|(names, ..)| names.split(' ')) {
        assert!(cases.iter().any(|case| case.overload.name.starts_with(name.trim_end_matches('*'))), "no {name}");
    }
    let parts = cases.chunks(10 * CASES_IN_KERNEL);
    let report = testkit::map_on_every_core(parts, |part| differences(part, on)).concat();
    assert!(report.is_empty(), "{} of {} overloads differ:\n{report}", report.lines().count(), cases.len());
}

value_test! {
    fn arithmetic(on) needs(since_llvm22, "libclc's bitcode is LLVM 22's") {
        check(ARITHMETIC, 12, on);
    }

    fn math(on) needs(since_llvm22, "libclc's bitcode is LLVM 22's") {
        check(MATH, 40, on);
    }

    fn conversions(on) needs(since_llvm22, "libclc's bitcode is LLVM 22's") {
        check(CONVERSIONS, 100, on);
    }

    fn loads_and_stores(on) needs(since_llvm22, "libclc's bitcode is LLVM 22's") {
        check(ACCESSES, 5, on);
    }
}
