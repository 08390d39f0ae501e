//! Division by a reciprocal in `nvptx-optimize-memory` is exact: it is compared with stock clang's, bit for bit.

use fastrand::Rng;
use testkit::{Backend, Grid, Source, args, value_test};

/// Each has a run of results for each thread. `in` holds pairs of a dividend and a divisor.
const KERNELS: &str = "
    typedef unsigned long long u64;
    #define BLOCK __nvvm_read_ptx_sreg_ctaid_x()

    // The loop keeps the divisor. The dividends are the given one, and those around the multiple nearest to it.
    KERNEL void in_loop(u64 *out, const u64 *in, int n) {
        T d = in[2 * THREAD + 1], x = in[2 * THREAD];
        #pragma nounroll
        for (int k = 0; k < n; k++) {
            if (d == -1 && (U)x == (U)1 << (8 * sizeof x - 1)) x++;
            T rest = x % d;
            out[8 * THREAD + k] = (u64)(x / d) * 0x9e3779b97f4a7c15 + rest;
            x = (U)x - rest - (k & 1);
        }
    }

    // Splits an index by a block's own sizes. One divisor is a quotient, and one result is stored half-way.
    KERNEL void split(u64 *out, const u64 *restrict in, int n) {
        const u64 *sizes = in + 8 * BLOCK;
        T i = (U)sizes[0] + __nvvm_read_ptx_sreg_tid_x(), a = sizes[1], b = sizes[3], c = sizes[5];
        if (a == -1 || b == -1 || c == -1) return;
        out += 8 * THREAD;
        T x = i % a, y = i / a % b, z = i / a / b % c, w = i / a / b / c, v = i % a / b % c;
        out[0] = x, out[1] = y, out[2] = z, out[3] = w, out[4] = v;
        T part = a / b;
        if (part != 0 && part != -1) out[5] = i / part, out[6] = i % part % c;
    }

    // Outside a loop, and with nothing known of the dividend.
    KERNEL void shared(u64 *out, const u64 *restrict in, int n) {
        T d = in[2 * BLOCK + 1], x = in[2 * THREAD], y = in[2 * THREAD + 1];
        if (d != -1) out[8 * THREAD] = x / d, out[8 * THREAD + 1] = y % d;
    }
";
const THREADS: usize = 1 << 14;

/// Of every length and both signs, and often beside a power of two.
fn operand(rng: &mut Rng, most_bits: u32) -> u64 {
    let top = 1u64 << rng.u32(..most_bits);
    let size = if rng.bool() { top | rng.u64(..top) } else { top.wrapping_add_signed(rng.i64(-3..=3)) };
    if most_bits > 31 && rng.u8(..4) == 0 { size.wrapping_neg() } else { size }
}

fn check(on: Backend, ty: &str, unsigned: &str, bits: u32) {
    let source = Source::c(KERNELS).flags([format!("-DT={ty}"), format!("-DU={unsigned}")]);
    let source = source.flags(["-fverify-intermediate-code", "-Rpass=nvptx-optimize-memory"]);
    let (mut ours, stock) = (source.build(on), source.without_plugin().build(on));
    for remark in ["an index is divided by a reciprocal", "an integer is divided by a reciprocal"] {
        assert!(ours.diagnostics.contains(remark), "no remark says \"{remark}\":\n{}", ours.diagnostics);
    }
    let threads = if on == Backend::Gpu { 64 * THREADS } else { THREADS };
    for (seed, most_bits) in [(0, bits), (1, 31), (2, bits.min(33))] {
        let mut rng = Rng::with_seed(seed);
        let input = Vec::from_iter(
            (0..2 * threads).map(|_| (operand(&mut rng, most_bits) << (64 - bits) >> (64 - bits)).max(1)),
        );
        ours = ours.with_worst_approximations(seed);
        for kernel in ["in_loop", "split", "shared"] {
            let [found, expected] = [&ours, &stock].map(|program| {
                let mut output = vec![0u64; 8 * threads];
                program.run(kernel, Grid::new(threads as u32 / 8, 8), args![&mut output, &input, 4i32]);
                output
            });
            let wrong = (0..found.len()).find(|&at| found[at] != expected[at]);
            assert_eq!(wrong, None, "{kernel} of {ty}, with seed {seed}");
        }
    }
}

value_test! {
    fn unsigned_words(on) {
        check(on, "unsigned", "unsigned", 32);
    }

    fn signed_words(on) {
        check(on, "int", "unsigned", 32);
    }

    fn unsigned_long_words(on) {
        check(on, "u64", "u64", 64);
    }

    fn signed_long_words(on) {
        check(on, "long", "u64", 64);
    }
}
