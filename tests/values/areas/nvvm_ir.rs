//! NVVM IR's own intrinsics give the values that its specification describes.

use std::array;

use testkit::{Backend, Program, Source, args, value_test};

const LANES: usize = 32;
/// Cards with the instructions, with no `match`, and with no `.sync` forms in their PTX.
const TARGETS: [(u32, u16); 3] = [(90, 80), (60, 60), (52, 50)];

const DECLARATIONS: &str = "
    %pair = type { i32, i1 }
    declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    declare %pair @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
    declare %pair @llvm.nvvm.vote.sync(i32, i32, i1)
    declare %pair @llvm.nvvm.match.all.sync.i32(i32, i32)
    declare %pair @llvm.nvvm.match.all.sync.i64(i32, i64)
    !nvvmir.version = !{!0}
    !0 = !{i32 2, i32 0}";

/// Kernels `k0`, `k1` and so on, whose bodies make `%pair` of the lane's `%x` and the arguments `%mode`, `%b` and `%c`.
fn build(bodies: &[String], (sm, ptx): (u32, u16), on: Backend) -> Program {
    let kernel = |(at, body): (usize, &String)| {
        format!(
            "define ptx_kernel void @k{at}(i32* %words, i32* %flags, i32 %mode, i32 %b, i32 %c) {{
               %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
               %word.at = getelementptr i32, i32* %words, i32 %lane
               %flag.at = getelementptr i32, i32* %flags, i32 %lane
               %x = load i32, i32* %word.at
               {body}
               %word = extractvalue %pair %pair, 0
               %bit = extractvalue %pair %pair, 1
               %flag = zext i1 %bit to i32
               store i32 %word, i32* %word.at
               store i32 %flag, i32* %flag.at
               ret void
             }}\n"
        )
    };
    let kernels: String = bodies.iter().enumerate().map(kernel).collect();
    Source::ir(format!("{DECLARATIONS}\n{kernels}")).sm(sm).ptx(ptx).build(on)
}

/// A kernel for each constant mode, and then one that is told its mode at run time.
fn in_every_mode(body: impl Fn(&str) -> String) -> [String; 5] {
    ["0", "1", "2", "3", "%mode"].map(body)
}

fn run(program: &Program, kernel: i32, mut words: [i32; LANES], [mode, b, c]: [i32; 3]) -> [(i32, bool); LANES] {
    let mut flags = [0i32; LANES];
    program.run(&format!("k{kernel}"), LANES, args![&mut words, &mut flags, mode, b, c]);
    array::from_fn(|lane| (words[lane], flags[lane] == 1))
}

/// The lane that a shuffle reads, if it is in range.
fn source_lane(lane: i32, [mode, b, c]: [i32; 3]) -> Option<i32> {
    let segment = c >> 8;
    let limit = (lane & segment) | (c & 31 & !segment);
    let source = [(lane & segment) | (b & !segment), lane - b, lane + b, lane ^ b][mode as usize];
    (if mode == 1 { source >= limit } else { source <= limit }).then_some(source)
}

value_test! {
    fn shuffles(on) {
        let bodies = in_every_mode(|mode| {
            format!("%pair = call %pair @llvm.nvvm.shfl.sync.i32(i32 -1, i32 {mode}, i32 %x, i32 %b, i32 %c)")
        });
        let words = array::from_fn(|lane| 100 + lane as i32);
        for target in TARGETS {
            let program = build(&bodies, target, on);
            for (mode, b, width) in (0..4).flat_map(|mode| [(mode, 1, 32), (mode, 5, 8)]) {
                let operands = [mode, b, (32 - width) << 8 | if mode == 1 { 0 } else { 31 }];
                let right = array::from_fn(|lane| {
                    source_lane(lane as i32, operands).map_or((words[lane], false), |from| (words[from as usize], true))
                });
                for kernel in [mode, 4] {
                    assert_eq!(run(&program, kernel, words, operands), right, "{target:?} k{kernel} {operands:?}");
                }
            }
        }
    }

    fn votes(on) {
        let bodies = in_every_mode(|mode| {
            format!("%yes = icmp ne i32 %x, 0\n%pair = call %pair @llvm.nvvm.vote.sync(i32 -1, i32 {mode}, i1 %yes)")
        });
        for target in TARGETS {
            let program = build(&bodies, target, on);
            for (mode, ballot) in (0..4).flat_map(|mode| [0, -1, 0x1234_5678].map(|ballot| (mode, ballot))) {
                let right = [(ballot == -1).into(), (ballot != 0).into(), matches!(ballot, 0 | -1).into(), ballot];
                for kernel in [mode, 4] {
                    let outcomes = run(&program, kernel, array::from_fn(|lane| ballot >> lane & 1), [mode, 0, 0]);
                    let defined = outcomes.map(|(word, flag)| if mode == 3 { word } else { flag.into() });
                    assert_eq!(defined, [right[mode as usize]; LANES], "{target:?} k{kernel} {mode} {ballot:x}");
                }
            }
        }
    }

    fn matches(on) {
        let narrow = "%pair = call %pair @llvm.nvvm.match.all.sync.i32(i32 -1, i32 %x)";
        let wide = "%low = zext i32 %x to i64
                    %high = shl i64 %low, 32
                    %pair = call %pair @llvm.nvvm.match.all.sync.i64(i32 -1, i64 %high)";
        for target in TARGETS {
            let program = build(&[narrow.into(), wide.into()], target, on);
            for kernel in [0, 1] {
                assert_eq!(run(&program, kernel, [7; LANES], [0; 3]), [(-1, true); LANES], "{target:?}");
                let one_differs = array::from_fn(|lane| 7 + i32::from(lane == 20));
                assert_eq!(run(&program, kernel, one_differs, [0; 3]), [(0, false); LANES], "{target:?}");
            }
        }
    }

    fn atomics_and_fences(on) {
        let source = "
            declare i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32*, i32)
            declare i32 @llvm.nvvm.atomic.load.dec.32.p0i32(i32*, i32)
            declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
            declare void @llvm.nvvm.membar(i32)
            define void @count(i32* %up, i32* %down, i32* %sum, float* %real) {
              %a = call i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32* %up, i32 9)
              call void @llvm.nvvm.membar(i32 0)
              %b = call i32 @llvm.nvvm.atomic.load.dec.32.p0i32(i32* %down, i32 9)
              call void @llvm.nvvm.membar(i32 1)
              %c = atomicrmw add i32* %sum, i32 3 monotonic
              call void @llvm.nvvm.membar(i32 2)
              %d = call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %real, float 0.5)
              ret void
            }
            !nvvm.annotations = !{!0}
            !nvvmir.version = !{!1}
            !0 = !{void (i32*, i32*, i32*, float*)* @count, !\"kernel\", i32 1}
            !1 = !{i32 2, i32 0}";
        let (mut up, mut down, mut sum, mut real) = ([0i32], [0i32], [0i32], [0f32]);
        Source::ir(source).build(on).run("count", 64, args![&mut up, &mut down, &mut sum, &mut real]);
        assert_eq!((up, down, sum, real), ([4], [6], [192], [32.0]));
    }
}

