//! Every row of the math table, in every type, against its bound.

mod cases;
mod operands;
mod reference;
mod report;
#[allow(dead_code, unused_imports, reason = "the passes use the rest")]
#[path = "../../../../passes/src/tables/math/mod.rs"]
mod table;

use accuracy::{Case, Format, Measurement, Suite};
use cases::{Check, FORMATS};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};
use table::{FUNCTIONS, MathFunction, Supplier};
use testkit::{Backend, Source, tools, value_test};

pub struct Outcome {
    function: &'static MathFunction,
    format: Format,
    bound: Option<u64>,
    absolute: bool,
    measured: Measurement,
}

/// Measures the rows in groups, on every core. `MATH_ROWS=sin,cexp` picks some.
fn measure(formats: &[Format], run: impl Fn(Vec<Case>, String) -> Vec<Vec<Measurement>> + Sync) -> Vec<Outcome> {
    let picked = env::var("MATH_ROWS").ok();
    let is_picked =
        |row: &&MathFunction| picked.as_ref().is_none_or(|names| names.split(',').any(|name| name == row.name));
    let rows: Vec<_> = FUNCTIONS.iter().filter(is_picked).collect();
    assert!(!rows.is_empty(), "MATH_ROWS names no row of the table");
    let cores = testkit::cores();
    let groups = formats.iter().flat_map(|&format| (0..cores).map(move |group| (format, group)));
    let measure_group = |(format, group): (Format, usize)| -> Vec<Outcome> {
        let rows = || rows.iter().skip(group).step_by(cores);
        let declare = |row| [format, Format::Double].map(|format| cases::declaration(row, format)).concat();
        let checks = rows().flat_map(|row| cases::checks(row, format));
        let (cases, limits): (Vec<_>, Vec<_>) =
            checks.map(|Check { function, case, bound, absolute }| (case, (function, bound, absolute))).unzip();
        let measurements = run(cases, rows().map(|row| declare(row)).collect());
        let outcomes = limits.into_iter().zip(measurements).flat_map(|((function, bound, absolute), measurements)| {
            measurements.into_iter().map(move |measured| Outcome { function, format, bound, absolute, measured })
        });
        outcomes.collect()
    };
    testkit::map_on_every_core(groups, measure_group).into_iter().flatten().collect()
}

/// C with a unit of OpenCL linked in, so that the names of both are built in. Products fuse as freely as in CUDA.
fn source(text: String) -> Source {
    static OPENCL: LazyLock<PathBuf> = LazyLock::new(|| {
        let path = tools::profile_folder().join("opencl.bc");
        let flags = "-x cl --target=nvptx64-nvidia-cuda -c -emit-llvm - -o".split(' ');
        tools::run(tools::tool("clang").args(flags).arg(&path), "").unwrap();
        path
    });
    Source::c(text).flags([
        "-w",
        "-ffp-contract=fast",
        "-Xclang",
        "-mlink-bitcode-file",
        "-Xclang",
        OPENCL.to_str().unwrap(),
    ])
}

/// A row with no stated bound must still be near its value on the mild arguments that it is given.
const NEAR: u64 = 32;

fn assert_within_bounds(outcomes: &[Outcome]) {
    let describe = |it: &Outcome| {
        format!("{} {:?}: {} > {:?} at {}", it.function.name, it.format, it.measured.ulps, it.bound, it.measured.worst)
    };
    let failures: Vec<_> =
        outcomes.iter().filter(|it| it.measured.ulps > it.bound.unwrap_or(NEAR)).map(describe).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

value_test! {
    fn rows_meet_their_bounds(on) {
        let outcomes = measure(&FORMATS, |cases, declarations| {
            let suite = Suite::build_with(&cases, on, |text| source(declarations + &text));
            let measure = |index: usize| {
                let case: &Case = &cases[index];
                let is_narrow_unary = case.arity() == 1 && matches!(case.format, Format::Half | Format::BFloat);
                let count = if on == Backend::Host { 150 } else if is_narrow_unary { 1 << 16 } else { 10_000 };
                let sweep = (on == Backend::Gpu).then(|| suite.sweep_one(index)).flatten();
                sweep.into_iter().chain([suite.sample_one(index, count)]).collect()
            };
            (0..cases.len()).map(measure).collect()
        });
        if let (Backend::Gpu, Some(path)) = (on, env::var_os("ACCURACY_TABLE")) {
            fs::write(path, report::page(&outcomes)).unwrap();
        }
        assert_within_bounds(&outcomes);
    }
}

#[test]
fn calls_on_constants_fold_within_the_bounds() {
    let outcomes = measure(&FORMATS[..2], |cases, declarations| {
        let cases: Vec<_> = cases.into_iter().map(|case| case.on_constants(8)).collect();
        let source = |text: String| source(declarations + &text).flags(["-mllvm", "-nvptx-passes=no-link-libdevice"]);
        // With libdevice left out, a call that did not fold fails in ptxas.
        Suite::build_with(&cases, Backend::Host, source).sample(60).into_iter().map(|measured| vec![measured]).collect()
    });
    assert_within_bounds(&outcomes);
    let from_library = outcomes.iter().filter(|it| it.function.supplier == Supplier::Libdevice);
    let inexact: Vec<_> = from_library.filter(|it| it.measured.inexact > 0).map(|it| it.function.name).collect();
    assert!(inexact.is_empty(), "exact results are missed by {inexact:?}");
}
