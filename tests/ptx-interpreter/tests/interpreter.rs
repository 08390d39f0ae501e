//! Where the interpreter is stricter than a card. What the two share is tested on both, in `value-tests`' `model`.

use std::f64::consts::PI;
use std::time::Duration;

use gpu_runner::{Grid, args};
use ptx_interpreter::{Approximations, Fault, Footprint, Module, Options};

const DECLARATIONS: &str = ".version 8.0\n.target sm_90\n.address_size 64
    .extern .func (.param .b64 block) malloc(.param .b64 size);
    .extern .func free(.param .b64 block);
    .global .align 8 .b8 first[8]; .global .align 8 .b8 second[8];
    .const .align 8 .b8 table[8]; .shared .align 8 .b8 tile[8];
    .func endless() { call endless; ret; }
    .func (.param .b64 address) leak() {
        .local .b32 gone; .reg .b64 at; mov.b64 at, gone; st.param.b64 [address], at; ret;
    }";

/// A kernel in which each thread replaces its value, which `A` holds, with `D`. `a` is its low half and `b` its high.
fn load(body: &str) -> anyhow::Result<Module> {
    Module::load(&[format!(
        "{DECLARATIONS} .entry k(.param .u64 values) {{
            .local .align 8 .b8 depot[8]; .reg .b64 A, D, T, at; .reg .b32 a, b, d, t, thread; .reg .pred p;
            mov.u32 thread, %tid.x; ld.param.u64 at, [values]; mad.wide.u32 at, thread, 8, at;
            ld.b64 A, [at]; mov.b64 {{a, b}}, A;
            {body}
            st.b64 [at], D;
        }}"
    )])
}

fn launch(body: &str, values: &mut [u64], approximations: Approximations) -> anyhow::Result<Result<String, Fault>> {
    let time_limit = Duration::from_millis(if body.starts_with("again:") { 20 } else { 60_000 });
    let options = Options { approximations, time_limit };
    load(body)?.run("k", Grid::new(1, values.len() as u32), args![values], options)
}

#[track_caller]
fn result(body: &str, value: u64) -> u64 {
    let mut values = [value];
    launch(body, &mut values, Approximations::Typical).unwrap().unwrap();
    values[0]
}

#[test]
fn what_is_not_modelled_is_named() {
    for (body, name) in [
        ("movmatrix.sync.aligned.m8n8.trans.b16 d, a;", "'movmatrix.sync.aligned.m8n8.trans.b16', on line 15 in k"),
        ("fma.rn.oob.f16x2 d, a, a, a;", "its modifier .oob is not modelled"),
        ("mov.u32 d, %pm0;", "%pm0"),
    ] {
        let error = format!("{:#}", load(body).err().unwrap());
        assert!(error.contains(name), "{error}");
    }
}

#[test]
fn faults_name_their_cause() {
    let block = "{ .param .b64 size; .param .b64 block; st.param.b64 [size], 8; call (block), malloc, (size);";
    let freed = format!("{block} ld.param.b64 T, [block]; call free, (block);");
    for (body, reason) in [
        ("cvta.local.u64 T, depot; ld.local.b32 d, [T];", "outside any local allocation"),
        ("mov.b64 T, depot; ld.b32 d, [T];", "outside any global allocation"),
        ("cvta.shared.u64 T, tile; cvta.to.global.u64 T, T; ld.global.b32 d, [T];", "outside any global allocation"),
        ("cvta.shared.u64 T, tile; cvta.to.local.u64 T, T; ld.local.b32 d, [T];", "outside any local allocation"),
        ("ld.global.b32 d, [first+8];", "outside any global allocation"),
        ("ld.shared.b8 d, [tile+-1];", "outside any shared allocation"),
        ("st.local.b8 [depot+8], a;", "outside any local allocation"),
        ("ld.param.b32 d, [values+8];", "outside any param allocation"),
        ("{ .param .b64 r; call (r), leak; ld.param.b64 T, [r]; } ld.local.b32 d, [T];", "outside any local"),
        ("stacksave.u64 D; alloca.u64 T, 8; stackrestore.u64 D; ld.local.b32 d, [T];", "outside any local"),
        ("ld.global.v2.b16 {a, b}, [first+2];", "is misaligned"),
        ("cvta.const.u64 T, table; st.b32 [T], a;", "const memory cannot be written"),
        ("cvta.local.u64 T, depot; atom.add.u32 d, [T], 1;", "neither global nor shared"),
        (&format!("{freed} }} ld.b32 d, [T];"), "outside any global allocation"),
        (&format!("{freed} call free, (block); }}"), "is not a block of the heap"),
        ("call endless;", "the stack overflows"),
        ("call A, ();", "there is no function at 0x0"),
        ("mov.b64 T, k; call T, ();", "k is a kernel"),
        ("mov.b64 T, leak; call T, ();", "leak has another prototype"),
        ("list: .branchtargets end; brx.idx 1, list; end:", "there is no branch target 1"),
        ("bar.warp.sync 2;", "the mask 0x2 leaves out"),
        ("trap;", "in k, 'trap;': the kernel trapped"),
    ] {
        let fault = launch(body, &mut [0], Approximations::Typical).unwrap().expect_err(body);
        assert!(fault.reason.contains(reason), "{body}: {}", fault.reason);
    }
}

