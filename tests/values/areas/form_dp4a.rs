//! Sums of byte products keep their values for every sign, length and alignment.

use testkit::{Source, args, value_test};

const LENGTHS: usize = 72;
/// Each thread takes one length and one pair of starting offsets.
const OFFSETS: [[usize; 2]; 5] = [[0, 0], [16, 4], [4, 8], [1, 0], [0, 2]];

const PRELUDE: &str = "
    typedef signed char s8;
    typedef unsigned char u8;
    typedef s8 s8x8 __attribute__((ext_vector_type(8), aligned(1)));
    typedef int i32x8 __attribute__((ext_vector_type(8)));
    static const int offsets[][2] = {{0, 0}, {16, 4}, {4, 8}, {1, 0}, {0, 2}};
    #define SUM(name, A, B, ...) KERNEL void name(long *out, A *a, B *b, unsigned first) { \\
        int n = THREAD % 72; \\
        a += offsets[THREAD / 72][0], b += offsets[THREAD / 72][1]; \\
        __VA_ARGS__; \\
        out[THREAD] = sum; \\
    }\n";

type Reference = fn(&[u8], &[u8], usize) -> i64;

fn s(byte: u8) -> i64 {
    (byte as i8).into()
}

fn u(byte: u8) -> i64 {
    byte.into()
}

fn dot(a: &[u8], b: &[u8], n: usize, [left, right]: [fn(u8) -> i64; 2]) -> i64 {
    (0..n).map(|k| left(a[k]) * right(b[k])).sum()
}

/// The element types, code that leaves `sum`, and what it should be.
const SUMS: &[(&str, &str, Reference)] = &[
    ("s8, s8", "int sum = 7; for (int k = 0; k < n; k++) sum += a[k] * b[k]", |a, b, n| 7 + dot(a, b, n, [s, s])),
    ("u8, u8", "int sum = 0; while (n--) sum += *a++ * *b++", |a, b, n| dot(a, b, n, [u, u])),
    ("u8, s8", "long sum = 1L << 40; for (long k = 0; k < n; k++) sum += a[k] * b[k]", |a, b, n| {
        (1 << 40) + dot(a, b, n, [u, s])
    }),
    ("s8, u8", "short sum = 0; for (int k = 0; k < n; k++) sum += a[k] * b[k]", |a, b, n| {
        (dot(a, b, n, [s, u]) as i16).into()
    }),
    ("s8, s8", "int sum = 0; for (unsigned k = 0; k < n; k++) sum += a[first + k] * b[first + k]", |a, b, n| {
        dot(a, b, n, [s, s])
    }),
    ("s8, s8", "int sum = 0; for (int k = 0; k < n; k++) sum += a[k] * b[k * n]", |a, b, n| {
        (0..n).map(|k| s(a[k]) * s(b[k * n])).sum()
    }),
    (
        "s8, s8",
        "int sum = 0, norm = 0; for (int k = 0; k < n; k++) sum += a[k] * b[k], norm += a[k] * a[k]; sum ^= norm",
        |a, b, n| dot(a, b, n, [s, s]) ^ dot(a, a, n, [s, s]),
    ),
    (
        "s8, u8",
        "int sum = 0; for (int k = 0; k < n; k++) sum += a[2 * k] * b[2 * k] + a[2 * k + 1] * b[2 * k + 1]",
        |a, b, n| dot(a, b, 2 * n, [s, u]),
    ),
    (
        "s8, s8",
        "int *c = (int *)&out[THREAD]; *c = 1; for (int k = 0; k < n; k++) *c += a[k] * b[k]; int sum = *c",
        |a, b, n| 1 + dot(a, b, n, [s, s]),
    ),
    ("s8, u8", "int sum = 0; for (int k = 0; k < 14; k++) sum += a[k] * b[k]", |a, b, _| dot(a, b, 14, [s, u])),
    (
        "u8, u8",
        "int sum = a[0] + 2 * a[1] - 7 * a[2] + 100 * a[3] + 3 * a[4] + 5 * a[5] + 9 * a[6] + 11 * a[7]",
        |a, _, _| dot(a, &[1, 2, 249, 100, 3, 5, 9, 11], 8, [u, s]),
    ),
    (
        "s8, s8",
        "int x, y, sum = 0; __builtin_memcpy(&x, a, 4), __builtin_memcpy(&y, b, 4);
        for (int k = 0; k < 4; k++) sum += (s8)(x >> 8 * k) * (u8)(y >> 8 * k)",
        |a, b, _| dot(a, b, 4, [s, u]),
    ),
    (
        "s8, s8",
        "int sum = __builtin_reduce_add(
        __builtin_convertvector(*(s8x8 *)a, i32x8) * __builtin_convertvector(*(s8x8 *)b, i32x8))",
        |a, b, _| dot(a, b, 8, [s, s]),
    ),
];

