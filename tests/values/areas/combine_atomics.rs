//! `nvptx-combine-atomics` gives results that some order of the lanes could give. Where the order cannot matter, they are
//! stock clang's bit for bit.

use fastrand::Rng;
use testkit::{Backend, Grid, Program, Source, args, value_test};

/// A thread does up to `TRIPS` atomics. `n` decides at run time how many neighbours share a cell.
const KERNELS: &str = "
    typedef unsigned long long u64;
    typedef long long i64;
    #define ID(name) __nvvm_read_ptx_sreg_##name()
    #define SHARED static __attribute__((address_space(3)))
    #define PARAMETERS u64 *memory, u64 *seen, const u64 *values, const int *trips, unsigned n
    #define BODY(T, step) \\
        SHARED u64 tile[64]; \\
        unsigned x = ID(tid_x), row = ID(tid_y) + ID(ntid_y) * ID(tid_z), t = x + ID(ntid_x) * row; \\
        if (t == 0) for (int i = 0; i < 64; i++) tile[i] = memory[i]; \\
        __syncthreads(); \\
        _Pragma(\"nounroll\") for (int k = 0; k < trips[t]; k++) { \\
            T *cell = (T *)((IS_SHARED ? (u64 *)tile : memory) + (x / n + row + k) % 64), value = *(T *)(values + 3 * t + k); \\
            step; \\
        } \\
        __syncthreads(); \\
        if (t == 0 && IS_SHARED) for (int i = 0; i < 64; i++) memory[i] = tile[i];
    #define TEST(name, T, operation, operand) \\
        KERNEL void name(PARAMETERS) { BODY(T, __atomic_fetch_##operation(cell, operand, __ATOMIC_RELAXED)) } \\
        KERNEL void name##_used(PARAMETERS) { \\
            BODY(T, *(T *)(seen + 3 * t + k) = __atomic_fetch_##operation(cell, operand, __ATOMIC_RELAXED)) \\
        }
";
const CELLS: usize = 64;
const TRIPS: usize = 3;
/// Whole warps, a last one that is partly filled, and warps that span rows.
const BLOCKS: [[u32; 3]; 5] = [[96, 1, 1], [45, 1, 1], [16, 5, 1], [8, 3, 3], [32, 2, 2]];

struct Case {
    /// The arguments of `TEST` after its name.
    text: String,
    /// Of the bits that the type has in a cell or a value.
    mask: u64,
    apply: Box<dyn Fn(u64, u64) -> u64>,
    draw: fn(&mut Rng) -> u64,
    /// Whether every order leaves the same bits.
    commutes: bool,
}

fn integer_cases(bits: u32) -> Vec<Case> {
    let (unsigned, signed) = if bits == 32 { ("unsigned", "int") } else { ("u64", "i64") };
    let mask = u64::MAX >> (64 - bits);
    let case = |ty, operation, operand, apply: fn(u64, u64) -> u64| Case {
        text: format!("{ty}, {operation}, {operand}"),
        mask,
        // At the top of the word, both widths wrap and compare alike.
        apply: Box::new(move |old, value| apply(old << (64 - bits), value << (64 - bits)) >> (64 - bits)),
        // High words often tie, and few values are all it takes to fill an `or`.
        draw: |rng| [rng.u64(..), rng.u32(..).into(), !u64::from(rng.u32(..)), 1 << rng.u32(..64)][rng.usize(..4)],
        commutes: true,
    };
    let count = Box::new(move |old: u64, _| old.wrapping_add(5) & mask);
    vec![
        case(unsigned, "add", "value", u64::wrapping_add),
        case(unsigned, "sub", "value", u64::wrapping_sub),
        case(unsigned, "and", "value", |a, b| a & b),
        case(unsigned, "or", "value", |a, b| a | b),
        case(unsigned, "xor", "value", |a, b| a ^ b),
        case(unsigned, "min", "value", u64::min),
        case(unsigned, "max", "value", u64::max),
        case(signed, "min", "value", |a, b| (a as i64).min(b as i64) as u64),
        case(signed, "max", "value", |a, b| (a as i64).max(b as i64) as u64),
        Case { apply: count, ..case(unsigned, "add", "5", u64::wrapping_add) },
    ]
}

/// Sums that round, exact ones, subnormals, negative zeros, and infinities and NaNs.
macro_rules! float_cases {
    ($name:literal, $real:ty, $bits:ty) => {{
        let case = |commutes, draw| Case {
            text: format!("{}, add, value", $name),
            mask: <$bits>::MAX.into(),
            apply: Box::new(|a, b| (<$real>::from_bits(a as $bits) + <$real>::from_bits(b as $bits)).to_bits().into()),
            draw,
            commutes,
        };
        [
            case(false, |rng| ((rng.f64() * f64::from(1 << rng.u8(..12))) as $real).to_bits().into()),
            case(true, |rng| <$real>::from(rng.i8(..)).to_bits().into()),
            case(true, |rng| rng.u64(..1000)),
            case(true, |_| <$real>::to_bits(-0.0).into()),
            case(false, |rng| {
                let specials = [<$real>::INFINITY, <$real>::NEG_INFINITY, <$real>::NAN];
                specials.get(rng.usize(..100)).unwrap_or(&1.0).to_bits().into()
            }),
        ]
    }};
}

impl Case {
    /// A sum's NaN may have any payload.
    fn canonical(&self, bits: u64) -> u64 {
        let is_nan = self.text.starts_with("float") && f32::from_bits(bits as u32).is_nan()
            || self.text.starts_with("double") && f64::from_bits(bits).is_nan();
        if is_nan { self.mask } else { bits }
    }

    fn check(&self, [ours, stock]: &[Program; 2], name: &str, block: [u32; 3], n: u32, rng: &mut Rng) {
        let (grid, threads) = (Grid { blocks: [1; 3], threads: block }, block.iter().product::<u32>() as usize);
        let mut draw = |count| Vec::from_iter((0..count).map(|_| (self.draw)(rng) & self.mask));
        let (before, values) = (draw(CELLS), draw(TRIPS * threads));
        let fewest = rng.choice([0, 0, 2]).expect("there are some");
        let trips = Vec::from_iter((0..threads).map(|_| rng.i32(fewest..=TRIPS as i32)));
        let run = |program: &Program, kernel: &str| {
            let (mut memory, mut seen) = (before.clone(), vec![0u64; values.len()]);
            program.run(kernel, grid, args![&mut memory, &mut seen, &values, &trips, n]);
            (memory, seen)
        };
        let context = format!("{}, in a block of {block:?} with n = {n}", self.text);
        let (after, seen) = run(ours, &format!("{name}_used"));
        if self.commutes {
            let expected = run(stock, name).0;
            assert_eq!([&after, &run(ours, name).0], [&expected; 2], "{context}");
        }

        // In any order, each value that a cell holds is read by one atomic, or is its last.
        let (mut written, mut read) = (Vec::from_iter(before.into_iter().enumerate()), Vec::new());
        read.extend(after.into_iter().enumerate());
        for (t, k) in (0..threads).flat_map(|t| (0..trips[t] as usize).map(move |k| (t, k))) {
            let (width, at) = (block[0] as usize, TRIPS * t + k);
            let cell = (t % width / n as usize + t / width + k) % CELLS;
            read.push((cell, seen[at]));
            written.push((cell, (self.apply)(seen[at], values[at])));
        }
        for list in [&mut written, &mut read] {
            list.iter_mut().for_each(|it| it.1 = self.canonical(it.1));
            list.sort();
        }
        assert_eq!(read, written, "{context}");
    }
}

fn build_both(source: Source, on: Backend, rewrites: usize) -> [Program; 2] {
    let source = source.flags(["-fno-strict-aliasing", "-fverify-intermediate-code", "-Rpass=nvptx-combine-atomics"]);
    let programs = [source.clone(), source.without_plugin()].map(|it| it.build(on));
    assert!(programs[0].ptx.matches("activemask").count() >= rewrites, "{}", programs[0].diagnostics);
    programs
}

fn check_all(on: Backend, sm: u32, is_shared: bool, cases: &[Case]) {
    let tests: String = cases.iter().enumerate().map(|(at, case)| format!("TEST(test{at}, {})\n", case.text)).collect();
    let source = Source::c(KERNELS.to_owned() + &tests).sm(sm).flag(format!("-DIS_SHARED={}", u8::from(is_shared)));
    let (programs, mut rng) = (build_both(source, on, 2 * cases.len()), Rng::with_seed(sm.into()));
    let mut shapes = Vec::from_iter(BLOCKS.into_iter().flat_map(|block| [1024, 32, 16, 8, 3].map(|n| (block, n))));
    for (at, case) in cases.iter().enumerate() {
        rng.shuffle(&mut shapes[1..]);
        // Each launch on a GPU starts a process.
        let count = if on == Backend::Gpu { 2 } else { shapes.len() };
        for &(block, n) in &shapes[..count] {
            case.check(&programs, &format!("test{at}"), block, n, &mut rng);
        }
    }
}

value_test! {
    fn floats(on) {
        check_all(on, 90, true, &float_cases!("float", f32, u32));
    }

    fn doubles(on) {
        check_all(on, 90, true, &float_cases!("double", f64, u64));
    }

    fn words(on) {
        check_all(on, 90, false, &integer_cases(32));
    }

    fn long_words(on) {
        check_all(on, 90, false, &integer_cases(64));
    }

    fn long_words_in_shared_memory_without_redux(on) {
        check_all(on, 70, true, &integer_cases(64));
    }

    fn divergent_callers(on) {
        let source = Source::cuda("
            __shared__ float sum;
            __shared__ unsigned long long bits;
            __device__ __attribute__((noinline)) void add(int x) { atomicAdd(&sum, x), atomicAdd(&bits, 0x1ffffffffull * x); }
            KERNEL void test(unsigned long long *out, const int *in) {
                if (threadIdx.x == 0) sum = bits = 0;
                __syncthreads();
                int x = in[THREAD];
                if (x & 1) add(x);
                else for (int k = 0; k < (x & 6); k++) add(k - x);
                __syncthreads();
                out[2 * blockIdx.x] = __float_as_uint(sum), out[2 * blockIdx.x + 1] = bits;
            }");
        let mut rng = Rng::with_seed(1);
        let input = Vec::from_iter((0..4 * 1000).map(|_| rng.i32(-500..500)));
        let [ours, stock] = build_both(source, on, 2).map(|program| {
            let mut output = [0u64; 8];
            program.run("test", Grid::new(4, 1000), args![&mut output, &input]);
            output
        });
        assert_eq!(ours, stock);
    }
}
