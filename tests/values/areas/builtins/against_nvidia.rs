//! Every builtin and fallback against NVIDIA's own: a builtin against nvcc with NVIDIA's headers, and an intrinsic's
//! fallback against its instruction.
//!
//! On a GPU the results are compared directly. The host compares them with `digests.txt`, which holds a hash of
//! NVIDIA's results for each name. `RECORD_DIGESTS=FILE` makes the GPU test write that file anew.

use super::bare_cuda;
use super::cases::{self, Case, WORDS};
use super::samples::{COLUMNS, mix, samples};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use testkit::{Backend, Program, Source, value_test};

type Results = Vec<Vec<[u64; WORDS]>>;

const FAST: &[&str] = &["__fdividef", "__exp", "__log", "__powf", "__sin", "__cosf", "__tan"];

/// NVIDIA's own are approximations, so these may be one unit in the last place from them.
fn is_approximate(case: &Case) -> bool {
    let name = case.name.trim_start_matches('_').trim_start_matches('h').trim_start_matches('2');
    case.name.trim_start_matches('_').starts_with('h')
        && ["div", "exp", "log", "sin", "cos", "tanh", "rsqrt"].iter().any(|function| name.starts_with(function))
}

/// The host's approximations are not a card's, and the digests were recorded without the last three on reals.
fn host_can_match(case: &Case) -> bool {
    let is_real = matches!(case.result.as_str(), "float" | "double");
    !(is_approximate(case) || case.starts_with(FAST) || is_real && case.starts_with(&["atomicAdd", "min", "max"]))
}

fn digests(cases: &[Case], results: &Results) -> BTreeMap<String, String> {
    let mut hashes = BTreeMap::new();
    for (case, threads) in cases.iter().zip(results).filter(|(case, _)| host_can_match(case)) {
        let ([first, second], hash) = (case.kinds(), hashes.entry(case.name.clone()).or_insert(0u64));
        let absorb =
            |hash, &[a, b]: &[u64; WORDS]| mix(mix(hash ^ first.without_payloads(a)) ^ second.without_payloads(b));
        *hash = hash.wrapping_add(threads.iter().fold(1, absorb));
    }
    hashes.into_iter().map(|(name, hash)| (name, format!("{:08x}", hash as u32))).collect()
}

fn assert_recorded(cases: &[Case], results: &Results) {
    let recorded: BTreeMap<_, _> =
        include_str!("digests.txt").lines().filter_map(|line| line.split_once(' ')).collect();
    let mut wrong = digests(cases, results);
    wrong.retain(|name, digest| recorded.get(name.as_str()) != Some(&digest.as_str()));
    assert!(wrong.is_empty(), "these differ from NVIDIA's results: {:?}", wrong.keys());
}

