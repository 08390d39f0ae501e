use testkit::{Source, args, value_test};

/// A kernel in which each thread converts one slot of 32 bytes. `steps` lead from `%x` to `%y`.
fn kernel(name: &str, from: &str, to: &str, steps: &str) -> String {
    format!(
        "define ptx_kernel void @{name}(ptr %out, ptr %in) {{
          %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
          %from = getelementptr [32 x i8], ptr %in, i32 %thread
          %to = getelementptr [32 x i8], ptr %out, i32 %thread
          %x = load {from}, ptr %from, align 16
          {steps}
          store {to} %y, ptr %to, align 16
          ret void
        }}\n"
    )
}

fn cast(name: &str, opcode: &str, from: &str, to: &str) -> String {
    match opcode.ends_with(".sat") {
        true => kernel(name, from, to, &format!("%y = call {to} @llvm.{opcode}({from} %x)")),
        false => kernel(name, from, to, &format!("%y = {opcode} {from} %x to {to}")),
    }
}

/// Compares the low half of each result.
#[track_caller]
fn check<T: Copy + std::fmt::Debug>(
    program: &testkit::Program,
    kernel: &str,
    inputs: &[T],
    encode: impl Fn(T) -> [u128; 2],
    expected: impl Fn(T) -> u128,
) {
    let (encoded, mut results): (Vec<_>, Vec<_>) = inputs.iter().map(|&x| (encode(x), [0u128; 2])).unzip();
    assert!((1..=256).contains(&inputs.len()), "one block runs them");
    program.run(kernel, testkit::Grid::new(1, inputs.len() as u32), args![&mut results, &encoded]);
    for (&input, result) in inputs.iter().zip(results) {
        assert_eq!(result[0], expected(input), "{kernel}({input:x?})");
    }
}

/// Halfway cases for each format, and their neighbours, at several magnitudes.
fn integers() -> Vec<u128> {
    let mut all = vec![0, 1, 65519, 65520, u128::MAX, 1 << 127, (1 << 127) - 1];
    for top in [15, 30, 62, 64, 65, 100, 127] {
        for precision in [8, 11, 24, 53].into_iter().filter(|&precision| precision < top) {
            let tie = 1u128 << top | 1 << (top - precision);
            all.extend([tie - 1, tie, tie + 1, tie + (2 << (top - precision)), tie.wrapping_neg(), !tie]);
        }
    }
    all
}

/// The bits of the nearest number of a 16-bit format.
fn nearest(magnitude: u128, precision: u32) -> u128 {
    let Some(top) = magnitude.checked_ilog2() else { return 0 };
    let (aligned, bias) = (magnitude << (127 - top), (1 << (15 - precision)) - 1);
    let (kept, lost) = (aligned >> (128 - precision), aligned << precision);
    let rounded = kept + u128::from(lost > 1 << 127 || (lost == 1 << 127 && kept % 2 == 1));
    (((u128::from(top) + bias - 1) << (precision - 1)) + rounded).min((2 * bias + 1) << (precision - 1))
}

fn signed_nearest(value: i128, precision: u32) -> u128 {
    u128::from(value < 0) << 15 | nearest(value.unsigned_abs(), precision)
}

fn reals() -> Vec<f64> {
    let powers = [0, 23, 24, 52, 53, 63, 64, 65, 100, 126, 127, 128, 200].map(|power| 2f64.powi(power));
    let near = powers.into_iter().flat_map(|power| [power, power.next_down(), power * 1.234_567_89]);
    near.chain([0.0, 1e-320, 0.75, 2.5, f64::MAX, f64::INFINITY, f64::NAN]).flat_map(|x| [x, -x]).collect()
}

