//! Arithmetic, conversions and LLVM's own intrinsics, by type. `i256` stands for all integers wider than 128 bits.

use super::SPACES;
use crate::probes::{Body, Probe, Sign, Source, ir_type, result_type};

const FLOATS: [&str; 8] = ["f16", "bf16", "f32", "f64", "f128", "ppcf128", "v2f16", "v2bf16"];
const INTEGERS: [&str; 7] = ["i1", "i8", "i16", "i32", "i64", "i128", "i256"];
const WIDE_INTEGERS: [&str; 2] = ["i128", "i256"];

/// Intrinsics by shape: names, results, parameters and the suffix of an overload. `T` is the type being tried.
type Shape<'a> = (&'a str, &'a str, &'a str, &'a str);
const FLOAT_INTRINSICS: &[Shape] = &[
    (
        "sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs floor ceil trunc rint \
         nearbyint round roundeven canonicalize",
        "T",
        "T",
        ".T",
    ),
    ("pow atan2 copysign minnum maxnum minimum maximum minimumnum maximumnum", "T", "T T", ".T"),
    ("fma fmuladd", "T", "T T T", ".T"),
    ("powi ldexp", "T", "T i32", ".T.i32"),
    ("frexp", "T i32", "T", ".T.i32"),
    ("sincos sincospi modf", "T T", "T", ".T"),
    ("lround llround lrint llrint", "i64", "T", ".i64.T"),
    ("fptosi.sat fptoui.sat", "i32", "T", ".i32.T"),
    ("is.fpclass", "i1", "T i32=3", ".T"),
    ("fptrunc.round", "f16", "T metadata=!\"round.upward\"", ".f16.T"),
    ("arithmetic.fence", "T", "T", ".T"),
];
const INTEGER_INTRINSICS: &[Shape] = &[
    ("ctpop bswap bitreverse", "T", "T", ".T"),
    ("ctlz cttz abs", "T", "T i1=0", ".T"),
    ("fptosi.sat fptoui.sat", "T", "f32", ".T.f32"),
    ("fshl fshr", "T", "T T T", ".T"),
    ("smul.with.overflow umul.with.overflow", "T i1", "T T", ".T"),
    ("smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat", "T", "T T i32=3", ".T"),
];
const OTHER_INTRINSICS: &[Shape] = &[
    ("trap debugtrap reset.fpenv reset.fpmode", "", "", ""),
    ("ubsantrap", "", "i8=1", ""),
    ("readcyclecounter readsteadycounter", "i64", "", ""),
    ("get.rounding", "i32", "", ""),
    ("set.rounding", "", "i32", ""),
    ("get.fpenv get.fpmode", "i32", "", ".i32"),
    ("set.fpenv set.fpmode", "", "i32", ".i32"),
    ("stacksave addressofreturnaddress sponentry thread.pointer", "p0", "", ".p0"),
    ("stackrestore", "", "p0", ".p0"),
    ("returnaddress", "p0", "i32=0", ""),
    ("frameaddress", "p0", "i32=0", ".p0"),
    ("prefetch", "", "p0 i32=0 i32=3 i32=1", ".p0"),
    ("stackguard localaddress", "p0", "", ""),
    ("stackaddress", "p0", "", ".p0"),
    ("vscale", "i32", "", ".i32"),
    ("pcmarker", "", "i32=1", ""),
    ("read_register read_volatile_register", "i64", "metadata=!{!\"sp\"}", ".i64"),
    ("write_register", "", "metadata=!{!\"sp\"} i64", ".i64"),
    ("instrprof.increment", "", "p0 i64=0 i32=1 i32=0", ""),
    ("clear_cache", "", "p0 p0", ""),
    ("eh.sjlj.longjmp", "", "p0", ""),
];
/// Names lack `experimental.constrained.`. `R` is a rounding mode, and the mode for exceptions is added at the end.
const CONSTRAINED_INTRINSICS: &[Shape] = &[
    ("fadd fsub fmul fdiv frem pow atan2", "T", "T T R", ".T"),
    ("fma fmuladd", "T", "T T T R", ".T"),
    ("sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10 rint nearbyint", "T", "T R", ".T"),
    ("floor ceil trunc round roundeven", "T", "T", ".T"),
    ("minnum maxnum minimum maximum", "T", "T T", ".T"),
    ("powi", "T", "T i32 R", ".T"),
    ("ldexp", "T", "T i32 R", ".T.i32"),
    ("fcmp fcmps", "i1", "T T metadata=!\"olt\"", ".T"),
    ("fptosi fptoui", "i32", "T", ".i32.T"),
    ("lround llround", "i64", "T", ".i64.T"),
    ("lrint llrint", "i64", "T R", ".i64.T"),
    ("sitofp uitofp", "T", "i32 R", ".T.i32"),
    ("fptrunc", "f32", "T R", ".f32.T"),
    ("fpext", "f64", "T", ".f64.T"),
];