/// `%a0, %a1` and so on, with their types, and the instructions that take them out of `%a`.
fn parts(name: &str, element: &str) -> (String, String) {
    let fragment = [element; 8].join(", ");
    let take = |at| format!("%{name}{at} = extractvalue {{{fragment}}} %{name}, {at}\n");
    ((0..8).map(|at| format!(", {element} %{name}{at}")).collect(), (0..8).map(take).collect())
}

/// `c += a * b` on 16 by 16 matrices, of which only `b` is column-major.
fn matrix_kernel() -> Source {
    let (words, floats) = (["i32"; 8].join(", "), ["float"; 8].join(", "));
    let [(a, take_a), (b, take_b), (c, take_c), (d, take_d)] =
        [parts("a", "i32"), parts("b", "i32"), parts("c", "float"), parts("d", "float")];
    let hmma = "@llvm.nvvm.hmma.m16n16k16";
    Source::ir(format!(
        "declare {{{words}}} {hmma}.ld.a.p0i32(i32*, i32, i32)
         declare {{{words}}} {hmma}.ld.b.p0i32(i32*, i32, i32)
         declare {{{floats}}} {hmma}.ld.c.f32.p0f32(float*, i32, i32)
         declare {{{floats}}} {hmma}.mma.f32.f32(i32, i32, {words}, {words}, {floats})
         declare void {hmma}.st.c.f32.p0f32(float*, i32, i32, {floats})
         define ptx_kernel void @multiply(i32* %left, i32* %right, float* %sum) {{
           %a = call {{{words}}} {hmma}.ld.a.p0i32(i32* %left, i32 16, i32 0)
           %b = call {{{words}}} {hmma}.ld.b.p0i32(i32* %right, i32 16, i32 1)
           %c = call {{{floats}}} {hmma}.ld.c.f32.p0f32(float* %sum, i32 16, i32 0)
           {take_a}{take_b}{take_c}
           %d = call {{{floats}}} {hmma}.mma.f32.f32(i32 1, i32 0{a}{b}{c})
           {take_d}
           call void {hmma}.st.c.f32.p0f32(float* %sum, i32 16, i32 0{d})
           ret void
         }}"
    ))
}

#[test]
fn matrix_product_assembles() {
    matrix_kernel().lower().assemble();
}

#[test]
#[ignore = "needs a GPU"]
fn matrix_product() {
    /// 0, 1, 2, 3 and 4.
    const HALVES: [u16; 5] = [0, 0x3c00, 0x4000, 0x4200, 0x4400];
    let (a, b) = (|row: usize, k: usize| (row + 2 * k) % 5, |k: usize, column: usize| (k * k + 3 * column) % 5);
    let left: [u16; 256] = array::from_fn(|at| HALVES[a(at / 16, at % 16)]);
    let right: [u16; 256] = array::from_fn(|at| HALVES[b(at % 16, at / 16)]);
    let mut sum: [f32; 256] = array::from_fn(|at| at as f32);
    matrix_kernel().build(Backend::Gpu).run("multiply", LANES, args![&left, &right, &mut sum]);
    let product = |at: usize| (0..16).map(|k| a(at / 16, k) * b(k, at % 16)).sum::<usize>();
    assert_eq!(sum, array::from_fn(|at| (at + product(at)) as f32));
}