value_test! {
    fn bfloats_compare_where_floats_flush_to_zero(on) {
        let source = r#"define ptx_kernel void @less(ptr %out, ptr %in) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
              %x = load <4 x bfloat>, ptr %in
              %less = fcmp olt <4 x bfloat> %x, <bfloat 1.5, bfloat 1.5, bfloat 1.5, bfloat 1.5>
              %bytes = zext <4 x i1> %less to <4 x i8>
              store <4 x i8> %bytes, ptr %out
              ret void
            }"#;
        let (one, two, minus_two, nan) = (0x3f80u16, 0x4000, 0xc000, 0x7fc0);
        let mut out = [9u8; 4];
        Source::ir(source).build(on).run("less", 1, args![&mut out, &[one, two, minus_two, nan]]);
        assert_eq!(out, [1, 0, 1, 0]);
    }

    fn wide_integers_round_once(on) needs(since_llvm19, "needs LLVM 19: bfloat below sm_80") {
        let mut source = String::new();
        for real in ["half", "bfloat", "float", "double"] {
            source += &cast(&format!("signed_{real}"), "sitofp", "i128", real);
            source += &cast(&format!("unsigned_{real}"), "uitofp", "i128", real);
        }
        source += &cast("long", "sitofp", "i64", "bfloat");
        source += &cast("word", "uitofp", "i32", "bfloat");
        source += &cast("huge_float", "uitofp", "i256", "float");
        source += &cast("huge_double", "uitofp", "i256", "double");
        source += &cast("pair", "sitofp", "<2 x i128>", "<2 x double>");
        source += &kernel("odd", "i128", "double", "%t = trunc i128 %x to i65\n%y = sitofp i65 %t to double");
        source += &kernel("flag", "i8", "bfloat", "%t = trunc i8 %x to i1\n%y = sitofp i1 %t to bfloat");
        let (all, low, high) = (integers(), |x| [x, 0], |x| [0, x]);
        let double = |x: f64| u128::from(x.to_bits());
        for sm in [52, 90] {
            let program = &Source::ir(&source).sm(sm).build(on);
            check(program, "signed_half", &all, low, |x| signed_nearest(x as i128, 11));
            check(program, "unsigned_half", &all, low, |x| nearest(x, 11));
            check(program, "signed_bfloat", &all, low, |x| signed_nearest(x as i128, 8));
            check(program, "unsigned_bfloat", &all, low, |x| nearest(x, 8));
            check(program, "signed_float", &all, low, |x| (x as i128 as f32).to_bits().into());
            check(program, "unsigned_float", &all, low, |x| (x as f32).to_bits().into());
            check(program, "signed_double", &all, low, |x| double(x as i128 as f64));
            check(program, "unsigned_double", &all, low, |x| double(x as f64));
            check(program, "huge_float", &all, high, |x| if x == 0 { 0 } else { f32::INFINITY.to_bits().into() });
            check(program, "huge_double", &all, high, |x| double(x as f64 * 2f64.powi(128)));
            check(program, "pair", &all, |x| [x, 3], |x| double(3.0) << 64 | double(x as i128 as f64));
            check(program, "odd", &all, low, |x| double(((x as i128) << 63 >> 63) as f64));
            check(program, "flag", &[0, 1, 2], low, |x| x % 2 * 0xbf80);
            check(program, "long", &all, low, |x| signed_nearest((x as i64).into(), 8));
            check(program, "word", &all, low, |x| nearest((x as u32).into(), 8));
        }
    }

    fn reals_truncate_and_saturate(on)
    needs(since_llvm19, "needs LLVM 19: IR that calls intrinsics by their base names, undeclared") {
        let flag = |name, steps: &str| kernel(name, "double", "i8", &format!("{steps}\n%y = zext i1 %t to i8"));
        let source = [
            cast("signed", "fptosi", "double", "i128"),
            cast("unsigned", "fptoui", "float", "i128"),
            cast("from_half", "fptosi", "half", "i128"),
            cast("from_bfloat", "fptoui.sat", "bfloat", "i128"),
            cast("signed_double", "fptosi.sat", "double", "i128"),
            cast("unsigned_double", "fptoui.sat", "double", "i128"),
            cast("signed_float", "fptosi.sat", "float", "i128"),
            cast("unsigned_float", "fptoui.sat", "<2 x float>", "<2 x i128>"),
            cast("huge", "fptosi.sat", "float", "i256"),
            flag("bit", "%t = fptoui double %x to i1"),
            flag("unsigned_bit", "%t = call i1 @llvm.fptoui.sat(double %x)"),
            flag("signed_bit", "%t = call i1 @llvm.fptosi.sat(double %x)"),
        ];
        let program = &Source::ir(source.concat()).build(on);
        let (double, float) = (|x: f64| [x.to_bits().into(), 0], |x: f64| [(x as f32).to_bits().into(), 0]);
        let all = reals();
        let within = |range: std::ops::Range<f64>| all.iter().copied().filter(|x| range.contains(x)).collect::<Vec<_>>();
        check(program, "signed", &within(-1.7e38..1.7e38), double, |x| x as i128 as u128);
        check(program, "unsigned", &within(-0.9..3.4e38), float, |x| x as f32 as u128);
        check(program, "from_half", &[(0xfbff, -65504), (0x3e00, 1), (1, 0)], |x| [x.0, 0], |x| x.1 as i128 as u128);
        check(program, "from_bfloat", &[(0x7f00, 1 << 127), (0xbf80, 0), (0x7f80, u128::MAX)], |x| [x.0, 0], |x| x.1);
        check(program, "signed_double", &all, double, |x| x as i128 as u128);
        check(program, "unsigned_double", &all, double, |x| x as u128);
        check(program, "signed_float", &all, float, |x| x as f32 as i128 as u128);
        check(program, "unsigned_float", &all, float, |x| x as f32 as u128);
        check(program, "huge", &within(0.0..f64::INFINITY), float, |x| x as f32 as u128);
        check(program, "bit", &[0.0, 0.5, 1.0, 1.5], double, |x| x as u128);
        check(program, "unsigned_bit", &all, double, |x| (x >= 1.0).into());
        check(program, "signed_bit", &all, double, |x| (x <= -1.0).into());
    }

    fn hidden_wide_divisions_are_right(on) {
        let rotate = |name| {
            let steps = format!("%n = lshr i96 %x, 3\n%y = call i96 @llvm.{name}(i96 %x, i96 %x, i96 %n)");
            kernel(name, "i96", "i96", &steps)
        };
        let divide = |name| kernel(name, "i64", "i64", &format!("%y = call i64 @llvm.{name}.fix.sat.i64(i64 %x, i64 3, i32 9)"));
        let narrow = kernel("narrow", "i32", "i32", "%y = call i32 @llvm.sdiv.fix.sat.i32(i32 %x, i32 -3, i32 9)");
        let program = &Source::ir([rotate("fshl"), rotate("fshr"), divide("sdiv"), divide("udiv"), narrow].concat()).build(on);
        let (all, low, mask) = (integers(), |x| [x, 0], u128::MAX >> 32);
        let (rotated, by) = (|x: u128, by: u128| (x << by | (x & mask) >> (96 - by)) & mask, |x: u128| ((x & mask) >> 3) % 96);
        check(program, "fshl", &all, low, |x| rotated(x, by(x)));
        check(program, "fshr", &all, low, |x| rotated(x, 96 - by(x)));
        check(program, "udiv", &all, low, |x| ((u128::from(x as u64) << 9) / 3).min(u64::MAX.into()));
        check(program, "narrow", &all, low, |x| {
            ((-i64::from(x as i32) << 9).div_euclid(3).clamp(i32::MIN.into(), i32::MAX.into()) as u32).into()
        });
        check(program, "sdiv", &all, low, |x| {
            ((i128::from(x as i64) << 9).div_euclid(3).clamp(i64::MIN.into(), i64::MAX.into()) as u64).into()
        });
    }
}
