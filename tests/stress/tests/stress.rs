use std::process::Command;
use testkit::tools;

fn stress(arguments: &[&str]) -> String {
    let output = tools::capture(Command::new(env!("CARGO_BIN_EXE_stress")).args(arguments), "").unwrap();
    assert_eq!(output.code, Some(0), "{}{}", output.stdout, output.stderr);
    output.stdout
}

#[test]
fn random_modules_are_compiled_or_refused() {
    let counts = stress(&["random", "0", "200"]);
    let accepted: u32 = counts.split_once("200 modules: ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    assert!(accepted >= 140, "too few reach the back end: {counts}");
}

/// ptxas stopped on 4794's debug information. The others changed on a second run, or without saying so.
#[test]
fn seeds_beyond_the_quick_range_that_are_hard() {
    for seed in [1293, 3623, 4794] {
        stress(&["random", &seed.to_string(), &(seed + 1).to_string()]);
    }
}

/// Eight times the size may take twice eight times as long; a square would take 64 times.
#[test]
fn tuning_takes_time_in_proportion_to_size() {
    const SIZE: usize = 500;
    const NOISE_MILLISECONDS: u32 = 250;
    let milliseconds = |shape, size: usize| {
        let printed = stress(&["measure", shape, &size.to_string(), "nvptx-tune"]);
        printed.split(' ').next().unwrap().parse::<u32>().unwrap()
    };
    let loops = ["counted-loops", "constant-loops", "short-loops", "strided-loops", "switched-loops"];
    let others =
        ["small-branches", "branch-depth", "copies", "parameter-copies", "callees", "calls-of-a-long-function"];
    for shape in loops.into_iter().chain(others) {
        // A shared processor's speed can halve between two measurements, so the middle of three pairs counts.
        let mut pairs = [(); 3].map(|()| (milliseconds(shape, SIZE), milliseconds(shape, 8 * SIZE)));
        pairs.sort_by_key(|&(small, large)| i64::from(large) - 16 * i64::from(small));
        let (small, large) = pairs[1];
        assert!(large <= 16 * small + NOISE_MILLISECONDS, "{shape} takes {small} ms, and then {large}");
    }
}

#[test]
fn depth_does_not_overflow_a_small_stack() {
    for shape in
        ["call-depth", "errors-in-depth", "real-depth", "sum-depth", "guard-depth", "variables", "constant-depth"]
    {
        stress(&["measure", shape, "5000"]);
    }
}
