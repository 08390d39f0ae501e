//! Seeded random modules, as text. Each is valid IR; a few ask for what no GPU can do.

mod body;
mod library;
mod memory;
mod printing;
mod symbols;
mod types;

use crate::check::Checker;
use anyhow::Result;
use fastrand::Rng;
use nvptx_compiler::{Ptx, Target};
use std::collections::BTreeMap;
use testkit::tools;
use types::Ty;

/// Architectures, each with a PTX version that its ptxas reads.
const TARGETS: &[(&str, u16)] = &[
    ("35", 63),
    ("52", 78),
    ("61", 64),
    ("70", 70),
    ("75", 78),
    ("80", 80),
    ("89", 81),
    ("90", 80),
    ("90a", 84),
    ("120", 87),
];

pub fn target(seed: u64) -> Target {
    let (sm, ptx) = TARGETS[Rng::with_seed(!seed).usize(..TARGETS.len())];
    Target { sm: sm.parse().expect("the card exists"), ptx: Ptx(ptx) }
}

/// One module in seven has debug information.
pub fn module(seed: u64) -> Result<String> {
    let text = bare_module(seed)?;
    if seed % 7 == 6 { Checker::new(target(seed)).with_debug_information(&text) } else { Ok(text) }
}

/// One in five comes from `llvm-stress`.
fn bare_module(seed: u64) -> Result<String> {
    if seed % 5 == 4 {
        return Ok(tools::run(tools::tool("llvm-stress").arg(format!("-seed={seed}")).arg("-size=30"), "")?.stdout);
    }
    let mut writer = Writer { rng: Rng::with_seed(seed), ..Writer::default() };
    writer.symbols();
    Ok(writer.definitions + &writer.declarations.into_values().collect::<String>())
}

#[derive(Clone)]
struct Value {
    ty: Ty,
    name: String,
}

impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}", self.ty, self.name)
    }
}

#[derive(Clone)]
struct Helper {
    name: String,
    result: Ty,
    parameters: Vec<Ty>,
}

#[derive(Default)]
struct Writer {
    rng: Rng,
    names: usize,
    definitions: String,
    declarations: BTreeMap<String, String>,
    helpers: Vec<Helper>,
    /// Typed pointers to the module's variables.
    variables: Vec<String>,
    /// The function that is being written, its last block, and the values that dominate that block's end.
    body: String,
    block: String,
    values: Vec<Value>,
    depth: usize,
}

impl Writer {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// One of the choices in a list with `|` between them.
    fn word(&mut self, choices: &'static str) -> &'static str {
        self.pick(&choices.split('|').collect::<Vec<_>>())
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.body += &format!("  {}\n", text.as_ref());
    }

    /// An instruction whose result later ones do not draw on. Now and then a call becomes an invoke.
    fn temporary(&mut self, text: impl AsRef<str>) -> String {
        let name = self.fresh("%v");
        if let Some(call) =
            text.as_ref().strip_prefix("call  ").filter(|call| !call.contains("@llvm.") && self.one_in(30))
        {
            let (next, handler) = (self.fresh("next"), self.fresh("handler"));
            self.line(format!("{name} = invoke {call} to label %{next} unwind label %{handler}"));
            self.start_block(&handler);
            self.line("landingpad { ptr, i32 } cleanup\n  unreachable");
            self.start_block(&next);
            return name;
        }
        self.line(format!("{name} = {}", text.as_ref()));
        name
    }

    fn compute(&mut self, ty: Ty, text: impl AsRef<str>) -> Value {
        let value = Value { ty, name: self.temporary(text) };
        self.values.push(value.clone());
        value
    }

    /// A store that the optimiser must leave, so that what computes the value stays too.
    fn keep(&mut self, value: &Value) {
        let offset = self.fresh("");
        let at = self.temporary(format!("getelementptr [256 x i8], ptr %data, i64 {offset}"));
        self.line(format!("store {value}, ptr {at}"));
    }

    fn result(&mut self, ty: Ty, text: impl AsRef<str>) {
        let value = self.compute(ty, text);
        self.keep(&value);
    }

    /// An earlier value, a constant or a new load.
    fn value(&mut self, ty: Ty) -> Value {
        let earlier: Vec<_> = self.values.iter().filter(|value| value.ty == ty).cloned().collect();
        match self.rng.u32(..6) {
            0 => self.constant(ty),
            1..5 if !earlier.is_empty() => self.pick(&earlier),
            _ => self.compute(ty, format!("load volatile {ty}, ptr %data")),
        }
    }

    /// The text of a call, whose callee is declared with the types of the first.
    fn call(&mut self, result: impl std::fmt::Display, name: &str, arguments: &[String], flags: &str) -> String {
        let types: Vec<_> = arguments.iter().map(|argument| types::type_of(argument)).collect();
        let declaration = format!("declare {result} @{name}({})\n", types.join(", "));
        self.declarations.entry(name.into()).or_insert(declaration);
        format!(
            "call {flags} {result} @{name}({}) {}",
            arguments.join(", "),
            if self.one_in(25) { "nobuiltin" } else { "" }
        )
    }

    fn start_block(&mut self, name: &str) {
        self.body += &format!("{name}:\n");
        self.block = name.into();
    }
}