fn assert_same(cases: &[Case], ours: &Results, theirs: &Results, except: &[&str]) {
    let (samples, mut faults) = (samples(), Vec::new());
    for ((case, ours), theirs) in cases.iter().zip(ours).zip(theirs).filter(|((case, _), _)| !case.starts_with(except))
    {
        // Which NaN comes of a double is not defined.
        let is_loose = is_approximate(case) || case.to_string().contains("(double");
        let (kinds, ulps) = (case.kinds(), is_approximate(case).into());
        let is_close = |thread: usize| (0..WORDS).all(|at| kinds[at].agree(ours[thread][at], theirs[thread][at], ulps));
        let mut wrong =
            (0..ours.len()).filter(|&thread| ours[thread] != theirs[thread] && !(is_loose && is_close(thread)));
        if let Some(thread) = wrong.next() {
            let inputs: Vec<_> =
                (0..case.parameters.len()).map(|at| samples[thread * COLUMNS + case.column(at)]).collect();
            let (ours, theirs, more) = (ours[thread], theirs[thread], wrong.count());
            faults.push(format!("{case} of {inputs:x?} gives {ours:x?}, not {theirs:x?}; {more} more differ"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn from_nvcc(cases: &[Case], flushes: bool) -> Results {
    let source = format!("{}{}", include_str!("nvidia.cuh"), cases::source(cases));
    cases::run(&Program::from_nvcc(&source, &["-w", &format!("-ftz={flushes}")]), cases)
}

fn ours(cases: &[Case], sm: u32, ptx: u16) -> Source {
    bare_cuda(&cases::source(cases)).sm(sm).ptx(ptx).flags(["-fno-strict-aliasing", "-ffp-contract=off"])
}

static BUILTINS_FROM_NVCC: LazyLock<Results> = LazyLock::new(|| from_nvcc(&cases::builtins(), false));

static INSTRUCTIONS: LazyLock<Results> = LazyLock::new(|| {
    let cases = cases::intrinsics();
    cases::run(&ours(&cases, 90, 81).without_plugin().build(Backend::Gpu), &cases)
});

fn check(on: Backend, cases: &[Case], source: Source, reference: &LazyLock<Results>) {
    let program = source.build(on);
    let results = cases::run(&program, cases);
    let left_to_libdevice = if program.ptx.contains(".target sm_52") { ["__tanhf"].as_slice() } else { &[] };
    match on {
        Backend::Host => assert_recorded(cases, &results),
        Backend::Gpu => assert_same(cases, &results, reference, left_to_libdevice),
    }
}

fn check_builtins(on: Backend, sm: u32, ptx: u16) {
    let cases = cases::builtins();
    check(on, &cases, ours(&cases, sm, ptx), &BUILTINS_FROM_NVCC);
}

fn check_intrinsics(on: Backend, sm: u32, ptx: u16) {
    let cases = cases::intrinsics();
    check(on, &cases, ours(&cases, sm, ptx), &INSTRUCTIONS);
}

value_test! {
    fn builtins_on_sm_90(on) {
        check_builtins(on, 90, 80);
    }

    fn builtins_on_sm_75(on) needs(since_llvm19, "needs LLVM 19: bfloat below sm_80") {
        check_builtins(on, 75, 75);
    }

    fn builtins_on_sm_52_before_masked_shuffles(on) needs(since_llvm19, "needs LLVM 19: bfloat below sm_80") {
        check_builtins(on, 52, 50);
    }

    fn intrinsics_on_sm_52(on) needs(since_llvm19, "needs LLVM 19: _Float16 in clang") {
        check_intrinsics(on, 52, 63);
    }

    fn the_instructions_themselves(on) needs(since_llvm19, "needs LLVM 19: _Float16 in clang") {
        let cases = cases::intrinsics();
        check(on, &cases, ours(&cases, 90, 81).without_plugin(), &INSTRUCTIONS);
    }

    fn half_keeps_subnormals_where_floats_flush(on) {
        fn cases() -> Vec<Case> {
            let is_half = |case: &Case| case.to_string().contains("half") || case.result.contains("half");
            let mut cases = cases::builtins();
            let names: Vec<_> = cases.iter().filter(|&case| is_half(case)).map(|case| case.name.clone()).collect();
            cases.retain(|case| names.contains(&case.name) && case.starts_with(&["__h", "h", "__float2half"]));
            cases
        }
        static FLUSHING: LazyLock<Results> = LazyLock::new(|| from_nvcc(&cases(), true));
        std::thread::scope(|scope| {
            for sm in [52, 90] {
                scope.spawn(move || check(on, &cases(), ours(&cases(), sm, 80).flag("-fgpu-flush-denormals-to-zero"), &FLUSHING));
            }
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn digests_are_nvidias() {
    let (builtins, intrinsics) = (cases::builtins(), cases::intrinsics());
    if let Some(file) = std::env::var_os("RECORD_DIGESTS") {
        let all = digests(&builtins, &BUILTINS_FROM_NVCC).into_iter().chain(digests(&intrinsics, &INSTRUCTIONS));
        let text: String = all.map(|(name, digest)| format!("{name} {digest}\n")).collect();
        return std::fs::write(file, text).expect("the file can be written");
    }
    assert_recorded(&builtins, &BUILTINS_FROM_NVCC);
    assert_recorded(&intrinsics, &INSTRUCTIONS);
}
