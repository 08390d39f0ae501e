//! PTX instructions, for the table that judges inline assembly: the forms listed in `instructions.txt`, and all that
//! the back end emits for the intrinsics.

use super::{Checks, Probe, Source};
use crate::instruction_form::Form;
use std::collections::BTreeMap;

const LISTED: &str = include_str!("instructions.txt");

/// Declares the registers that the listed statements and the back end's use.
pub fn registers_for(statement: &str) -> String {
    let narrow =
        ".reg .b8 b; .reg .b16 h, %rs<999>; .reg .b32 r, %r<999>; .reg .b64 d, %rd<999>; .reg .pred p, %p<99>;";
    format!("{narrow} {}", if statement.contains("b128") { ".reg .b128 q, %rq<9>;" } else { "" })
}

pub fn kernel_around(statement: &str) -> String {
    format!(".entry probe() {{ {} {statement}; }}", registers_for(statement))
}

/// Every choice among the `<a|b>` alternatives of `pattern`.
fn expand(pattern: &str) -> Vec<String> {
    let (mut done, mut pending) = (Vec::new(), vec![pattern.to_owned()]);
    while let Some(text) = pending.pop() {
        match text.split_once('<').and_then(|(before, rest)| Some((before, rest.split_once('>')?))) {
            Some((before, (choices, after))) => {
                pending.extend(choices.split('|').map(|choice| format!("{before}{choice}{after}")))
            }
            None => done.push(text),
        }
    }
    done
}

fn register_for(ty: &str) -> &'static str {
    match ty {
        "pred" => "p",
        "e2m1x2" => "b",
        "b128" => "q",
        "f32x2" => "d",
        _ if ty.ends_with("64") => "d",
        _ if ty.ends_with("32") || ty.ends_with("16x2") || ty.ends_with("x4") => "r",
        _ => "h",
    }
}

fn probe(key: &str, statement: String) -> Probe {
    Probe { key: Form::parse(key).to_string(), source: Source::Instruction(statement), checks: Checks::default() }
}

fn listed_probe(line: &str) -> Probe {
    let (pattern, operands) = line.split_once(' ').unwrap_or((line, ""));
    let key: String = pattern.split(['(', ')']).step_by(2).collect();
    if pattern.starts_with('%') {
        return probe(&key, format!("mov.{operands}, {}", pattern.replace(['(', ')'], "")));
    }
    let words = pattern.replace(['(', ')'], "");
    let mnemonic = words.split('.').filter(|word| !word.starts_with('/')).collect::<Vec<_>>().join(".");
    let types = Form::parse(&mnemonic).types;
    let operands = types
        .iter()
        .enumerate()
        .fold(operands.to_owned(), |text, (index, ty)| text.replace(&format!("${index}"), register_for(ty)));
    probe(&key, format!("{mnemonic} {operands}"))
}

pub fn listed() -> Vec<Probe> {
    let patterns = LISTED.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    patterns.flat_map(expand).map(|line| listed_probe(&line)).collect()
}

/// One probe for each kind of statement in `modules` that names only registers.
pub fn harvested(modules: &[String]) -> Vec<Probe> {
    let mut kinds = BTreeMap::new();
    let statements =
        modules.iter().flat_map(|ptx| ptx.split(';')).map(|statement| statement.split_whitespace().collect::<Vec<_>>());
    for words in statements {
        let statement = words.join(" ");
        let names_special_register = words.iter().any(|word| {
            word.strip_prefix('%').is_some_and(|name| {
                !["r", "rs", "rd", "rq", "p"].contains(&name.trim_end_matches(|c: char| !c.is_alphabetic()))
            })
        });
        if statement.starts_with(char::is_lowercase) && !statement.contains("probe") && !names_special_register {
            let without_number = |word: &&str| word.replace(|c: char| c.is_numeric() && word.contains('%'), "");
            let kind: Vec<String> = words.iter().map(without_number).collect();
            kinds.entry(kind).or_insert_with(|| probe(words[0], statement));
        }
    }
    kinds.into_values().collect()
}
