//! Writes the kernels' summaries as text or as JSON.

use super::{Feature, Summary};
use crate::llvm::{Function, Location, demangle};
use crate::tables::capabilities::{MEASURED, Requirement};
use crate::target::{Ptx, Sm, Suffix, Target};
use serde_json::json;
use std::collections::{BTreeMap, HashSet};

pub(super) fn text(summaries: &[(Function, Summary)]) -> String {
    summaries.iter().map(|(kernel, summary)| as_text(*kernel, summary)).collect()
}

pub(super) fn json(summaries: &[(Function, Summary)]) -> String {
    let kernels: Vec<_> = summaries.iter().map(|(kernel, summary)| as_json(*kernel, summary)).collect();
    format!("{:#}\n", json!({ "kernels": kernels }))
}

impl<'m> Feature<'m> {
    fn place(&self) -> (Option<Location>, Option<String>) {
        match self.at.map(|at| (at.as_inst(), at.as_global())) {
            Some((Some(inst), _)) => {
                let innermost = inst.frames().swap_remove(0);
                (innermost.location, Some(demangle(&innermost.function)))
            }
            Some((_, Some(symbol))) => {
                (symbol.location(), symbol.as_function().map(|function| function.demangled_name()))
            }
            _ => (None, None),
        }
    }

    fn verdict(&self) -> String {
        if self.requirement == Requirement::NEVER {
            self.problem.to_owned()
        } else {
            format!("needs {}", self.requirement)
        }
    }
}

fn version(ptx: Ptx) -> String {
    ptx.to_string().replace("PTX ", "")
}

impl<'m> Summary<'m> {
    /// Each feature, and whether it sets a bound: whether no other denies all that it does and more.
    fn ranked_features(&self) -> Vec<(&Feature<'m>, bool)> {
        let mut kinds: Vec<&HashSet<Target>> = Vec::new();
        for (_, denied) in self.features.values() {
            kinds.extend((!kinds.contains(&denied)).then_some(denied));
        }
        let sets_bound =
            |denied: &HashSet<_>| !kinds.iter().any(|other| other.len() > denied.len() && other.is_superset(denied));
        self.features.values().map(|(feature, denied)| (feature, sets_bound(denied))).collect()
    }

    fn lowest_ptx(&self) -> Option<String> {
        self.targets.iter().map(|&(_, ptx)| ptx).min().map(version)
    }

    /// Such as `sm_30 to sm_75` or `sm_80 and later`; a variant is named only where its plain architecture is missing.
    fn architectures(&self) -> String {
        let runs = |sm: Sm| self.targets.iter().any(|&(running, _)| running == sm);
        let plain: Vec<Sm> = MEASURED.iter().map(|&(sm, _)| sm).filter(|sm| sm.suffix == Suffix::None).collect();
        let stretches = plain.split(|&sm| !runs(sm)).filter_map(|stretch| match *stretch {
            [first, ..] if stretch.last() == plain.last() => Some((first, format!("{first} and later"))),
            [first, .., last] => Some((first, format!("{first} to {last}"))),
            _ => stretch.first().map(|&only| (only, only.to_string())),
        });
        let variants = self.targets.iter().map(|&(sm, _)| sm).filter(|&sm| !runs(Sm { suffix: Suffix::None, ..sm }));
        let in_order: BTreeMap<Sm, String> = stretches.chain(variants.map(|sm| (sm, sm.to_string()))).collect();
        if in_order.is_empty() { "no target".into() } else { Vec::from_iter(in_order.into_values()).join(", ") }
    }
}

fn as_text(kernel: Function, summary: &Summary) -> String {
    let Summary { shared_bytes, constant_bytes, parameter_bytes, .. } = summary;
    let mut lines =
        vec![format!("kernel {}", kernel.demangled_name()), format!("runs on: {}", summary.architectures())];
    lines.extend(summary.lowest_ptx().map(|lowest| format!("lowest PTX: {lowest}")));
    lines.push(format!("bytes: {shared_bytes} shared, {constant_bytes} constant, {parameter_bytes} of parameters"));
    lines.extend(summary.ranked_features().into_iter().filter(|&(_, sets_bound)| sets_bound).map(|(feature, _)| {
        let (location, function) = feature.place();
        let place = [location.map(|at| format!(" at {at}")), function.map(|name| format!(" in {name}"))]
            .map(Option::unwrap_or_default)
            .concat();
        format!("{} {}{}{place}", feature.what, feature.verdict(), if place.is_empty() { "" } else { "," })
    }));
    lines.join("\n  ") + "\n"
}

fn as_json(kernel: Function, summary: &Summary) -> serde_json::Value {
    let feature = |(feature, sets_bound): (&Feature, bool)| {
        let (location, function) = feature.place();
        json!({
            "feature": feature.what.trim_end_matches(','),
            "verdict": feature.verdict(),
            "sets_bound": sets_bound,
            "function": function,
            "location": location.map(|at| json!({ "file": at.file, "line": at.line, "column": at.column })),
        })
    };
    let target = |&(sm, ptx): &(Sm, Ptx)| json!({ "sm": sm.to_string(), "lowest_ptx": version(ptx) });
    json!({
        "name": kernel.name(),
        "demangled_name": kernel.demangled_name(),
        "runs_on": summary.architectures(),
        "targets": summary.targets.iter().map(target).collect::<Vec<_>>(),
        "lowest_ptx": summary.lowest_ptx(),
        "features": summary.ranked_features().into_iter().map(feature).collect::<Vec<_>>(),
        "shared_bytes": summary.shared_bytes,
        "constant_bytes": summary.constant_bytes,
        "parameter_bytes": summary.parameter_bytes,
    })
}
