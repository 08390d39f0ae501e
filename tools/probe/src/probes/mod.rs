//! The small programs whose fate fills the tables.

pub mod constructs;
pub mod instructions;
pub mod intrinsics;

#[derive(Clone, Hash)]
pub enum Source {
    /// An LLVM module. Its kernel is `probe` and all its other symbols contain that word.
    Ir(String),
    /// One PTX statement.
    Instruction(String),
}

/// A sign that the PTX means what the IR did.
#[derive(Clone, Copy, Hash)]
pub enum Sign {
    Has(&'static str),
    Lacks(&'static str),
    /// The atomic instruction acquires, or a fence follows it.
    Acquires,
    /// The atomic instruction releases, or a fence precedes it.
    Releases,
}

impl Sign {
    pub fn shows_in(self, ptx: &str) -> bool {
        let has_any = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
        let (before, after) = ptx.split_at(ptx.rfind("atom.").unwrap_or(0));
        match self {
            Self::Has(word) => ptx.contains(word),
            Self::Lacks(word) => !ptx.contains(word),
            Self::Acquires => has_any(after, &["acquire", "acq_rel", "fence", "membar"]),
            Self::Releases => has_any(after, &[".release", "atom.acq_rel"]) || has_any(before, &["fence", "membar"]),
        }
    }
}

/// What a probe must achieve besides being compiled and assembled.
#[derive(Clone, Default, Hash)]
pub struct Checks {
    pub signs: Vec<Sign>,
    /// Whether ptxas judges sm_20's code for sm_1x. If not, sm_1x gets sm_20's answer: LLVM's choice among equivalent
    /// instructions says nothing of what those GPUs could compute.
    pub judges_first_generation: bool,
}

#[derive(Clone)]
pub struct Probe {
    /// The row of the table that this probe measures.
    pub key: String,
    pub source: Source,
    pub checks: Checks,
}

impl Probe {
    pub fn of_ir(key: impl Into<String>, ir: String) -> Self {
        Self { key: key.into(), source: Source::Ir(ir), checks: Checks::default() }
    }

    pub fn showing(mut self, signs: &[Sign]) -> Self {
        self.checks.signs.extend(signs);
        self
    }

    pub fn judging_first_generation(mut self) -> Self {
        self.checks.judges_first_generation = true;
        self
    }
}

/// A kernel with `%out`, a pointer to global memory. It needs no generic address, so sm_1x can run it.
pub fn kernel(parameters: &str, body: &str) -> String {
    format!(
        "define ptx_kernel void @probe(i64 %address{parameters}) {{\n\
         %out = inttoptr i64 %address to ptr addrspace(1)\n{body}\nret void\n}}\n"
    )
}

/// The IR type that a name such as `i32`, `v2f16` or `p3` stands for in an overloaded intrinsic's name.
pub fn ir_type(name: &str) -> String {
    if let Some(vector) = name.strip_prefix('v') {
        let element = vector.trim_start_matches(|c: char| c.is_ascii_digit());
        return format!("<{} x {}>", &vector[..vector.len() - element.len()], ir_type(element));
    }
    match name {
        "f16" => "half".into(),
        "bf16" => "bfloat".into(),
        "f32" => "float".into(),
        "f64" => "double".into(),
        "f80" => "x86_fp80".into(),
        "f128" => "fp128".into(),
        "ppcf128" => "ppc_fp128".into(),
        _ => name.strip_prefix('p').map_or(name.into(), |space| format!("ptr addrspace({space})")),
    }
}

/// Builds a kernel one operand at a time.
#[derive(Default)]
pub struct Body {
    lines: Vec<String>,
}

impl Body {
    /// Returns `TYPE %name`, a value of which nothing is known at compile time.
    pub fn operand(&mut self, type_name: &str) -> String {
        format!("{} {}", ir_type(type_name), self.value(type_name))
    }

    pub fn value(&mut self, type_name: &str) -> String {
        let (ty, name) = (ir_type(type_name), format!("%v{}", self.lines.len()));
        let slot = format!("{name}.slot = getelementptr i8, ptr addrspace(1) %out, i64 {}", 512 * self.lines.len());
        self.lines.push(format!("{slot}\n{name} = load {ty}, ptr addrspace(1) {name}.slot"));
        name
    }

    pub fn line(&mut self, line: String) {
        self.lines.push(line);
    }

    /// Ends the kernel with `expression`, keeping its result alive. Of several results it keeps the first.
    pub fn finish(mut self, expression: &str, results: &[impl AsRef<str>]) -> String {
        let keep = |value| format!("store {} {value}, ptr addrspace(1) %out", ir_type(results[0].as_ref()));
        self.line(match results {
            [] => expression.to_owned(),
            [_] => format!("%result = {expression}\n{}", keep("%result")),
            _ => format!(
                "%all = {expression}\n%result = extractvalue {} %all, 0\n{}",
                result_type(results),
                keep("%result")
            ),
        });
        kernel("", &self.lines.join("\n"))
    }
}

pub fn result_type(results: &[impl AsRef<str>]) -> String {
    let types: Vec<String> = results.iter().map(|name| ir_type(name.as_ref())).collect();
    match types.as_slice() {
        [] => "void".into(),
        [one] => one.clone(),
        many => format!("{{{}}}", many.join(", ")),
    }
}
