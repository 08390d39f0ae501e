//! The folders of `src` are layers, and imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the top. Each may use only those after it.
const LAYERS: [&str; 11] =
    ["pipeline", "pass", "transform", "analysis", "emit", "tables", "job", "options", "diagnostic", "target", "llvm"];

type ModulePath = Vec<String>;

/// Each module's source, without its comments and its tests.
fn modules() -> BTreeMap<ModulePath, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = glob::glob(&format!("{}/**/*.rs", glob::Pattern::escape(root.to_str().unwrap()))).unwrap();
    let read = |file: &Path| {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let path = name.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        (path, fs::read_to_string(file).unwrap())
    };
    files.map(|file| read(&file.unwrap())).filter(|(path, _): &(ModulePath, _)| path != &["lib"]).collect()
}

/// All that a tree such as `a::{b, c::{d, e}}` at the start of `text` names, and the text after it.
fn expand<'a>(mut text: &'a str, mut path: ModulePath, found: &mut Vec<ModulePath>) -> &'a str {
    loop {
        if let Some(mut list) = text.strip_prefix('{') {
            while !list.trim_start().starts_with('}') {
                list = expand(list.trim_start(), path.clone(), found).trim_start_matches(|c| !",}".contains(c));
                list = list.strip_prefix(',').unwrap_or(list);
            }
            return &list.trim_start()[1..];
        }
        let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
        match word {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            _ => path.push(word.to_owned()),
        }
        let Some(rest) = rest.strip_prefix("::") else {
            found.push(path);
            return rest;
        };
        text = rest;
    }
}

/// The paths from `crate` and `super` in a module's code, made absolute.
fn imports(module: &ModulePath, source: &str) -> Vec<ModulePath> {
    let code = source.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim_start().starts_with("//"));
    let (code, mut found) = (code.collect::<Vec<_>>().join("\n"), Vec::new());
    let mut rest = code.as_str();
    while let Some(start) = ["crate::", "super::"].iter().filter_map(|word| rest.find(word)).min() {
        rest = expand(&rest[start..], module.clone(), &mut found);
    }
    found
}

fn fault(from: &ModulePath, to: &ModulePath) -> Option<&'static str> {
    let rank = |path: &ModulePath| LAYERS.iter().position(|layer| Some(*layer) == path.first().map(String::as_str));
    match (rank(from), rank(to)) {
        (None, _) | (_, None) => Some("is outside the layers"),
        (Some(own), Some(other)) if other < own => Some("runs upwards"),
        _ if from[0] == "pass" && to[0] == "pass" && from.get(1) != to.get(1) => Some("runs between passes"),
        _ => None,
    }
}

fn all_imports() -> Vec<(ModulePath, ModulePath)> {
    let of =
        |(from, source): (ModulePath, String)| imports(&from, &source).into_iter().map(move |to| (from.clone(), to));
    modules().into_iter().flat_map(of).collect()
}

#[test]
fn no_import_runs_upwards_or_between_passes() {
    let all = all_imports();
    assert!(all.len() > 1000, "the sources were not read");
    let describe =
        |(from, to): &(_, _)| fault(from, to).map(|why| format!("{} -> {} {why}", from.join("::"), to.join("::")));
    assert_eq!(all.iter().filter_map(describe).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_siblings_import_one_another_in_a_circle() {
    let (modules, mut edges) = (modules(), BTreeSet::new());
    for (from, to) in all_imports() {
        let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
        let siblings = from.get(..=shared).zip(to.get(..=shared)).filter(|(_, to)| modules.contains_key(*to));
        edges.extend(siblings.map(|(from, to)| (from.join("::"), to.join("::"))));
    }
    // What is left when every edge to a dead end is gone leads into a cycle.
    while let Some(end) = edges.iter().find(|(_, to)| edges.iter().all(|(from, _)| from != to)).cloned() {
        edges.retain(|(_, to)| *to != end.1);
    }
    assert_eq!(edges, BTreeSet::new());
}

#[test]
fn each_way_of_writing_a_bad_import_is_found() {
    let faults = |module: &str, source: &str| {
        let module: ModulePath = module.split("::").map(String::from).collect();
        imports(&module, source).iter().filter_map(|to| fault(&module, to)).collect::<Vec<_>>()
    };
    assert_eq!(faults("tables::math", "use crate::emit::math;"), ["runs upwards"]);
    assert_eq!(faults("job", "use crate::{llvm::{Inst, Value as V},\n    pass::legalize};"), ["runs upwards"]);
    assert_eq!(faults("emit::math", "fn f() { crate::analysis::calls::reachable([]) }"), ["runs upwards"]);
    assert_eq!(faults("pass::legalize::names", "use super::super::verify_sm::run;"), ["runs between passes"]);
    assert_eq!(faults("llvm::value", "use crate::Options;"), ["is outside the layers"]);
    assert_eq!(faults("pass::legalize::names", "use super::find; // fine\nuse crate::job::Job;"), [""; 0]);
}

#[test]
fn tables_build_no_code_and_each_pass_has_a_folder() {
    for (path, source) in modules() {
        let builds = ["Builder", "Expr"].iter().any(|name| source.contains(name));
        assert!(!(path[0] == "tables" && builds), "{path:?} builds code");
    }
    let passes = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/pass")).unwrap().flatten();
    assert_eq!(passes.filter(|it| it.path().is_file()).map(|it| it.file_name()).collect::<Vec<_>>(), ["mod.rs"]);
}

#[test]
fn unsafe_code_is_in_the_llvm_layer_and_states_its_reason() {
    for (path, source) in modules().into_iter().filter(|(_, source)| source.contains("unsafe {")) {
        assert!(path[0] == "llvm" && source.contains("// SAFETY: "), "{path:?}");
    }
}
