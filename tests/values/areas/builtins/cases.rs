//! A call to every function that the header declares and to the intrinsics that have fallbacks, as CUDA source.

use super::samples::{COLUMNS, Kind, THREADS, samples};
use testkit::{Program, args};

/// A case writes its result and what it left in memory.
pub const WORDS: usize = 2;

pub struct Case {
    pub name: String,
    pub result: String,
    pub parameters: Vec<String>,
}

/// `signature` is such as `int(float, float)`.
fn case(name: &str, signature: &str) -> Case {
    let signature = signature.replace("__NVPTX_BOOL", "bool").replace("(void)", "()");
    let (result, parameters) = signature.trim_end_matches(')').split_once('(').expect("a function type");
    let parameters = parameters.split_terminator(", ").map(str::to_owned).collect();
    Case { name: name.to_owned(), result: result.to_owned(), parameters }
}

/// What the header declares, but for functions whose result is not a matter of their arguments.
pub fn builtins() -> Vec<Case> {
    let header = include_str!("../../../../include/nvptx_builtins.h").replace("\n    ", " ");
    let header =
        header[header.find("// Integers").expect("the first section")..].replace(" __attribute__((nothrow))", "");
    let groups = header.lines().filter_map(|line| {
        line.strip_prefix("__NVPTX_FUNCTION(").or(line.strip_prefix("__NVPTX_OVERLOAD("))?.split_once(")) ")
    });
    let mut cases: Vec<_> = groups
        .flat_map(|(ty, names)| names.trim_end_matches(';').split(", ").map(move |name| case(name, &format!("{ty})"))))
        .collect();
    cases.retain(|case| {
        let is_exotic = matches!(case.result.as_str(), "_Float16" | "__bf16");
        (case.result != "void" || case.name == "__sincosf")
            && !is_exotic
            && !case.starts_with(&["clock", "__is", "__cvta"])
    });
    cases
}

/// The forms that sm_90 has, to compare their fallbacks with.
pub fn intrinsics() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |pattern: &str, signature: &str| {
        let names = pattern.split(' ').fold(vec!["llvm.nvvm".to_owned()], |names, choices| {
            let longer = |name: &String| choices.split('|').map(|word| format!("{name}.{word}")).collect::<Vec<_>>();
            names.iter().flat_map(longer).map(|name| name.trim_end_matches('.').to_owned()).collect()
        });
        cases.extend(names.iter().map(|name| case(name, signature)));
    };
    for (suffix, overload, ty, ftz, clamps) in [
        ("f16", "f16", "ir_half", "|ftz", "|sat|relu"),
        ("f16x2", "v2f16", "ir_half2", "|ftz", "|sat|relu"),
        ("bf16", "bf16", "ir_bf", "", "|relu"),
        ("bf16x2", "v2bf16", "ir_bf2", "", "|relu"),
    ] {
        add(&format!("fma.rn {ftz} {clamps} {suffix}"), &format!("{ty}({ty}, {ty}, {ty})"));
        add(&format!("fmin|fmax {ftz} |nan |xorsign.abs {suffix}"), &format!("{ty}({ty}, {ty})"));
        add(&format!("fabs {ftz} {overload}"), &format!("{ty}({ty})"));
    }
    add("neg.bf16", "ir_bf(ir_bf)");
    add("neg.bf16x2", "ir_bf2(ir_bf2)");
    add("fmin|fmax |ftz nan|xorsign.abs|nan.xorsign.abs f", "float(float, float)");
    for (word, ty) in [("f16", "ir_half"), ("bf16", "ir_bf")] {
        add(&format!("f2{word} rn|rz |relu |satfinite"), &format!("{ty}(float)"));
        add(&format!("ff2{word}x2 rn|rz |relu |satfinite"), &format!("{ty}2(float, float)"));
    }
    add("f2tf32 rna|rna.satfinite|rn|rz|rn.relu|rz.relu", "int(float)");
    add("ff.to e4m3x2|e5m2x2 rn |relu", "short(float, float)");
    add("f16x2.to e4m3x2|e5m2x2 rn |relu", "short(ir_half2)");
    add("e4m3x2|e5m2x2 to.f16x2.rn |relu", "ir_half2(short)");
    add("bmsk|sext|zext wrap|clamp", "int(int, int)");
    add("idp4a s|u s|u", "int(int, int, int)");
    cases.push(case("llvm.fma.bf16", "ir_bf(ir_bf, ir_bf, ir_bf)"));
    cases.retain(|case| testkit::has_intrinsic(&case.name));
    cases
}

