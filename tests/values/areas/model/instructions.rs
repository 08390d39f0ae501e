//! Single instructions that the digests of the builtins do not reach, against values worked out from the PTX ISA.

use testkit::{Backend, DEFAULT_TARGET, Program, args, tools, value_test};

/// PTX that leaves `d` or `D`, its operands and that result. The 32-bit registers `a`, `b` and `c` are the low halves
/// of `A`, `B` and `C`. `cell` points to 16 bytes of global memory and `tile` to 16 of shared memory.
type Row = (&'static str, [u64; 3], u64);

const fn float(value: f32) -> u64 {
    value.to_bits() as u64
}

const fn double(value: f64) -> u64 {
    value.to_bits()
}

const fn int(value: i32) -> u64 {
    value as u32 as u64
}

/// A number twice, and its rounded square, which lacks `LOST`.
const SQUARE: [u64; 3] = [0x3F80_0400, 0x3F80_0400, 0x3F80_0800];
const LOST: f32 = 1.0 / (1 << 26) as f32;
const WIDE_SQUARE: [u64; 3] = [0x3FF0_0000_0040_0000, 0x3FF0_0000_0040_0000, 0x3FF0_0000_0080_0000];

const CONTRACTION: &[Row] = &[
    ("mul.f32 t, a, b; sub.f32 d, t, c;", SQUARE, float(LOST)),
    ("mul.f32 t, a, b; sub.f32 d, c, t;", SQUARE, float(-LOST)),
    ("mul.f32 t, a, b; neg.f32 t, t; mov.b32 u, t; add.f32 d, c, u;", SQUARE, float(-LOST)),
    ("mul.f32 a, a, b; sub.f32 d, a, c;", SQUARE, float(LOST)),
    ("mul.f32 t, a, 0f3F800400; sub.f32 d, t, c;", SQUARE, float(LOST)),
    ("mul.ftz.f32 t, a, b; sub.ftz.f32 d, t, c;", SQUARE, float(LOST)),
    ("mul.f64 T, A, B; sub.f64 D, T, C;", WIDE_SQUARE, double(1.0 / (1u64 << 60) as f64)),
    ("mul.f16x2 t, a, b; sub.f16x2 d, t, c;", [0x3C10_3C08, 0x3C10_3C08, 0x3C20_3C10], 0x0C00_0400),
    ("mul.rn.f32 t, a, b; sub.f32 d, t, c;", SQUARE, 0),
    ("mul.f32 t, a, b; sub.rn.f32 d, t, c;", SQUARE, 0),
    ("mul.ftz.f32 t, a, b; sub.f32 d, t, c;", SQUARE, 0),
    ("mul.rn.f64 T, A, B; sub.f64 D, T, C;", WIDE_SQUARE, 0),
];

const FLUSHING: &[Row] = &[
    ("add.f32 d, a, b;", [1, 2, 0], 3),
    ("add.ftz.f32 d, a, b;", [1, 2, 0], 0),
    ("mul.ftz.f32 d, a, b;", [0x8080_0000, float(0.5), 0], 0x8000_0000),
    ("fma.rz.ftz.f32 d, a, b, c;", [1, float(1e30), 0], 0),
    ("div.rn.ftz.f32 d, a, b;", [float(1.0), 0x007F_FFFF, 0], float(f32::INFINITY)),
    ("sqrt.rn.ftz.f32 d, a;", [4, 0, 0], 0),
    ("max.ftz.f32 d, a, b;", [1, 2, 0], 0),
    ("abs.ftz.f32 d, a;", [0x8000_0001, 0, 0], 0),
    ("setp.gt.ftz.f32 p, a, b; selp.b32 d, 1, 2, p;", [1, 0, 0], 2),
    ("cvt.rpi.ftz.s32.f32 d, a;", [1, 0, 0], 0),
    ("cvt.rpi.s32.f32 d, a;", [1, 0, 0], 1),
    ("cvt.ftz.f64.f32 D, a;", [1, 0, 0], 0),
    ("cvt.rn.ftz.f32.f64 d, A;", [double(1e-40), 0, 0], 0),
    ("lg2.approx.ftz.f32 d, a;", [1, 0, 0], float(f32::NEG_INFINITY)),
    ("add.rn.ftz.f16x2 d, a, b;", [0x0400_0001, 0x0400_0001, 0], 0x0800_0000),
    ("st.global.b32 [cell], a; atom.global.add.f32 t, [cell], b; ld.global.b32 d, [cell];", [1, 2, 0], 0),
    ("st.shared.b32 [tile], a; atom.shared.add.f32 t, [tile], b; ld.shared.b32 d, [tile];", [1, 2, 0], 3),
];

const INTEGERS: &[Row] = &[
    ("mul.wide.s32 D, a, b;", [int(-3), 1 << 30, 0], (-3i64 << 30) as u64),
    ("mad.wide.u32 D, a, b, C;", [int(-1), 2, 1 << 40], (1 << 40) + (1 << 33) - 2),
    ("mad.hi.s32 d, a, b, c;", [int(-1), 2, 5], 4),
    ("mul.hi.u64 D, A, B;", [u64::MAX, u64::MAX, 0], u64::MAX - 1),
    ("mul24.hi.u32 d, a, b;", [0xFF80_0000, 4, 0], 0x200),
    ("add.sat.s32 d, a, b;", [0x7FFF_FFFF, 5, 0], 0x7FFF_FFFF),
    ("div.s32 d, a, b;", [int(-7), 2, 0], int(-3)),
    ("rem.s64 D, A, B;", [-7i64 as u64, 4, 0], -3i64 as u64),
    ("sub.cc.u32 t, a, b; subc.u32 d, c, 0;", [1, 2, 10], 9),
    ("mad.lo.cc.u64 T, A, B, C; madc.hi.u64 D, A, B, 0;", [u64::MAX, 2, 2], 2),
    ("shl.b32 d, a, b;", [1, 32, 0], 0),
    ("shr.s32 d, a, b;", [int(-8), 99, 0], int(-1)),
    ("shf.l.wrap.b32 d, a, b, c;", [0xF000_0000, 1, 36], 0x1F),
    ("shf.r.clamp.b32 d, a, b, c;", [7, 9, 36], 9),
    ("bfe.s32 d, a, b, c;", [0x0000_0A00, 8, 4], int(-6)),
    ("bfe.s32 d, a, b, c;", [0x8000_0000, 30, 8], int(-2)),
    ("bfe.u64 D, A, b, c;", [0xAB << 56, 60, 20], 0xA),
    ("bfi.b32 d, a, b, c, 8;", [0x1234, int(-1), 28], 0x4FFF_FFFF),
    ("bfind.s32 d, a;", [int(-9), 0, 0], 3),
    ("bfind.shiftamt.u64 d, A;", [1 << 40, 0, 0], 23),
    ("lop3.b32 d, a, b, c, 0xCA;", [0xFF00, 0x1234, 0x5678], 0x1278),
    ("prmt.b32 d, a, b, c;", [0x0403_8201, 0x0807_0605, 0x7931], 0x08FF_0482),
    ("prmt.b32.b4e d, a, b, c;", [0x0302_0100, 0x0706_0504, 1], 0x0607_0001),
    ("cnot.b32 d, a;", [0, 0, 0], 1),
    ("cvt.sat.s8.s32 d, a;", [int(-200), 0, 0], int(-128)),
    ("vsub2.u32.u32.u32.sat d, a, b, c;", [0x0005_0001, 0x0002_0003, 0], 0x0003_0000),
    (
        "{ .reg .b16 h<4>; mov.b64 {h0, h1, h2, h3}, A; mov.b64 D, {h3, h2, h1, h0}; }",
        [0x0004_0003_0002_0001, 0, 0],
        0x0001_0002_0003_0004,
    ),
];

const CHOICES: &[Row] = &[
    ("setp.lo.u32 p|q, a, b; selp.b32 t, 1, 0, p; selp.b32 d, 7, t, q;", [1, int(-1), 0], 1),
    ("setp.ne.b32 q, c, 0; setp.lt.and.s32 p, a, b, !q; mov.b32 d, 5; @!p mov.b32 d, 6;", [int(-1), 1, 0], 5),
    ("set.gtu.u32.f32 d, a, b;", [0x7FC0_0000, 0, 0], int(-1)),
    ("set.lt.f16x2.f16x2 d, a, b;", [0x3C00_4000, 0x4000_3C00, 0], 0x3C00_0000),
    ("slct.b32.f32 d, a, b, c;", [1, 2, float(-0.0)], 1),
    ("testp.subnormal.f64 p, A; selp.b32 d, 1, 2, p;", [1, 0, 0], 1),
    ("min.f32 d, a, b;", [0, float(-0.0), 0], float(-0.0)),
    ("add.sat.f32 d, a, b;", [float(0.75), float(0.5), 0], float(1.0)),
    ("div.approx.f32 d, a, b;", [float(1e30), float(2e38), 0], 0),
];

const MEMORY: &[Row] = &[
    ("st.global.b64 [cell], A; ld.global.s8 D, [cell+1];", [0x8000, 0, 0], -128i64 as u64),
    ("st.v4.b32 [cell], {a, b, c, a}; ld.volatile.v2.b64 {T, D}, [cell];", [1, 2, 3], 1 << 32 | 3),
    ("st.release.gpu.b32 [cell], a; fence.sc.sys; ld.acquire.cta.global.u16 d, [cell+2];", [0xABCD_0000, 0, 0], 0xABCD),
    ("st.shared.b32 [tile], a; red.relaxed.cta.shared.max.s32 [tile], b; ld.shared.b32 d, [tile];", [int(-5), 3, 0], 3),
    ("st.b32 [cell], a; red.release.sys.dec.u32 [cell], b; ld.relaxed.sys.b32 d, [cell];", [0, 9, 0], 9),
    ("st.b64 [cell], A; atom.acq_rel.gpu.cas.b64 T, [cell], B, C; ld.b64 D, [cell];", [4, 4, 6], 6),
    (
        "st.b32 [cell], a; { .reg .b16 h; atom.cas.b16 h, [cell+2], 2, 7; } ld.b32 d, [cell];",
        [0x2_0001, 0, 0],
        0x7_0001,
    ),
    (
        "st.v2.b32 [cell], {a, b}; red.global.add.v2.f32 [cell], {c, a}; ld.b64 D, [cell];",
        [float(1.0), float(2.0), float(4.0)],
        float(3.0) << 32 | float(5.0),
    ),
    (
        "{ .reg .b128 old, new; mov.b128 old, {A, B}; mov.b128 new, {B, C}; st.b128 [cell], old;
         atom.cas.b128 old, [cell], old, new; atom.exch.b128 old, [cell], old; mov.b128 {T, D}, old; }",
        [1, 2, 3],
        3,
    ),
];

