//! Division by a reciprocal in `nvptx-optimize-memory` is exact: it is compared with stock clang's, bit for bit.

use fastrand::Rng;
use testkit::{Backend, Grid, Program, Source, args, value_test};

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

fn build_both(source: Source, on: Backend) -> [Program; 2] {
    let source = source.flags(["-fverify-intermediate-code", "-Rpass=nvptx-optimize-memory"]);
    let [ours, stock] = [source.clone(), source.without_plugin()].map(|it| it.build(on));
    for remark in ["an index is divided by a reciprocal", "an integer is divided by a reciprocal"] {
        assert!(ours.diagnostics.contains(remark), "no remark says \"{remark}\":\n{}", ours.diagnostics);
    }
    [ours, stock]
}

fn check(on: Backend, ty: &str, unsigned: &str, bits: u32) {
    let [mut ours, stock] = build_both(Source::c(KERNELS).flags([format!("-DT={ty}"), format!("-DU={unsigned}")]), on);
    let threads = if on == Backend::Gpu { 16 * THREADS } else { THREADS };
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

/// Divisions of mixed types that feed each other, among stores, branches and loops.
fn statements(rng: &mut Rng, depth: u32) -> String {
    let statement = |rng: &mut Rng| {
        let [to, from, other, size] = [6, 6, 6, 4].map(|count| rng.u8(..count));
        let ty = ["int", "unsigned", "long", "u64", "long"][rng.usize(..5)];
        let by = if rng.u8(..6) == 0 { format!("v{other}") } else { format!("s{size}") };
        // It is neither 0 nor -1.
        let by = format!("({ty}){by} & ~1 | 2");
        match rng.u8(..if depth == 0 { 8 } else { 10 }) {
            0 | 1 => format!("v{to} = ({ty})v{from} / ({by});"),
            2 => format!("v{to} = ({ty})v{from} % ({by});"),
            3 | 4 => format!("v{to} = ({ty})v{from} % ({by}), v{from} = ({ty})v{from} / ({by});"),
            5 => format!("v{to} = v{from} * s{size} + v{other};"),
            6 => format!("s{size} = ({ty})s{} / (({ty})s{size} & ~1 | 2);", other % 4),
            7 => format!("out[{to}] += v{from};"),
            8 => format!("if (v{from} & 2) {{ {} }}", statements(rng, depth - 1)),
            _ => format!("for (u64 k = 0; k < (s{size} & 3); k++) {{ v{to} = t + k; {} }}", statements(rng, depth - 1)),
        }
    };
    (0..rng.u8(2..8)).map(|_| statement(rng) + "\n").collect()
}

value_test! {
    fn random_kernels(on) {
        let mut rng = Rng::with_seed(0);
        let kernels = Vec::from_iter((0..if on == Backend::Gpu { 12 } else { 60 }).map(|at| format!("
            KERNEL void test{at}(u64 *restrict out, const u64 *restrict in) {{
                const u64 *sizes = in + 4 * __nvvm_read_ptx_sreg_ctaid_x();
                u64 t = THREAD, s0 = sizes[0], s1 = sizes[1], s2 = sizes[2], s3 = sizes[3];
                u64 v0 = t, v1 = t * s0, v2 = t + s1, v3 = s2, v4 = t * 999 + s3, v5 = in[t];
                out += 8 * t;
                {}
                out[6] = v0 + 3 * v1 + 5 * v2, out[7] = v3 + 3 * v4 + 5 * v5;
            }}", statements(&mut rng, 2))));
        let source = Source::c("typedef unsigned long u64;".to_owned() + &kernels.concat());
        let [ours, stock] = build_both(source, on);
        let input = Vec::from_iter((0..1024).map(|at| operand(&mut rng, [8, 20, 33, 64][at / 256])));
        for (at, text) in kernels.iter().enumerate() {
            let [found, expected] = [&ours, &stock].map(|program| {
                let mut output = vec![0u64; 8 * input.len()];
                program.run(&format!("test{at}"), Grid::new(256, 4), args![&mut output, &input]);
                output
            });
            assert!(found == expected, "{text}");
        }
    }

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
