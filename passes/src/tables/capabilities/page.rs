//! Writes docs/targets.md from the tables, and fails when the page in the repository differs.

use super::table::Table;
use super::{CONSTRUCTS, INSTRUCTIONS, INTRINSICS, MEASURED, Requirement, documented};
use crate::target::{Ptx, Sm, Suffix, Target};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::sync::LazyLock;

const INTRODUCTION: &str = "\
# What each target supports

Generated from the tables that `nvptx-verify-sm` uses. To refresh it:
`NVPTX_PASSES_UPDATE=1 cargo test -p nvptx-passes --lib page`.

A target supports what its own section and those before it add, less what they remove. An `a` or `f` target has its plain
architecture's features and those of its own section, which later architectures do not inherit. What no section names
works everywhere, or [nowhere](#no-target).

Intrinsics lack their `llvm.nvvm.`, and a name stands for all that begin with it unless they are listed themselves.
`NAME#2=1` is `NAME` with 1 as its third argument. In inline assembly a form includes those with more modifiers, whose order
does not matter. A word after `/` is about operands: their count, a separate `sampler`, a scale, or the `last` one's value.
A family with `*` is listed wherever some of its many members are; the files in
`passes/src/tables/capabilities` have each one.

**Documented, not confirmed:** LLVM generates no code for sm_10 to sm_13, and no ptxas at hand does for sm_10 to sm_32.
Their intrinsics and instructions are judged by ptxas's check of the text against `.target`; their limits, double
precision, generic addressing, recursion, function pointers and votes come from NVIDIA's published feature tables.
";

/// A kind of feature, its table, and the number of dotted words that name a family.
const KINDS: [(&str, Table, usize); 3] =
    [("Intrinsics", INTRINSICS, 3), ("IR", CONSTRUCTS, 2), ("Inline assembly", INSTRUCTIONS, 1)];
/// A family with more rows than this under one heading is named in their place.
const MOST_LISTED: usize = 6;

const DOCUMENTED: [(&str, Requirement); 2] = [
    ("double precision", documented::DOUBLE),
    ("generic addressing, recursion, function pointers, printf, malloc, assert, over 512 threads", documented::FERMI),
];

/// The rows of a table by family.
type Families = BTreeMap<String, Vec<(&'static str, Requirement)>>;

fn families(table: Table, words: usize) -> Families {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    let older = documented::OLDER_GPUS.into_iter().filter(|_| table.0 == INTRINSICS.0);
    let rows: BTreeMap<_, _> = table.starting_with("").filter(|(key, _)| !key.starts_with('#')).chain(older).collect();
    for (key, requirement) in rows {
        families
            .entry(key.split(['.', '#']).take(words).collect::<Vec<_>>().join("."))
            .or_default()
            .push((key, requirement));
    }
    families
}

/// Lists the families with a row that `pick` gives a heading for.
fn lists(page: &mut String, pick: impl Fn(Requirement) -> Option<String>, whole_families_only: bool) {
    static FAMILIES: LazyLock<[(&str, Families); 3]> =
        LazyLock::new(|| KINDS.map(|(kind, table, words)| (kind, families(table, words))));
    let mut headings = HashMap::new();
    let mut pick = |requirement| headings.entry(requirement).or_insert_with(|| pick(requirement)).clone();
    for (kind, families) in FAMILIES.iter() {
        let mut by_heading = BTreeMap::<String, BTreeSet<String>>::new();
        for (family, rows) in families {
            let picked: Vec<_> =
                rows.iter().filter_map(|&(key, requirement)| Some((key, pick(requirement)?))).collect();
            if whole_families_only && picked.len() < rows.len() {
                continue;
            }
            for (key, heading) in &picked {
                let is_listed = picked.iter().filter(|(_, other)| other == heading).count() <= MOST_LISTED;
                by_heading.entry(heading.clone()).or_default().insert(if is_listed {
                    format!("`{key}`")
                } else {
                    format!("`{family}.*`")
                });
            }
        }
        for (heading, names) in by_heading {
            writeln!(page, "- **{kind}{heading}:** {}", Vec::from_iter(names).join(", ")).unwrap();
        }
    }
}

fn change(requirement: Requirement, before: Sm, sm: Sm, first_ptx: Ptx) -> Option<String> {
    match (requirement.versions_on(before), requirement.versions_on(sm)) {
        (None, Some(now)) if *now.start() > first_ptx => Some(format!(", from {}", now.start())),
        (None, Some(_)) => Some(String::new()),
        (Some(_), None) => Some(", removed".into()),
        (Some(then), Some(now)) if now.end() < then.end() => Some(format!(", removed after {}", now.end())),
        (Some(then), Some(now)) if *then.start() > first_ptx.max(*now.start()) => Some(", with an older PTX".into()),
        _ => None,
    }
}

fn page() -> String {
    let mut page = format!(
        "{INTRODUCTION}\n## Limits\n\nConstant memory is {} bytes on every target.\n\n",
        documented::CONSTANT_BYTES
    );
    page += "| target | first PTX | static shared bytes | kernel parameter bytes |\n|---|---|---|---|\n";
    for &(sm, _) in MEASURED.iter() {
        let first = *super::ptx_versions(sm).start();
        let limit = |sizes: &[_], ptx| documented::limit_on(sizes, Some(Target { sm, ptx }));
        let (early, late) = (limit(&documented::PARAMETER_BYTES, first), limit(&documented::PARAMETER_BYTES, Ptx(81)));
        let parameters = if early == late { early.to_string() } else { format!("{early}; {late} from PTX 8.1") };
        writeln!(page, "| [{sm}](#{sm}) | {first} | {} | {parameters} |", limit(&documented::SHARED_BYTES, first))
            .unwrap();
    }
    let (mut previous, mut sections) = (None, HashMap::<String, Sm>::new());
    for (sm, versions) in MEASURED.iter() {
        let before = if sm.suffix == Suffix::None { previous.replace(*sm) } else { previous };
        let mut section = String::new();
        if let Some(before) = before {
            let pick = |requirement| change(requirement, before, *sm, *versions.start());
            for (name, _) in DOCUMENTED.into_iter().filter(|&(_, requirement)| pick(requirement).is_some()) {
                writeln!(section, "- **Documented:** {name}").unwrap();
            }
            lists(&mut section, pick, false);
        }
        let section = match (before, sections.get(&section)) {
            (None, _) => "All that no later section adds. Up to 16 KiB of local memory.\n".to_owned(),
            (Some(before), _) if section.is_empty() => format!("The same as {before}.\n"),
            (Some(before), Some(other)) => format!("Adds to {before} what [{other}](#{other}) adds.\n"),
            _ => sections.entry(section).insert_entry(*sm).key().clone(),
        };
        write!(page, "\n## {sm}\n\n{section}").unwrap();
    }
    page += "\n## No target\n\nThe back end or ptxas fails on these, or compiles them wrongly. `nvptx-passes` rewrites many of the IR forms.\n\n";
    lists(&mut page, |requirement| (requirement == Requirement::NEVER).then(String::new), true);
    page
}

#[test]
fn the_page_says_what_the_tables_do() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/targets.md");
    if std::env::var_os("NVPTX_PASSES_UPDATE").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page(),
        "docs/targets.md is stale; its first lines say how to refresh it"
    );
}