fn check(on: Backend, rows: &[Row]) {
    let kernel = |(index, (text, ..)): (usize, &Row)| {
        format!(
            ".visible .entry row{index}(.param .u64 values, .param .u64 memory) {{
                .reg .b64 A, B, C, D, T, at, cell; .reg .b32 a, b, c, d, t, u; .reg .pred p, q;
                ld.param.u64 at, [values]; ld.param.u64 cell, [memory];
                ld.b64 A, [at]; ld.b64 B, [at+8]; ld.b64 C, [at+16];
                cvt.u32.u64 a, A; cvt.u32.u64 b, B; cvt.u32.u64 c, C; mov.b32 d, 0; mov.b64 D, 0;
                {text}
                cvt.u64.u32 T, d; or.b64 D, D, T; st.b64 [at], D;
            }}\n"
        )
    };
    let head = ".version 8.3\n.target sm_90\n.address_size 64\n.shared .align 16 .b8 tile[16];\n";
    let ptx = head.to_owned() + &rows.iter().enumerate().map(kernel).collect::<String>();
    tools::assemble(&ptx, DEFAULT_TARGET).unwrap();
    let program = Program::from_ptx(&[ptx], on);
    let fault = |(index, &(text, operands, expected)): (usize, &Row)| {
        let mut values = operands;
        program.run(&format!("row{index}"), 1, args![&mut values, &[0u64; 2]]);
        (values[0] != expected).then(|| format!("{text} of {operands:x?} gives {:#x}, not {expected:#x}", values[0]))
    };
    let faults: Vec<_> = rows.iter().enumerate().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

value_test! {
    fn products_fuse_unless_a_rounding_is_named(on) { check(on, CONTRACTION) }
    fn subnormals_flush_only_where_asked(on) { check(on, FLUSHING) }
    fn integers_and_bits(on) { check(on, INTEGERS) }
    fn comparisons_and_clamps(on) { check(on, CHOICES) }
    fn loads_stores_and_atomics(on) { check(on, MEMORY) }
}
