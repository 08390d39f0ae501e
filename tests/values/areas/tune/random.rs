//! Kernels from the generator. `TUNE_SEEDS=1000..3000` tries others.

use super::{Builds, INPUTS, generator, words};
use crate::builds::seeds_from;
use std::ops::Range;
use testkit::{Source, map_on_every_core, value_test};

const QUICK_SEEDS: Range<u64> = 0..240;
const KERNELS_IN_A_SOURCE: usize = 30;

/// The kernels must bring about each of these remarks.
const REWRITES: [&str; 11] = [
    "becomes a population count",
    "becomes selects",
    "constant offset from a neighbour's",
    "copied or filled 16 bytes at a time",
    "copied or filled 4 bytes at a time",
    "ends with one branch",
    "gets a copy for each value",
    "is read by lane",
    "is unrolled by",
    "is unrolled to the end",
    "trips at once",
];

fn seeds() -> Range<u64> {
    seeds_from("TUNE_SEEDS", QUICK_SEEDS)
}

fn source_of(seeds: impl IntoIterator<Item = u64>) -> Source {
    Source::c(generator::PRELUDE.to_owned() + &seeds.into_iter().map(generator::kernel).collect::<String>())
}

/// The kind of each instruction, in order. Debug information changes their numbers.
fn operations(source: Source) -> Vec<String> {
    let ir = source.lower().ir();
    let lines =
        ir.lines().filter(|line| line.starts_with("  ") && !line.contains("#dbg_") && !line.contains("@llvm.dbg."));
    lines
        .filter_map(|line| line.split_whitespace().find(|word| word.starts_with(char::is_alphabetic)))
        .map(Into::into)
        .collect()
}

#[test]
fn debug_information_changes_no_code() {
    let source = source_of(seeds().take(KERNELS_IN_A_SOURCE));
    let (plain, debugged) = (operations(source.clone()), operations(source.flag("-g")));
    assert!(plain == debugged, "{} instructions without -g, and {} with it", plain.len(), debugged.len());
}

value_test! {
    fn kernels_compute_what_stock_clang_does(on) {
        let seeds: Vec<_> = seeds().collect();
        let remarks = map_on_every_core(seeds.chunks(KERNELS_IN_A_SOURCE), |seeds| {
            let level = ["-O2", "-O3"][seeds[0] as usize / KERNELS_IN_A_SOURCE % 2];
            let builds = Builds::of(source_of(seeds.iter().copied()).flag(level), on);
            for &seed in seeds {
                // Between them, the two numbers take each side of every uniform test.
                let number = (seed % 61) as u32;
                for number in [number, number ^ 63] {
                    builds.assert_same(&format!("k{seed}"), &words(seed, INPUTS), number, &generator::kernel(seed));
                }
            }
            builds.ours.diagnostics
        })
        .concat();
        let counts = REWRITES.map(|text| (text, remarks.matches(text).count()));
        assert!(counts.iter().all(|&(_, count)| count > 0), "a rewrite is never reached: {counts:?}");
    }
}