/// Every value, the extremes often, in no short cycle.
fn bytes(seed: u32) -> Vec<u8> {
    let states = std::iter::successors(Some(seed), |x| Some(x.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    let byte = |x: u32| [0x80, 0xff, 0x7f].get((x >> 13) as usize % 8).copied().unwrap_or((x >> 24) as u8);
    states.map(byte).take(LENGTHS * LENGTHS + 16).collect()
}

value_test! {
    fn sums_keep_their_values(on) {
        let kernels = SUMS.iter().enumerate().map(|(at, (types, code, _))| format!("SUM(sum{at}, {types}, {code})\n"));
        let program = Source::c(PRELUDE.to_owned() + &kernels.collect::<String>()).build(on);
        let (a, b) = (bytes(1), bytes(2));
        for (at, (_, code, reference)) in SUMS.iter().enumerate() {
            let entry = program.ptx.split(".entry ").find(|entry| entry.starts_with(&format!("sum{at}("))).unwrap();
            assert!(entry.contains("dp4a"), "no dp4a for {code}");
            let mut sums = vec![0i64; LENGTHS * OFFSETS.len()];
            program.run(&format!("sum{at}"), sums.len(), args![&mut sums, &a, &b, 0u32]);
            for (thread, sum) in sums.into_iter().enumerate() {
                let (n, [from_a, from_b]) = (thread % LENGTHS, OFFSETS[thread / LENGTHS]);
                assert_eq!(sum, reference(&a[from_a..], &b[from_b..], n), "{code}, n = {n}, at {from_a} and {from_b}");
            }
        }
    }

    fn shifted_indices_are_not_neighbours(on) {
        let source = "KERNEL void sum(int *out, signed char *a, signed char *b) {
            int i = THREAD;
            out[i] = a[i << 1] * b[0] + a[i << 2] * b[1] + a[i << 3] * b[2] + a[i << 4] * b[3];
        }";
        // C's shifts carry no `nsw`, which products by powers of two keep as they become shifts.
        let products = (1..=4).fold(source.to_owned(), |text, by| text.replace(&format!("<< {by}"), &format!("* {}", 1 << by)));
        let (a, b) = (bytes(1), bytes(2));
        let expected: Vec<_> = (0..64).map(|i| (0..4).map(|k| s(a[i << (k + 1)]) * s(b[k])).sum::<i64>() as i32).collect();
        for source in [source, &products] {
            let mut sums = vec![0i32; expected.len()];
            Source::c(source).build(on).run("sum", sums.len(), args![&mut sums, &a, &b]);
            assert_eq!(sums, expected);
        }
    }

    fn a_total_that_overlaps_its_factors_is_seen(on) {
        let source = "KERNEL void sum(signed char *a, int at, int n) {
            int *total = (int *)(a + at);
            for (int k = 0; k < n; k++) *total += a[k] * a[k];
        }";
        let program = Source::c(source).build(on);
        assert!(program.ptx.contains("dp4a"));
        for at in [0, 28, 32] {
            let (mut a, mut expected) = (bytes(3), bytes(3));
            for k in 0..32 {
                let total = i32::from_le_bytes(expected[at..at + 4].try_into().unwrap());
                let total = total.wrapping_add(s(expected[k]).pow(2) as i32);
                expected[at..at + 4].copy_from_slice(&total.to_le_bytes());
            }
            program.run("sum", 1, args![&mut a, at as i32, 32i32]);
            assert_eq!(a[..36], expected[..36], "at {at}");
        }
    }
}
