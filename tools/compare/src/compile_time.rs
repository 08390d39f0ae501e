//! The device's share of a build, from clang's `-fproc-stat-report`.

use std::collections::HashMap;

/// The CPU seconds of each ptxas and of the compile that fed it. A line is `"tool","output",wall µs,user µs,KiB`.
pub fn on_device(report: &str) -> Option<f64> {
    // A parallel build mixes the steps of several outputs.
    let mut previous_step = HashMap::new();
    let mut total = None;
    for line in report.lines() {
        let [_, user, _, names] = line.rsplitn(4, ',').collect::<Vec<_>>()[..] else { continue };
        let (Some((tool, output)), Ok(user)) = (names.split_once(','), user.parse::<u64>()) else { continue };
        let compile = previous_step.insert(output, user).unwrap_or(0);
        if tool.contains("ptxas") {
            *total.get_or_insert(0) += compile + user;
        }
    }
    total.map(|microseconds| microseconds as f64 / 1e6)
}

#[test]
fn counts_only_the_device_steps_of_mixed_outputs() {
    let report = r#""clang","a,b.o",9,300000,9
"clang","c.o",9,100000,9
"ptxas","a,b.o",9,50000,9
"ptxas","c.o",9,50000,9
"fatbinary","c.o",9,1000,9
"clang","c.o",9,700000,9"#;
    assert_eq!(on_device(report), Some(0.5));
    assert_eq!(on_device(r#""clang","c.o",9,700000,9"#), None);
}