#[test]
fn a_prefetch_never_faults() {
    assert_eq!(result("prefetch.global.L1 [A]; prefetch.global.L2 [A+3]; prefetch.L2 [A]; mov.b64 D, A;", 1), 1);
}

fn footprint(body: &str, grid: Grid) -> Footprint {
    load(body).unwrap().trace("k", grid, args![&mut [0u64; 80]], Options::default()).unwrap().unwrap()
}

#[test]
fn a_footprint_holds_the_bytes_that_are_used() {
    let [plain, reading, writing] =
        ["", "ld.b8 d, [at+19];", "st.b8 [at+19], a;"].map(|body| footprint(body, Grid::new(1, 1)));
    assert_eq!([plain.span(0), reading.span(0)], [Some(0..8), Some(0..20)]);
    assert_eq!(plain.excess_over(&reading), None);
    assert_eq!(writing.excess_over(&reading).unwrap(), "Write of byte 19 of argument 0");
}

#[test]
fn a_footprint_shows_races() {
    for (body, blocks, races) in [
        ("", 1, false),
        ("", 2, true),
        ("ld.b64 D, [at+8];", 1, true),
        ("ld.b64 D, [at+8]; bar.sync 0;", 1, false),
        ("ld.param.u64 T, [values]; ld.b64 D, [T+600];", 1, false),
        ("ld.param.u64 T, [values]; st.b64 [T+600], A;", 1, true),
        ("ld.param.u64 T, [values]; red.add.u64 [T+600], 1;", 1, false),
    ] {
        assert_eq!(footprint(body, Grid::new(blocks, 64)).race.is_some(), races, "{body} in {blocks} blocks");
    }
}

#[test]
fn a_kernel_that_never_ends_is_stopped() {
    for (body, reason) in [
        ("again: bra again;", "time limit"),
        ("again: ld.volatile.b32 d, [first]; setp.eq.b32 p, d, 0; @p bra again;", "time limit"),
        ("shr.u32 t, thread, 5; bar.sync t;", "deadlock"),
        ("setp.eq.b32 p, thread, 0; @p bar.warp.sync 3; bar.sync 0;", "deadlock"),
    ] {
        let error = format!("{:#}", launch(body, &mut [0; 64], Approximations::Typical).unwrap_err());
        assert!(error.contains("k never ends") && error.contains(reason), "{body}: {error}");
    }
}

#[test]
fn unwritten_memory_holds_junk() {
    for body in ["ld.local.b64 D, [depot];", "ld.shared.b64 D, [tile];", "alloca.u64 T, 8; ld.local.b64 D, [T];"] {
        assert!(!result(body, 0).to_le_bytes().contains(&0), "{body}");
    }
    assert_eq!(result("ld.global.b64 D, [first];", 1), 0);
}

#[test]
fn an_unwritten_predicate_is_true_or_false() {
    assert!([5, 6].contains(&result("selp.b64 D, 5, 6, p; @p bra next; next:", 0)));
}

#[test]
fn changing_a_nans_sign_loses_its_bits() {
    for opcode in ["neg", "abs"] {
        assert_eq!(result(&format!("{opcode}.f32 d, a; cvt.u64.u32 D, d;"), 0x7FC0_1234), 0x7FFF_FFFF);
        assert_eq!(result(&format!("{opcode}.f16x2 d, a; cvt.u64.u32 D, d;"), 0xBC00_7E01), 0x3C00_7FFF);
        assert_eq!(result(&format!("{opcode}.f64 D, A;"), 0xFFF8 << 48 | 5), 0xFFF8 << 48);
    }
}

#[test]
fn products_fuse_wherever_their_value_is_known() {
    let (operands, lost) = (0x3F80_0800_3F80_0400, 2f32.powi(-26).to_bits().into());
    for (steps, expected) in [
        ("mul.f32 t, a, a; st.global.b32 [first], t;", lost),
        ("neg.f32 d, a; mul.f32 d, d, a; abs.f32 t, d;", lost),
        ("mul.f32 t, a, a; mov.b32 a, 0; bra next; next:", lost),
        ("mul.f32 t, a, a; setp.eq.b32 p, a, 0; @p mov.b32 t, 0;", 0),
    ] {
        assert_eq!(result(&format!("{steps} sub.f32 d, t, b; cvt.u64.u32 D, d;"), operands), expected, "{steps}");
    }
}

#[test]
fn lanes_join_after_a_path_that_is_placed_last() {
    let body = "and.b32 t, thread, 3; again: setp.eq.b32 p, t, 2; @p bra rare; back: setp.ne.b32 p, t, 0; @p bra latch;
        activemask.b32 d; cvt.u64.u32 D, d; bra end;
        rare: bra back;
        latch: sub.s32 t, t, 1; bra again;
        end:";
    let mut values = [0; 32];
    launch(body, &mut values, Approximations::Typical).unwrap().unwrap();
    assert_eq!(values, [u32::MAX.into(); 32]);
}