/// What the back end emits where it compiles an operation to something less exact, by the start of the key.
const WRONG_CODE: [(&str, &str); 6] = [
    ("frem.", "cvt.rzi"),
    ("llvm.experimental.constrained.frem.", "cvt.rzi"),
    ("llvm.exp2.bf16", "ex2.approx.ftz.bf16"),
    ("llvm.exp2.v2bf16", "ex2.approx.ftz.bf16"),
    // It scales in steps that round, and no instruction gives it away, so this matches any code.
    ("llvm.ldexp.f16", ""),
    ("sitofp.i1.bf16", ", 1, 0, %p"),
];

pub fn all() -> Vec<Probe> {
    let mut probes = [instructions(), conversions(), intrinsics(), constrained_intrinsics(), memory()].concat();
    for probe in probes.iter_mut().filter(|probe| !probe.key.ends_with(".afn")) {
        let wrong = WRONG_CODE.iter().filter(|(start, _)| probe.key.starts_with(start));
        probe.checks.signs.extend(wrong.map(|(_, code)| Sign::Lacks(code)));
    }
    probes
}

fn binary(key: String, opcode: &str, ty: &str, result: &str) -> Probe {
    let mut body = Body::default();
    let expression = format!("{opcode} {}, {}", body.operand(ty), body.value(ty));
    Probe::of_ir(key, body.finish(&expression, &[result]))
}

fn instructions() -> Vec<Probe> {
    let mut probes = Vec::new();
    for ty in FLOATS {
        for opcode in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
            probes.push(binary(format!("{opcode}.{ty}"), opcode, ty, ty));
        }
        probes.push(binary(format!("frem.{ty}.afn"), "frem afn", ty, ty));
        probes.push(binary(format!("fcmp.{ty}"), "fcmp olt", ty, if ty.starts_with('v') { "v2i1" } else { "i1" }));
        let mut body = Body::default();
        let negation = format!("fneg {}", body.operand(ty));
        probes.push(Probe::of_ir(format!("fneg.{ty}"), body.finish(&negation, &[ty])));
    }
    for ty in WIDE_INTEGERS {
        for opcode in ["mul", "sdiv", "udiv", "srem", "urem", "shl", "lshr", "ashr"] {
            probes.push(binary(format!("{opcode}.{ty}"), opcode, ty, ty));
        }
    }
    probes
}

fn conversions() -> Vec<Probe> {
    let mut pairs = Vec::new();
    for float in FLOATS.into_iter().filter(|ty| !ty.starts_with('v')) {
        for integer in INTEGERS {
            pairs.extend([("fptosi", float, integer), ("fptoui", float, integer)]);
            pairs.extend([("sitofp", integer, float), ("uitofp", integer, float)]);
        }
        // Of each pair, the one that is not valid IR gets no row.
        pairs.extend(
            FLOATS
                .into_iter()
                .filter(|&other| other != float && !other.starts_with('v'))
                .flat_map(|other| [("fpext", float, other), ("fptrunc", float, other)]),
        );
    }
    let probe = |(opcode, from, to): (&str, &str, &str)| {
        let mut body = Body::default();
        let expression = format!("{opcode} {} to {}", body.operand(from), ir_type(to));
        Probe::of_ir(format!("{opcode}.{from}.{to}"), body.finish(&expression, &[to]))
    };
    pairs.into_iter().map(probe).collect()
}

