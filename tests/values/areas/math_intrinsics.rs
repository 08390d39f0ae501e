//! LLVM's math intrinsics and `frem`, on every type, as scalars and as vectors.

use testkit::{Source, args, value_test};

/// `T` is the type, `I` an i32 and `L` an i64 of the same shape. Each operation leaves `%r`, which is given here for
/// `%x` = 2.25, `%y` = 1.5 and `%n` = 3.
fn operations() -> Vec<(String, f64)> {
    let (x, y) = (2.25f64, 1.5f64);
    let on_x = [
        ("sqrt", 1.5),
        ("sin", x.sin()),
        ("cos", x.cos()),
        ("tan", x.tan()),
        ("atan", x.atan()),
        ("sinh", x.sinh()),
        ("cosh", x.cosh()),
        ("tanh", x.tanh()),
        ("exp", x.exp()),
        ("exp2", x.exp2()),
        ("log", x.ln()),
        ("log2", x.log2()),
        ("log10", x.log10()),
        ("floor", 2.0),
        ("ceil", 3.0),
        ("trunc", 2.0),
        ("rint", 2.0),
        ("nearbyint", 2.0),
        ("round", 2.0),
        ("roundeven", 2.0),
    ];
    let on_both = [("pow", 3.375), ("atan2", x.atan2(y)), ("minnum", y), ("maxnum", x), ("minimum", y), ("maximum", x)];
    let mut all = Vec::new();
    let mut add = |text: String, value| all.push((text, value));
    let strict = |name: &str, operands: &str| {
        let exact = ["floor", "ceil", "trunc", "round", "roundeven"].contains(&name) || name.starts_with('m');
        let rounding = if exact { "" } else { r#"metadata !"round.dynamic", "# };
        format!(
            r#"%r = call T @llvm.experimental.constrained.{name}({operands}, {rounding}metadata !"fpexcept.strict") strictfp"#
        )
    };
    let unary = on_x.map(|(name, value)| (name, "T %x", value)).into_iter();
    let binary = on_both.map(|(name, value)| (name, "T %x, T %y", value));
    let others =
        [("fma", "T %x, T %y, T %y", 4.875), ("fmuladd", "T %x, T %y, T %y", 4.875), ("ldexp", "T %x, I %n", 18.0)];
    for (name, operands, value) in unary.chain(binary).chain(others) {
        add(format!("%r = call T @llvm.{name}({operands})"), value);
        add(strict(name, operands), value);
    }
    for (name, value) in [("fadd", 3.75), ("fsub", 0.75), ("fmul", 3.375), ("fdiv", 1.5), ("frem", 0.75)] {
        add(strict(name, "T %x, T %y"), value);
    }
    add(strict("powi", "T %y, i32 %count"), 3.375);
    for (name, value) in [("asin", 0.75f64.asin()), ("acos", 0.75f64.acos())] {
        add(format!("%d = fsub T %x, %y\n%r = call T @llvm.{name}(T %d)"), value);
    }
    for (name, value) in [("exp10", 10f64.powf(x)), ("fabs", x), ("canonicalize", x)] {
        add(format!("%r = call T @llvm.{name}(T %x)"), value);
    }
    for (name, value) in [("copysign", x), ("minimumnum", y), ("maximumnum", x)] {
        add(format!("%r = call T @llvm.{name}(T %x, T %y)"), value);
    }
    for (name, values) in [("sincos", [x.sin(), x.cos()]), ("sincospi", [0.5f64.sqrt(); 2]), ("modf", [0.25, 2.0])] {
        for (at, value) in values.into_iter().enumerate() {
            add(format!("%p = call {{T, T}} @llvm.{name}(T %x)\n%r = extractvalue {{T, T}} %p, {at}"), value);
        }
    }
    for (name, int) in [("lround", "I"), ("lround", "L"), ("lrint", "I"), ("lrint", "L"), ("llrint", "L")] {
        add(format!("%i = call {int} @llvm.{name}(T %x)\n%r = sitofp {int} %i to T"), 2.0);
    }
    let frexp = "%p = call {T, I} @llvm.frexp(T %x)";
    add(format!("{frexp}\n%r = extractvalue {{T, I}} %p, 0"), 0.5625);
    add(format!("{frexp}\n%i = extractvalue {{T, I}} %p, 1\n%r = sitofp I %i to T"), 2.0);
    add("%r = call T @llvm.powi(T %y, i32 %count)".to_owned(), 3.375);
    add("%r = frem T %x, %y".to_owned(), 0.75);
    // Before LLVM 20 it takes no vectors.
    all.retain(|(text, _)| !text.contains("lround") || testkit::LLVM_VERSION >= 20);
    all.retain(|(text, _)| text.split(['@', '(']).filter(|word| word.starts_with("llvm.")).all(testkit::has_intrinsic));
    all
}

/// A kernel that stores the lanes of every operation as doubles.
fn module(scalar: &str, lanes: Option<u32>) -> String {
    let shaped = |element: &str| lanes.map_or(element.to_owned(), |lanes| format!("<{lanes} x {element}>"));
    let (mut functions, mut calls) = (String::new(), String::new());
    for (index, (text, _)) in operations().iter().enumerate() {
        let strict = if text.contains("strictfp") { "strictfp noinline" } else { "" };
        functions +=
            &format!("define internal T @f{index}(T %x, T %y, I %n, i32 %count) {strict} {{\n{text}\nret T %r\n}}\n");
        calls += &format!("%r{index} = call T @f{index}(T %x, T %y, I %n, i32 %count)\n");
        calls += &format!("%p{index} = getelementptr [4 x double], ptr %out, i32 {index}\n");
        let widen = if scalar == "double" { "bitcast" } else { "fpext" };
        calls += &format!("%w{index} = {widen} T %r{index} to D\nstore D %w{index}, ptr %p{index}, align 8\n");
    }
    let narrow = if scalar == "double" { "bitcast" } else { "fptrunc" };
    let text = format!(
        "{functions}define ptx_kernel void @all(ptr %out, ptr %xs, ptr %ys, ptr %ns, i32 %count) {{
        %dx = load D, ptr %xs, align 8\n%dy = load D, ptr %ys, align 8\n%n = load I, ptr %ns, align 4
        %x = {narrow} D %dx to T\n%y = {narrow} D %dy to T\n{calls}ret void\n}}"
    );
    let types = [('T', scalar), ('I', "i32"), ('L', "i64"), ('D', "double")];
    types.iter().fold(text, |text, &(letter, element)| text.replace(letter, &shaped(element)))
}

