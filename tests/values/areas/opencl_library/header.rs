//! The overloads that clang's header declares.

use super::{EXTENSIONS, PRAGMAS};
use std::sync::LazyLock;
use testkit::tools;

#[derive(Debug)]
pub struct Overload {
    pub result: String,
    pub name: String,
    pub parameters: Vec<String>,
}

impl std::fmt::Display for Overload {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}({})", self.result, self.name, self.parameters.join(", "))
    }
}

fn clang(flags: &[&str], text: &str) -> String {
    let mut clang = tools::tool("clang");
    clang.args(["-x", "cl", "-cl-std=CL1.2", "--target=nvptx64-nvidia-cuda", "-march=sm_90"]).args(EXTENSIONS);
    clang.args(["-cl-no-stdinc", "-include", "opencl-c.h"]).args(flags).args(["-o", "-", "-"]);
    tools::run(&mut clang, text).unwrap().stdout
}

fn parse(declaration: &str) -> Option<Overload> {
    let words = declaration.split_whitespace().filter(|word| !word.starts_with("__attribute__"));
    let text = words.collect::<Vec<_>>().join(" ");
    let (head, list) = text.strip_suffix(");")?.split_once('(')?;
    let (result, name) = head.trim_end().rsplit_once(' ')?;
    let parameters = list.split(',').map(str::trim).filter(|&it| it != "void" && !it.is_empty());
    Some(Overload { result: result.into(), name: name.into(), parameters: parameters.map(without_name).collect() })
}

/// Older headers name their parameters.
fn without_name(parameter: &str) -> String {
    let is_qualifier = |word: &str| word.starts_with("__") || ["const", "volatile", "unsigned"].contains(&word);
    let words: Vec<_> = parameter.split([' ', '*']).collect();
    let length = words.iter().position(|word| !is_qualifier(word)).map_or(words.len(), |at| at + 1);
    words[..length].join(" ") + if parameter.contains('*') { " *" } else { "" }
}

/// All but `printf` and those for images.
pub static OVERLOADS: LazyLock<Vec<Overload>> = LazyLock::new(|| {
    let header = clang(&["-E", "-P"], "");
    let declarations = header.lines().filter(|line| line.contains("overloadable") && !line.contains("image"));
    declarations.map(|line| parse(line).unwrap_or_else(|| panic!("cannot read {line}"))).collect()
});

/// A function that passes its parameters on to the overload.
fn caller(index: usize, Overload { result, name, parameters }: &Overload) -> String {
    let list = |with_type: bool| {
        let each = parameters.iter().zip('a'..).map(|(ty, name)| format!("{} {name}", if with_type { ty } else { "" }));
        each.collect::<Vec<_>>().join(",")
    };
    format!("{result} caller{index}({}) {{ return {name}({}); }}\n", list(true), list(false))
}

#[test]
fn every_overload_is_supplied() {
    assert!(OVERLOADS.len() > 9000, "the header has only {} overloads", OVERLOADS.len());
    let callers: Vec<_> = OVERLOADS.iter().enumerate().map(|(index, overload)| caller(index, overload)).collect();
    let parts = callers.chunks(callers.len().div_ceil(4));
    let undefined = testkit::map_on_every_core(parts, |part| {
        let flags = ["-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"];
        let written = clang(&flags, &format!("{PRAGMAS}{}", part.concat()));
        let passes = "-passes=nvptx-lower-builtins,nvptx-remap-libm<raise>";
        let lowered = tools::run(tools::opt().args([passes, "-S"]), &written).unwrap().stdout;
        let left = lowered.lines().filter(|line| line.starts_with("declare") && line.contains("@_Z"));
        left.map(|line| format!("{line}\n")).collect::<String>()
    });
    assert_eq!(undefined.concat(), "");
}

/// ptxas refuses whatever is undefined.
#[test]
fn overloads_reach_a_cubin_for_an_old_card() {
    let mut rng = fastrand::Rng::with_seed(4);
    let drawn = OVERLOADS.iter().enumerate().filter(|_| super::is_drawn(80, &mut rng));
    let callers: Vec<_> = drawn.map(|(index, overload)| caller(index, overload)).collect();
    testkit::map_on_every_core(callers.chunks(80), |part| super::source(&part.concat()).sm(52).lower().assemble());
}
