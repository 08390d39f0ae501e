//! Turns measurements into the tables' rows.

use crate::cell::Cell;
use crate::grid::Grid;
use crate::instruction_form::Form;
use crate::measure::Bench;
use crate::probes::intrinsics::{Intrinsic, calls};
use crate::probes::{Probe, Source, constructs, instructions};
use crate::support::Support;
use crate::tools::back_end::{BackEnd, Compiled};
use anyhow::Result;
use std::collections::BTreeMap;

pub type Rows = BTreeMap<String, Support>;

/// The text of a table. Its rows are sorted bytewise, and so is the heading, because the verifier bisects the file.
pub fn text(heading: &str, rows: &Rows, grid: &Grid) -> String {
    let lines = rows.iter().map(|(key, support)| format!("{key} {}\n", support.spelling(grid)));
    format!("# {heading}\n#targets {}\n{}", grid.spelling(), lines.collect::<String>())
}

/// Measures `probes`, leaving out those that are not valid IR in this LLVM.
pub fn measured(bench: &Bench, probes: &[Probe], grid: &Grid) -> Result<Rows> {
    let mut back_end = BackEnd::new();
    let any_cell = grid.cells().last().expect("the grid has cells");
    let mut rows = Rows::new();
    for (probe, support) in probes.iter().zip(bench.supports(probes, grid)?) {
        if let (Source::Ir(ir), true) = (&probe.source, support.0.is_empty())
            && matches!(back_end.compile(ir, any_cell)?, Compiled::InvalidIr)
        {
            continue;
        }
        let earlier = rows.remove(&probe.key);
        rows.insert(probe.key.clone(), earlier.map_or(support.clone(), |earlier| earlier.union(&support, grid)));
    }
    Ok(rows)
}

pub fn intrinsics(bench: &Bench, intrinsics: &[Intrinsic], grid: &Grid) -> Result<Rows> {
    let measured = measured(bench, &calls(intrinsics), grid)?;
    let union = |supports: Vec<&Support>| supports.into_iter().cloned().reduce(|a, b| a.union(&b, grid));
    let (mut names, mut immediates) = (Rows::new(), Rows::new());
    for intrinsic in intrinsics {
        for family in &intrinsic.overloads {
            let Some(widest) = union(family.iter().filter_map(|probe| measured.get(&probe.key)).collect()) else {
                continue;
            };
            for probe in &family[1..] {
                let others = measured.get(&format!("{}=*", probe.key.split('=').next().unwrap_or_default()));
                if let Some(support) = measured.get(&probe.key)
                    && *support != *others.filter(|_| !probe.key.ends_with('*')).unwrap_or(&widest)
                {
                    immediates.insert(probe.key.clone(), support.clone());
                }
            }
            names.insert(family[0].key.clone(), widest);
        }
        // The bare name also answers for overloads that were not tried, so it is as lenient as any that was.
        let any_overload = union(intrinsic.overloads.iter().filter_map(|family| names.get(&family[0].key)).collect());
        names.insert(intrinsic.name.clone(), any_overload.unwrap_or_else(|| Support::everywhere(grid)));
    }
    let mut rows = by_prefix(&names);
    rows.extend(immediates);
    Ok(rows)
}

/// Compacts rows so that a name finds its answer in the row of its longest dotted prefix.
fn by_prefix(names: &Rows) -> Rows {
    let mut rows = Rows::new();
    let mut groups = vec![(names.iter().map(|(name, support)| (name.as_str(), support)).collect::<Vec<_>>(), 1, None)];
    while let Some((group, depth, inherited)) = groups.pop() {
        let mut by_prefix = BTreeMap::<_, Vec<_>>::new();
        for (name, support) in group {
            let end = name.match_indices('.').nth(depth - 1).map_or(name.len(), |(at, _)| at);
            by_prefix.entry(&name[..end]).or_default().push((name, support));
        }
        for (prefix, mut members) in by_prefix {
            let own = names.get(prefix);
            let shared = Some(members[0].1).filter(|first| members.iter().all(|(_, support)| support == first));
            let answer = own.or(shared).or(inherited);
            if let Some(support) = answer.filter(|_| answer != inherited) {
                rows.insert(prefix.to_owned(), support.clone());
            }
            members.retain(|(name, _)| *name != prefix);
            groups.push((members, depth + 1, answer));
        }
    }
    rows
}

pub fn constructs(bench: &Bench, grid: &Grid) -> Result<Rows> {
    let mut rows = measured(bench, &constructs::all(), grid)?;
    let everywhere = Support::everywhere(grid);
    // A row for `afn` matters only where the flag makes a difference.
    let plain = rows.clone();
    rows.retain(|key, support| {
        *support != *key.strip_suffix(".afn").and_then(|key| plain.get(key)).unwrap_or(&everywhere)
    });
    Ok(rows)
}

/// The PTX that the back end emits for each probe, in the first of `cells` that compiles it.
fn emitted(probes: &[Probe], cells: &[Cell]) -> Result<Vec<String>> {
    let mut back_end = BackEnd::new();
    let mut modules = Vec::new();
    for probe in probes {
        let Source::Ir(ir) = &probe.source else { continue };
        for &cell in cells {
            if let Compiled::Ptx(ptx) = back_end.compile(ir, cell)? {
                let code = ptx
                    .lines()
                    .skip_while(|&line| line != "{")
                    .skip(1)
                    .map(|line| line.split("//").next().unwrap_or_default());
                modules.push(code.collect::<Vec<_>>().join(" "));
                break;
            }
        }
    }
    Ok(modules)
}

pub fn instruction_probes(calls: &[Probe], cells: &[Cell]) -> Result<Vec<Probe>> {
    Ok([instructions::listed(), instructions::harvested(&emitted(calls, cells)?)].concat())
}

/// Keeps only the forms whose support does not follow from that of simpler ones.
pub fn instructions(bench: &Bench, probes: &[Probe], grid: &Grid) -> Result<Rows> {
    let measured = measured(bench, probes, grid)?;
    let mut forms: Vec<_> = measured
        .iter()
        .filter(|(_, support)| !support.0.is_empty())
        .map(|(key, support)| (Form::parse(key), support))
        .collect();
    forms.sort_by_key(|(form, _)| (form.modifiers.len(), form.types.len()));
    let mut kept = BTreeMap::<&str, Vec<(Form, &Support)>>::new();
    for (form, support) in forms {
        let rows = kept.entry(form.opcode).or_default();
        let implied =
            form.applicable(rows).iter().fold(Support::everywhere(grid), |all, (_, row)| all.intersection(row, grid));
        if implied != *support {
            rows.push((form, support));
        }
    }
    Ok(kept.values().flatten().map(|(form, support)| (form.to_string(), (*support).clone())).collect())
}