const TYPES: [(&str, f64); 4] = [("half", 1e-3), ("bfloat", 8e-3), ("float", 5e-7), ("double", 1e-15)];

value_test! {
    fn every_operation_on_every_type(on)
    needs(since_llvm19, "needs LLVM 19: IR that calls intrinsics by their base names, undeclared") {
        for (scalar, tolerance) in TYPES {
            for (sm, lanes) in [(52, None), (90, None), (80, Some(2))] {
                let program = Source::ir(module(scalar, lanes)).sm(sm).build(on);
                let mut out = vec![0.0f64; 4 * operations().len()];
                program.run("all", 1, args![&mut out, &[2.25f64; 2], &[1.5f64; 2], &[3i32; 2], 3i32]);
                for ((text, expected), results) in operations().iter().zip(out.chunks(4)) {
                    for result in &results[..lanes.unwrap_or(1) as usize] {
                        assert!((result / expected - 1.0).abs() <= tolerance, "{text} on {scalar}, sm_{sm}: {result}");
                    }
                }
            }
        }
    }

    fn frem_is_exact(on) {
        let source = "define ptx_kernel void @rem(ptr %x, ptr %y) {
            %a = load <4 x double>, ptr %x, align 8
            %b = load <4 x double>, ptr %y, align 8
            %r = frem <4 x double> %a, %b
            store <4 x double> %r, ptr %x, align 8
            ret void
        }";
        let (dividends, divisors) = ([1e17f64, 83886080.0, 1e300, -4.0], [3.0f64, 7.0, 1e-10, 2.0]);
        let mut results = dividends;
        Source::ir(source).build(on).run("rem", 1, args![&mut results, &divisors]);
        assert_eq!(results.map(f64::to_bits), [1.0, 5.0, 1e300 % 1e-10, -0.0].map(f64::to_bits));
    }

    fn narrow_results_round_once(on) needs(since_llvm19, "needs LLVM 19: _Float16 in clang") {
        // Each product is half way between two values, and the addend, too small for a float to keep, decides.
        let source = "KERNEL void narrow(_Float16 *h, __bf16 *b, int n) {
            h[0] = __builtin_elementwise_fma(h[0], h[1], h[2]);
            b[0] = __builtin_elementwise_fma(b[0], b[1], b[2]);
            h[3] = __builtin_ldexpf16(h[3], n);
            b[3] = __builtin_elementwise_exp2(b[3]);
        }";
        for sm in [52, 90] {
            let (mut half, mut bfloat) = ([0x5e00u16, 0x3c01, 0x8001, 0x7800], [0x3fc0u16, 0x3f81, 0x8d80, 0xc302]);
            Source::c(source).sm(sm).build(on).run("narrow", 1, args![&mut half, &mut bfloat, -39i32]);
            assert_eq!([half[0], half[3], bfloat[0], bfloat[3]], [0x5e01, 1, 0x3fc1, 8], "sm_{sm}");
        }
    }
}

testkit::host_test! {
    fn odd_vectors_assemble_for_old_and_new_cards()
    needs(since_llvm19, "needs LLVM 19: IR that calls intrinsics by their base names, undeclared") {
        for (scalar, sm) in [("half", 52), ("bfloat", 52), ("bfloat", 90)] {
            assert!(!Source::ir(module(scalar, Some(3))).sm(sm).lower().assemble().is_empty());
        }
    }
}
