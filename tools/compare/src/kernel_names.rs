//! Matches kernels between builds. nvcc and clang mangle static kernels, anonymous namespaces and lambdas differently.

use std::sync::LazyLock;

use regex_lite::Regex;

/// One kernel, and its symbols in each build. It has several if it is private to several sources.
#[derive(Debug, PartialEq)]
pub struct Match<'a> {
    pub name: String,
    pub symbols: Vec<Vec<&'a str>>,
}

/// Takes each build's symbols in the order of their first launch. Kernels match by their whole names where they can,
/// and otherwise by their bare names and that order.
pub fn match_kernels<'a>(builds: &[Vec<&'a str>]) -> Vec<Match<'a>> {
    let mut matches: Vec<Match> = Vec::new();
    for (build, symbols) in builds.iter().enumerate() {
        let mut unmatched = Vec::new();
        for (name, symbols) in group_by_name(symbols) {
            // Compilers may number lambdas differently, so an equal name proves nothing.
            match matches.iter_mut().find(|known| known.name == name && !name.contains("{lambda")) {
                Some(known) => known.symbols[build] = symbols,
                None => unmatched.push((name, symbols)),
            }
        }
        for (name, symbols) in unmatched {
            let is_like = |known: &Match| {
                known.symbols[build].is_empty()
                    && known.symbols.iter().flatten().any(|other| bare_name(other) == bare_name(symbols[0]))
            };
            let index = matches.iter().position(is_like).unwrap_or_else(|| {
                matches.push(Match { name, symbols: vec![Vec::new(); builds.len()] });
                matches.len() - 1
            });
            matches[index].symbols[build] = symbols;
        }
    }
    matches
}

fn group_by_name<'a>(symbols: &[&'a str]) -> Vec<(String, Vec<&'a str>)> {
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for &symbol in symbols {
        let name = readable(symbol);
        match groups.iter_mut().find(|(known, _)| *known == name) {
            Some((_, symbols)) => symbols.push(symbol),
            None => groups.push((name, vec![symbol])),
        }
    }
    groups
}

/// The demangled name, without what makes it private to a source.
pub fn readable(symbol: &str) -> String {
    static PRIVATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^void |\(anonymous namespace\)::|_INTERNAL_\w+::").expect("it is valid"));
    let symbol = without_source_id(symbol);
    // The demangler would take a C name such as `f` for a type.
    let parsed = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()).flatten();
    parsed.and_then(|parsed| parsed.demangle().ok()).map_or(symbol.into(), |name| PRIVATE.replace_all(&name, "").into())
}

/// For separate compilation, nvcc puts an identifier before a private kernel's symbol and clang puts one after it.
fn without_source_id(symbol: &str) -> &str {
    let after_prefix = symbol.strip_prefix("__nv_static_").and_then(|rest| {
        let (length, rest) = rest.split_once('_')?;
        rest.get(length.parse::<usize>().ok()? + 1..)
    });
    let symbol = after_prefix.unwrap_or(symbol);
    symbol.split_once("__intern__").map_or(symbol, |(symbol, _)| symbol)
}

/// The function's own identifier, read from the symbol since not every symbol can be demangled.
fn bare_name(symbol: &str) -> &str {
    let mut name = without_source_id(symbol);
    let Some(mut rest) = name.strip_prefix("_Z") else { return name };
    let is_nested = rest.starts_with('N');
    loop {
        rest = rest.trim_start_matches(['N', 'L']);
        let (length, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let Some(parts) = length.parse().ok().and_then(|length| after.split_at_checked(length)) else { return name };
        (name, rest) = parts;
        if !is_nested {
            return name;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From nvcc 13.0 and clang 22.
    const PAIRS: [[&str; 2]; 6] = [
        ["_Z2stPf", "_ZL2stPf"],
        ["__nv_static_24__acfb6b05_4_k_cu__Z1gPfi__ZN1n3st2EPf", "_ZN1nL3st2EPf__intern__ebeb5212024bbc5"],
        ["_ZN35_GLOBAL__N__acfb6b05_4_k_cu__Z1gPfi2anEPfNS_1SE", "_ZN12_GLOBAL__N_12anEPfNS_1SE"],
        ["_Z2ttIfLi3EEvPT_", "_ZL2ttIfLi3EEvPT_"],
        ["_Z2ttIfLi4EEvPT_", "_ZL2ttIfLi4EEvPT_"],
        ["c", "c"],
    ];

    #[test]
    fn private_kernels_match_in_any_order() {
        let matches =
            match_kernels(&[PAIRS.map(|pair| pair[0]).into(), PAIRS.iter().rev().map(|pair| pair[1]).collect()]);
        assert_eq!(matches.iter().map(|kernel| kernel.symbols.concat()).collect::<Vec<_>>(), PAIRS);
        let names: Vec<_> = matches.iter().map(|kernel| &*kernel.name).collect();
        assert_eq!(
            names,
            ["st(float*)", "n::st2(float*)", "an(float*, S)", "tt<float, 3>(float*)", "tt<float, 4>(float*)", "c"]
        );
    }

    #[test]
    fn lambdas_match_by_launch_order() {
        let nvcc = ["_Z2apIZ4mainEUlfE0_EvPfT_", "_Z2apIZN33_INTERNAL_acfb6b05_4_k_cu__Z1gPfi1hEPfEUlfE_EvS1_T_"];
        let clang = ["_Z2apIZ4mainE3$_0EvPfT_", "_Z2apIZL1hPfEUlfE_EvS0_T_", "_Z5extrav"];
        let symbols: Vec<_> =
            match_kernels(&[nvcc.into(), clang.into()]).iter().map(|kernel| kernel.symbols.concat()).collect();
        assert_eq!(symbols, [vec![nvcc[0], clang[0]], vec![nvcc[1], clang[1]], vec![clang[2]]]);
    }
}
