//! Kernels from the generator. `MEMORY_SEEDS=1000..3000` tries others; one seed alone prints its source and remarks.

use std::ops::Range;

use fastrand::Rng;
use testkit::{Backend, Source, map_on_every_core, value_test};

use super::check::Checker;
use super::generator::{self, Kernel};
use super::layout::Overlap;
use crate::builds::seeds_from;

const QUICK_SEEDS: Range<u64> = 0..240;
const KERNELS_IN_A_SOURCE: u64 = 20;
const CASES_OF_A_KERNEL: u64 = 16;

/// Parts of the remarks that the kernels must bring about between them.
const REWRITES: [&str; 8] = [
    "its loads come first",
    "its rows move 16 bytes at a time",
    "pairs of lanes share",
    "stays in registers",
    "its arrays do not overlap",
    "its stride is one element",
    "a later block",
    "adjacent fields become",
];

/// A source's flags follow from its seeds, so a seed that runs alone is built as it was among the others.
fn flags(seed: u64) -> ([&'static str; 2], Overlap) {
    let source = (seed / KERNELS_IN_A_SOURCE) as usize;
    let level = ["-O2", "-O3"][source % 2];
    match source % 3 {
        0 => ([level, "-fno-strict-aliasing"], Overlap::Freely),
        _ => ([level, "-fstrict-aliasing"], Overlap::ByWholeElements),
    }
}

fn first_failure(checker: &Checker, seed: u64, kernel: &Kernel) -> Option<String> {
    let (flags, overlap) = flags(seed);
    (0..CASES_OF_A_KERNEL).find_map(|case| {
        let overlap = if kernel.is_restrict || case % 3 == 0 { Overlap::Never } else { overlap };
        let problem = checker.check(kernel, overlap, &mut Rng::with_seed(seed << 16 | case)).err()?;
        Some(format!("seed {seed}, case {case}, {}: {problem}\n{}", flags.join(" "), kernel.text))
    })
}

/// The failures, and the remarks.
fn try_seeds(seeds: &[u64], on: Backend) -> (Vec<String>, String) {
    let kernels: Vec<_> = seeds.iter().map(|&seed| generator::kernel(seed)).collect();
    let text = kernels.iter().fold(generator::prelude(), |text, kernel| text + &kernel.text);
    let (flags, _) = flags(seeds[0]);
    if seeds.len() == 1 {
        println!("// {}{text}", flags.join(" "));
    }
    let checker = Checker::new(Source::c(text).flags(flags).flags(["-w", "-Rpass=nvptx"]), on);
    if seeds.len() == 1 {
        println!("{}", checker.remarks());
    }
    // Each is shown at once, because a fault on the GPU ends the test.
    let failures = seeds.iter().zip(&kernels).filter_map(|(&seed, kernel)| first_failure(&checker, seed, kernel));
    (failures.inspect(|failure| eprintln!("{failure}")).collect(), checker.remarks().to_owned())
}

value_test! {
    fn kernels_compute_what_stock_clang_does(on) {
        let seeds: Vec<_> = seeds_from("MEMORY_SEEDS", QUICK_SEEDS).collect();
        let sources = seeds.chunk_by(|seed, next| seed / KERNELS_IN_A_SOURCE == next / KERNELS_IN_A_SOURCE);
        let (failures, remarks): (Vec<_>, String) = map_on_every_core(sources, |it| try_seeds(it, on)).into_iter().unzip();
        let failures = failures.concat();
        let summary: Vec<_> = failures.iter().filter_map(|failure| failure.lines().next()).collect();
        assert!(failures.is_empty(), "{} kernels fail:\n{}", failures.len(), summary.join("\n"));
        for rewrite in REWRITES.iter().filter(|_| seeds.iter().copied().eq(QUICK_SEEDS)) {
            assert!(remarks.contains(rewrite), "no kernel has the remark \"{rewrite}\"");
        }
    }
}
