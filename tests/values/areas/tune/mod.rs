//! `nvptx-tune` changes no result: code built with the plugin is compared, bit for bit, with stock clang's.

mod generator;
mod random;
mod rewrites;
mod video;

use fastrand::Rng;
use testkit::{Backend, Source, args};

use crate::builds::Builds;

/// Two warps, so that barriers matter.
const THREADS: usize = 64;
/// The words that each thread may write, and those that all may read.
const ROW: usize = 128;
const INPUTS: usize = 1024;

/// Words at the ends of their bytes, halves and whole.
const EDGES: [u32; 12] =
    [0, 1, 0x7f, 0x80, 0xffff, 0x7f7f_7f7f, 0x7fff_7fff, 0x7fff_ffff, 0x8000_0000, 0x8000_8000, 0x8080_8080, u32::MAX];

fn words(seed: u64, count: usize) -> Vec<u32> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| if rng.u8(..4) == 0 { EDGES[rng.usize(..EDGES.len())] } else { rng.u32(..) }).collect()
}

fn with_flags(source: Source) -> Source {
    source.flags(["-fno-strict-aliasing", "-Rpass=nvptx-tune"])
}

/// The kernels of this area take an output, an input and a number.
impl Builds {
    fn of(source: Source, on: Backend) -> Self {
        Self::new(with_flags(source), on)
    }

    /// `context` is shown if they differ.
    #[track_caller]
    fn assert_same(&self, kernel: &str, input: &[u32], number: u32, context: &str) {
        let before = words(0, THREADS * ROW);
        let [tuned, stock] = [&self.ours, &self.stock].map(|program| {
            let mut output = before.clone();
            let outcome = program.try_run(kernel, THREADS, args![&mut output, input, number]);
            outcome.unwrap_or_else(|fault| panic!("{kernel} failed with {number}: {}\n{context}", fault.reason));
            output
        });
        assert!(stock != before, "{kernel} writes nothing\n{context}");
        if let Some(at) = (0..stock.len()).find(|&at| tuned[at] != stock[at]) {
            let (thread, word, found, expected) = (at / ROW, at % ROW, tuned[at], stock[at]);
            panic!(
                "{kernel} with {number}: word {word} of thread {thread} is {found:#x}, not {expected:#x}\n{context}"
            );
        }
    }
}