impl Case {
    pub fn starts_with(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.name.starts_with(prefix))
    }

    /// How to read each of its words.
    pub fn kinds(&self) -> [Kind; WORDS] {
        let pointee = self.parameters.iter().find(|parameter| parameter.ends_with('*'));
        [Kind::of(&self.result), pointee.map_or(Kind::Integer, |pointee| Kind::of(pointee))]
    }

    fn is_collective(&self) -> bool {
        self.starts_with(&[
            "__shfl", "__all", "__any", "__uni", "__ballot", "__match", "__reduce", "__active", "__sync",
        ])
    }

    /// The column of samples that a parameter reads.
    pub fn column(&self, index: usize) -> usize {
        let is_poll = self.is_collective() && !self.starts_with(&["__shfl", "__reduce"]);
        if is_poll { Kind::Few } else { Kind::of(&self.parameters[index]) }.column(index)
    }

    fn argument(&self, index: usize) -> String {
        let (ty, has_mask) = (&self.parameters[index], self.name.contains("_sync") && !self.starts_with(&["__sync"]));
        let sample = format!("*(const {ty} *)&in[{}]", self.column(index));
        match (self.name.as_str(), index) {
            (_, 0) if has_mask => "~0u".to_owned(),
            ("__ldg", _) => format!("({ty})in"),
            ("__fns", 1) => format!("{sample} % 32"),
            ("__fns", 2) => format!("{sample} % 12"),
            _ if self.starts_with(&["__shfl"]) && index == 2 + usize::from(has_mask) => {
                "2 << blockIdx.x % 5".to_owned()
            }
            _ if ty.ends_with('*') => {
                format!("({ty})&out[1] + {}", self.parameters[..index].iter().filter(|&earlier| earlier == ty).count())
            }
            _ => sample,
        }
    }

    fn statement(&self) -> String {
        let arguments: Vec<_> = (0..self.parameters.len()).map(|index| self.argument(index)).collect();
        let before = match self.name.to_lowercase().contains("atomic") {
            true => format!("out[1] = in[{}]; ", self.column(0)),
            false if self.is_collective() => "__syncwarp(); ".to_owned(),
            false => String::new(),
        };
        let store = if self.result == "void" { String::new() } else { format!("*({} *)out = ", self.result) };
        format!("{before}{store}{}({}); out += {WORDS};\n", self.name.replace('.', "_"), arguments.join(", "))
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}({})", self.name, self.parameters.join(", "))
    }
}

const IR_TYPES: &str = "typedef _Float16 ir_half, ir_half2 __attribute__((vector_size(4)));\n\
                        typedef __bf16 ir_bf, ir_bf2 __attribute__((vector_size(4)));\n";

/// The kernel `all`. Small functions keep the compilers quick.
pub fn source(cases: &[Case]) -> String {
    let mut text = format!("typedef unsigned long long word;\n#ifndef __NVCC__\n{IR_TYPES}#endif\n");
    for Case { name, result, parameters } in cases.iter().filter(|case| case.name.starts_with("llvm.")) {
        text +=
            &format!("__device__ {result} {}({}) asm(\"{name}\");\n", name.replace('.', "_"), parameters.join(", "));
    }
    let mut calls = String::new();
    for (part, chunk) in cases.chunks(16).enumerate() {
        let body: String = chunk.iter().map(Case::statement).collect();
        text +=
            &format!("__attribute__((noinline)) __device__ void part{part}(word *out, const word *in) {{\n{body}}}\n");
        calls += &format!("part{part}(out + {}, in);\n", part * 16 * WORDS);
    }
    format!(
        "{text}extern \"C\" __global__ void all(word *out, const word *in) {{\n\
         int thread = blockIdx.x * blockDim.x + threadIdx.x;\n\
         out += thread * {}, in += thread * {COLUMNS};\n{calls}}}\n",
        cases.len() * WORDS
    )
}

/// For each case, what each thread wrote.
pub fn run(program: &Program, cases: &[Case]) -> Vec<Vec<[u64; WORDS]>> {
    let mut out = vec![[0u64; WORDS]; cases.len() * THREADS];
    program.run("all", THREADS, args![&mut out, &samples()]);
    (0..cases.len()).map(|case| out[case..].iter().step_by(cases.len()).copied().collect()).collect()
}
