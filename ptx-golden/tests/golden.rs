//! Each file in `inputs/` gives a snapshot of its IR before and after the passes, and of its PTX.
//!
//! Snapshots are taken with libdevice not linked, so they hold none of its code. `INSTA_UPDATE=always` rewrites them.

use std::fs;

use testkit::Source;

fn for_each_input(check: impl Fn(String)) {
    insta::glob!("../inputs", "*.ll", |path| check(fs::read_to_string(path).expect("the input is readable")));
}

/// Drops what says nothing about the passes: comments, blank lines and the module's header.
fn essentials(text: &str) -> String {
    let noise = [";", "//", "source_filename", "target "];
    let lines =
        text.lines().filter(|line| !line.trim().is_empty() && !noise.iter().any(|start| line.starts_with(start)));
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}

#[test]
fn snapshot() {
    for_each_input(|input| {
        let lowered = Source::ir(&input).pass("nvptx-passes<no-link-libdevice>").lower();
        let parts = [("IR before", &input), ("IR after", &lowered.ir()), ("PTX", &lowered.ptx)];
        let text = parts.map(|(title, text)| format!("==== {title}\n{}", essentials(text))).join("\n");
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(text);
        });
    });
}

#[test]
fn the_linked_result_assembles() {
    for_each_input(|input| assert!(Source::ir(input).lower().assemble().starts_with(b"\x7fELF")));
}
