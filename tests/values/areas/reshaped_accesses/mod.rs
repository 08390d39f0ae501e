//! Wide fields, padded rows, reductions that a warp finishes and threads that trade their numbers change no result: each is
//! compared, bit for bit, with stock clang's code.

mod fields;
mod padding;
mod reductions;
mod thread_order;

use crate::builds::Builds;
use fastrand::Rng;
use testkit::{Backend, Grid, Source, args};

const PRELUDE: &str = "
    typedef unsigned u32;
    #define TEST(name) KERNEL void name(u32 *out, const u32 *in, u32 n)
    #define X threadIdx.x
    #define Y threadIdx.y
    #define Z threadIdx.z
    #define THREADS (blockDim.x * blockDim.y * blockDim.z)
    #define T ((Z * blockDim.y + Y) * blockDim.x + X)
    #define I (blockIdx.x * THREADS + T)
";

const BLOCKS: u32 = 2;

/// Words that are ordinary numbers as floats, and in pairs as doubles.
fn words(seed: u64, count: usize) -> Vec<u32> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| rng.u32(0x3f00_0000..0x4100_0000)).collect()
}

/// Its kernels take an output, an input and a number.
fn build(text: &str, on: Backend) -> Builds {
    let flags = ["-O3", "-fno-strict-aliasing", "-Rpass=nvptx-optimize-memory"];
    Builds::new(Source::cuda(PRELUDE.to_owned() + text).flags(flags), on)
}

/// The PTX of one of our kernels.
fn ptx_of<'a>(builds: &'a Builds, kernel: &str) -> &'a str {
    builds.ours.ptx.split(".entry ").find(|text| text.starts_with(&format!("{kernel}("))).expect("it is a kernel")
}

/// Both buffers have `length` words.
#[track_caller]
fn assert_same(builds: &Builds, kernel: &str, threads: [u32; 3], length: usize, number: u32) {
    let (before, input, grid) = (words(0, length), words(1, length), Grid { blocks: [BLOCKS, 1, 1], threads });
    let [ours, stock] = [&builds.ours, &builds.stock].map(|program| {
        let mut output = before.clone();
        program.run(kernel, grid, args![&mut output, &input, number]);
        output
    });
    assert!(stock != before, "{kernel} writes nothing in blocks of {threads:?}");
    let wrong = (0..length).find(|&at| ours[at] != stock[at]);
    assert_eq!(wrong, None, "a word of {kernel} differs, in blocks of {threads:?} with {number}");
}