fn calls((names, results, parameters, suffix): Shape, ty: &str, flags: &str) -> Vec<Probe> {
    let types = |list: &str| -> Vec<String> { list.split_whitespace().map(|name| name.replace('T', ty)).collect() };
    let call = |name: &str| {
        let mut body = Body::default();
        let (results, mut declared, mut arguments) = (types(results), Vec::new(), Vec::new());
        for parameter in types(parameters) {
            let (ty, constant) = parameter.split_once('=').map_or((&*parameter, None), |(ty, value)| (ty, Some(value)));
            declared.push(ir_type(ty));
            arguments.push(constant.map_or_else(|| body.operand(ty), |value| format!("{ty} {value}")));
        }
        let callee = format!("{} @llvm.{name}{}", result_type(&results), suffix.replace('T', ty));
        let kernel = body.finish(&format!("call {flags} {callee}({})", arguments.join(", ")), &results);
        let key: Vec<&str> = ["llvm", name, ty, flags].into_iter().filter(|part| !part.is_empty()).collect();
        // An intrinsic that this LLVM lacks would be an ordinary call, which the verifier never looks up.
        Probe::of_ir(key.join("."), format!("declare {callee}({})\n{kernel}", declared.join(", ")))
    };
    names.split_whitespace().map(call).collect()
}

fn intrinsics() -> Vec<Probe> {
    let mut probes = Vec::new();
    for shape @ (_, results, parameters, _) in FLOAT_INTRINSICS.iter().copied() {
        let is_elementwise = !format!("{results}{parameters}").contains('i');
        for ty in FLOATS.into_iter().filter(|ty| is_elementwise || !ty.starts_with('v')) {
            probes.extend(calls(shape, ty, ""));
            if results == "T" {
                probes.extend(calls(shape, ty, "afn"));
            }
        }
    }
    for &shape in INTEGER_INTRINSICS {
        probes.extend(WIDE_INTEGERS.into_iter().flat_map(|ty| calls(shape, ty, "")));
    }
    probes.extend(OTHER_INTRINSICS.iter().flat_map(|&shape| calls(shape, "", "")));
    probes
}

fn constrained_intrinsics() -> Vec<Probe> {
    let mut probes = Vec::new();
    for &(names, results, parameters, suffix) in CONSTRAINED_INTRINSICS {
        let names: String = names.split(' ').map(|name| format!("experimental.constrained.{name} ")).collect();
        let parameters = parameters.replace('R', "metadata=!\"round.tonearest\"") + " metadata=!\"fpexcept.strict\"";
        probes.extend(FLOATS[..5].iter().flat_map(|ty| calls((&names, results, &parameters, suffix), ty, "")));
    }
    for probe in &mut probes {
        if let Source::Ir(ir) = &mut probe.source {
            *ir = ir.replace("strict\")", "strict\") strictfp").replacen(") {", ") strictfp {", 1);
        }
    }
    probes
}

fn memory() -> Vec<Probe> {
    let mut probes = Vec::new();
    for (space, pointer) in SPACES {
        let mut body = Body::default();
        let load = format!("load i32, {}", body.operand(pointer));
        probes.push(Probe::of_ir(format!("load.{space}"), body.finish(&load, &["i32"])));
        let mut body = Body::default();
        let store = format!("store i32 1, {}", body.operand(pointer));
        probes.push(Probe::of_ir(format!("store.{space}"), body.finish(&store, &[""; 0])));
    }
    let mut body = Body::default();
    let cast = format!("addrspacecast {} to {}", body.operand("p0"), ir_type("p101"));
    probes.push(Probe::of_ir("addrspacecast.parameter", body.finish(&cast, &["p101"])));
    for (from, to) in [("p0", "p7"), ("p7", "p0"), ("p3", "p7"), ("p7", "p3")] {
        let mut body = Body::default();
        let cast = format!("addrspacecast {} to {}", body.operand(from), ir_type(to));
        probes.push(Probe::of_ir("addrspacecast.cluster", body.finish(&cast, &[to])));
    }
    probes
}
