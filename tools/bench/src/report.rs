//! The results as Markdown tables.

use crate::compile::Compiler::{self, Clang, ClangFast, Nvcc, NvccFast, Plugin, PluginFast};
use crate::kernel::{KINDS, Kind};
use crate::measure::Row;

/// The rows of each kind that has any.
pub fn by_kind<'a>(rows: &'a [Row<'a>]) -> impl Iterator<Item = (&'static Kind, Vec<&'a Row<'a>>)> {
    let groups = KINDS.iter().map(|kind| (kind, rows.iter().filter(|row| row.kernel.kind == kind).collect::<Vec<_>>()));
    groups.filter(|(_, rows)| !rows.is_empty())
}

pub fn geometric_mean(ratios: impl Iterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<_> = ratios.map(f64::ln).collect();
    (!logarithms.is_empty()).then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}

fn times(ratio: Option<f64>) -> String {
    ratio.map_or_else(|| "-".to_owned(), |ratio| format!("{ratio:.2}x"))
}

/// A table whose first column is text and whose others are numbers.
fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let body: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {} |\n|---|{}\n{body}", header.join(" | "), "---:|".repeat(N - 1))
}

fn summary(rows: &[Row]) -> String {
    let lines = by_kind(rows).map(|(kind, rows)| {
        let ratios = |baseline, compiler| rows.iter().filter_map(move |row| row.ratio(baseline, compiler));
        [
            kind.title.to_owned(),
            rows.len().to_string(),
            times(geometric_mean(rows.iter().map(|row| row.speedup()))),
            times(geometric_mean(ratios(Nvcc, Plugin))),
            times(ratios(Clang, Plugin).reduce(f64::min)),
            times(geometric_mean(rows.iter().filter_map(|row| row.fast_math_speedup()))),
        ]
    });
    table(["geometric means", "kernels", "speed-up", "over nvcc", "worst over clang", "fast-math speed-up"], lines)
}

fn details(rows: &[&Row]) -> String {
    let lines = rows.iter().map(|row| {
        let time = |compiler: Compiler| match row.milliseconds.get(&compiler) {
            Some(time) => format!("{:.1}", time * 1e3),
            None if row.differences.contains_key(&compiler) => "wrong".to_owned(),
            None => "-".to_owned(),
        };
        [
            format!("`{}`{}", row.kernel.name, if row.faults.is_empty() { "" } else { " (wrong result)" }),
            time(Nvcc),
            time(Clang),
            time(Plugin),
            times(Some(row.speedup())),
            format!("{:.0e}", row.differences[&Plugin]).replace("0e0", "0"),
            time(NvccFast),
            time(ClangFast),
            time(PluginFast),
            times(row.fast_math_speedup()),
        ]
    });
    table(
        [
            "kernel",
            "nvcc",
            "clang",
            "plugin",
            "speed-up",
            "difference",
            "nvcc fast",
            "clang fast",
            "plugin fast",
            "speed-up",
        ],
        lines,
    )
}

pub fn markdown(rows: &[Row], gpu: &str) -> String {
    let sections: String =
        by_kind(rows).map(|(kind, rows)| format!("\n## {}\n\n{}", kind.title, details(&rows))).collect();
    format!(
        "# Benchmark results\n\n\
         Written by `scripts/bench.sh` on an {gpu}. Times are medians, in microseconds, at `-O3`.\n\
         The speed-up is the plugin's over the faster of nvcc and stock clang. The difference is the largest relative\n\
         one between its output and nvcc's. Fast math is clang's `-ffast-math` and nvcc's `--use_fast_math`. Its\n\
         speed-up is again over the faster of the two, leaving out one whose result is then wrong.\n\n\
         {}{sections}",
        summary(rows)
    )
}