/// The spacing of floats at a value.
fn ulp(value: f64) -> f64 {
    (value.abs().log2().floor() - 23.0).exp2()
}

#[test]
fn the_worst_approximations_reach_their_bounds_on_both_sides() {
    type Function = fn(f64) -> f64;
    // The instruction, the range of its operand, its true value, and the error that is allowed at that value.
    let rows: [(&str, [f64; 2], Function, Function); 11] = [
        ("ex2.approx.f32 d, a;", [-20.0, 20.0], |x| (x.exp2() as f32).into(), |y| 2.0 * ulp(y)),
        ("lg2.approx.f32 d, a;", [0.51, 1.99], f64::log2, |_| (-22f64).exp2()),
        ("lg2.approx.ftz.f32 d, a;", [2.0, 1e9], f64::log2, |y| y * (-22f64).exp2()),
        ("rcp.approx.f32 d, a;", [-9.0, 9.0], f64::recip, ulp),
        ("rsqrt.approx.f32 d, a;", [0.0, 99.0], |x| x.sqrt().recip(), |y| y * (-22.9f64).exp2()),
        ("sqrt.approx.f32 d, a;", [0.0, 99.0], f64::sqrt, |y| y * (-23f64).exp2()),
        ("div.approx.f32 d, 0f40400000, a;", [-9.0, 9.0], |x| 3.0 / x, |y| 2.0 * ulp(y)),
        ("div.full.f32 d, 0f40E00000, a;", [-9.0, 9.0], |x| 7.0 / x, |y| 2.0 * ulp(y)),
        ("sin.approx.f32 d, a;", [-2.0 * PI, 2.0 * PI], f64::sin, |_| (-20.5f64).exp2()),
        ("cos.approx.f32 d, a;", [2.0 * PI, 100.0 * PI], f64::cos, |_| (-14.7f64).exp2()),
        ("tanh.approx.f32 d, a;", [-4.0, 4.0], f64::tanh, |y| y.abs() * (-11f64).exp2()),
    ];
    for (instruction, [low, high], truth, allowed) in rows {
        let inputs: Vec<_> =
            (0..1000).map(|at| (low + (high - low) * (f64::from(at) + 0.37) / 1000.0) as f32).collect();
        let [errors, with_another_seed] = [1, 2].map(|seed| {
            let mut values: Vec<_> = inputs.iter().map(|x| x.to_bits().into()).collect();
            let body = format!("{instruction} cvt.f64.f32 D, d;");
            launch(&body, &mut values, Approximations::Worst { seed }).unwrap().unwrap();
            let error = |(&x, value): (&f32, u64)| (f64::from_bits(value) - truth(x.into())) / allowed(truth(x.into()));
            inputs.iter().zip(values).map(error).collect::<Vec<_>>()
        });
        let (least, most) = errors.iter().fold((0f64, 0f64), |(least, most), &it| (least.min(it), most.max(it)));
        assert!((-1.0..-0.95).contains(&least) && (0.95..=1.0).contains(&most), "{instruction} {least} to {most}");
        let changed = errors.iter().zip(with_another_seed).filter(|(a, b)| *a != b).count();
        assert!((200..600).contains(&changed), "{instruction} the seed changes {changed}");
    }
}

#[test]
fn the_worst_high_word_is_either_neighbour() {
    let results = [0, 1, 2, 3, 4, 5, 6, 7].map(|seed| {
        let mut values = [3f64.to_bits() + 12345];
        launch("rcp.approx.ftz.f64 D, A;", &mut values, Approximations::Worst { seed }).unwrap().unwrap();
        values[0]
    });
    assert_eq!(std::collections::BTreeSet::from(results), [0x3FD5_5555 << 32, 0x3FD5_5556 << 32].into());
}

#[test]
fn exact_and_special_results_stay_as_they_are() {
    for (opcode, operand, expected) in [
        ("ex2", -3.0, 0.125),
        ("ex2", f32::NEG_INFINITY, 0.0),
        ("ex2", 200.0, f32::INFINITY),
        ("lg2", 1.0, 0.0),
        ("lg2", 0.0, f32::NEG_INFINITY),
        ("rcp", -4.0, -0.25),
        ("rsqrt", -0.0, f32::NEG_INFINITY),
        ("sqrt", 9.0, 3.0),
        ("sin", -0.0, -0.0),
        ("cos", 0.0, 1.0),
        ("tanh", 1e-40, 1e-40),
        ("tanh", f32::NEG_INFINITY, -1.0),
    ] {
        for approximations in (0..8).map(|seed| Approximations::Worst { seed }).chain([Approximations::Typical]) {
            let mut values = [f32::to_bits(operand).into()];
            launch(&format!("{opcode}.approx.f32 d, a; cvt.u64.u32 D, d;"), &mut values, approximations)
                .unwrap()
                .unwrap();
            assert_eq!(values[0], f32::to_bits(expected).into(), "{opcode} of {operand}");
        }
    }
}
