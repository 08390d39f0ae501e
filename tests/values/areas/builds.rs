//! What the areas that compare the plugin's code with stock clang's have in common.

use std::ops::Range;

use testkit::{Backend, Program, Source};

/// One source, built with the plugin and without it.
pub struct Builds {
    pub ours: Program,
    pub stock: Program,
}

impl Builds {
    pub fn new(source: Source, on: Backend) -> Self {
        let [ours, stock] = Self::sources(source).map(|source| source.build(on));
        Builds { ours, stock }
    }

    /// ptxas contracts as the shape of the code suggests, so it is told not to.
    pub fn sources(source: Source) -> [Source; 2] {
        let source = source.flags(["-ffp-contract=off", "-fverify-intermediate-code"]);
        [source.clone(), source.without_plugin()]
    }

    #[track_caller]
    pub fn assert_remark(&self, text: &str) {
        assert!(self.ours.diagnostics.contains(text), "no remark says \"{text}\":\n{}", self.ours.diagnostics);
    }
}

/// The seeds that an environment variable names as `START..END`, or else `default`.
pub fn seeds_from(variable: &str, default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var(variable) else { return default };
    let (start, end) = text.split_once("..").unwrap_or_else(|| panic!("{variable} is START..END"));
    start.parse().unwrap()..end.parse().unwrap()
}
