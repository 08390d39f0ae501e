use super::{BLOCKS, assert_same, build, ptx_of};
use crate::builds::{Builds, seeds_from};
use fastrand::Rng;
use testkit::{Backend, Program, value_test};

const THREADS: u32 = 37;

/// The same builds, with the output and the input starting this many bytes into their buffers.
fn moved(builds: &Builds, bytes: [usize; 2], on: Backend) -> Builds {
    let [ours, stock] = [&builds.ours, &builds.stock].map(|program| {
        let lines = program.ptx.lines().map(|line| {
            let parameter = (0..2).find(|at| line.contains("ld.param") && line.ends_with(&format!("_param_{at}];")));
            match (parameter, line.split([' ', '\t', ',']).find(|word| word.starts_with("%rd"))) {
                (Some(at), Some(register)) => format!("{line}\nadd.s64 {register}, {register}, {};\n", bytes[at]),
                _ => format!("{line}\n"),
            }
        });
        Program::from_ptx(&[lines.collect::<String>()], on)
    });
    Builds { ours, stock }
}

/// `bytes` are what each thread has of each buffer. The buffers end where the last thread's part does.
#[track_caller]
fn compare(builds: &Builds, kernels: &[(impl AsRef<str>, usize)], shifts: &[[usize; 2]], on: Backend) {
    for &shift in shifts {
        let builds = moved(builds, shift, on);
        for (kernel, bytes) in kernels {
            let length = (bytes * (BLOCKS * THREADS) as usize + shift[0].max(shift[1])).div_ceil(4);
            assert_same(&builds, kernel.as_ref(), [THREADS, 1, 1], length, BLOCKS * THREADS);
        }
    }
}

/// Reads and writes most of a record's fields in some order, through pointers that may be equal.
fn random_kernel(seed: u64) -> (String, usize) {
    let mut rng = Rng::with_seed(seed);
    let types = [("unsigned char", 1), ("short", 2), ("u32", 4), ("float", 4), ("double", 8)];
    let ((ty, bytes), fields) = (types[rng.usize(..types.len())], [2, 3, 4, 6, 8, 16][rng.usize(..6)]);
    let mut order = |count| {
        let mut all: Vec<_> = (0..fields).collect();
        rng.shuffle(&mut all);
        all.truncate(fields - usize::from(rng.u8(..4) == 0));
        all.into_iter().map(|field| (field, count)).collect::<Vec<_>>()
    };
    let mut steps = [order(0), order(1), order(2), order(3)].concat();
    for _ in 0..rng.u8(..4) {
        let (from, to) = (rng.usize(..steps.len()), rng.usize(..steps.len()));
        steps.swap(from, to);
    }
    let statement = |(field, kind)| match kind {
        0 => format!("v = v * 3 + from[{field}];"),
        1 => format!("v = v - to[{field}];"),
        2 => format!("to[{field}] = v += 1;"),
        _ if seed.is_multiple_of(3) => format!("v += from[{field}];"),
        _ => String::new(),
    };
    let body: String = steps.into_iter().map(statement).collect();
    let from = if seed.is_multiple_of(2) { "in" } else { "(n & 2 ? out : in)" };
    let text = format!(
        "TEST(random{seed}) {{ {ty} v = 1, *to = ({ty} *)out + {fields}l * I, *from = ({ty} *){from} + {fields}l * I; {body} }}\n"
    );
    (text, bytes * fields)
}

value_test! {
    fn records_at_every_alignment(on) {
        let builds = build("
            struct Pair { float re, im; };
            struct Mixed { float x; int count; short low, high; float y; };
            TEST(pairs) { Pair z = ((Pair *)in)[I]; ((Pair *)out)[I] = {z.re * z.re - z.im * z.im, 2 * z.re * z.im}; }
            TEST(mixed) { Mixed m = ((Mixed *)in)[I]; ((Mixed *)out)[I] = {m.y + 1, m.low + m.count, m.high, 3, m.x * 2}; }
            TEST(strided) {
                u32 sum = 0;
                for (int i = 4 * X; i < 4 * (int)n; i += 4 * blockDim.x) sum += in[i] * in[i + 1] + (in[i + 2] ^ in[i + 3]);
                out[I] = sum;
            }
            TEST(barrier) {
                __shared__ u32 seen[64];
                const u32 *from = in + 4l * I;
                seen[X] = from[0] * from[1] + from[2] * from[3];
                __syncthreads();
                out[I] = seen[blockDim.x - 1 - X];
            }", on);
        let kernels = [("pairs", 8), ("mixed", 16), ("strided", 16), ("barrier", 16)];
        kernels.iter().for_each(|(kernel, _)| assert!(ptx_of(&builds, kernel).contains("ld.global.v"), "{kernel}"));
        compare(&builds, &kernels, &[[0, 0], [4, 0], [0, 4], [8, 8], [0, 12], [16, 16]], on);
    }

    fn random_records(on) {
        let seeds = seeds_from("RESHAPE_SEEDS", 0..48);
        let (texts, sizes): (Vec<_>, Vec<_>) = seeds.clone().map(random_kernel).unzip();
        let builds = build(&texts.concat(), on);
        let kernels: Vec<_> = seeds.zip(sizes).map(|(seed, bytes)| (format!("random{seed}"), bytes)).collect();
        assert!(kernels.iter().filter(|it| ptx_of(&builds, &it.0).contains("global.v")).count() >= kernels.len() / 3);
        compare(&builds, &kernels, &[[0, 0], [8, 0]], on);
    }
}
