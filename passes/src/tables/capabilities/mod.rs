//! What each target supports. The `.txt` files are measured and written by the `probe` crate.

pub mod documented;
mod instruction_form;
#[cfg(all(test, feature = "llvm22"))]
mod page;
mod requirement;
mod table;

pub use requirement::Requirement;

use crate::llvm::StandIn;
use crate::target::{Ptx, Sm, Target};
use instruction_form::Form;
use std::ops::RangeInclusive;
use std::sync::LazyLock;
use table::Table;

/// Keys are names without `llvm.nvvm.`. A name takes the row of its longest dotted prefix, and `NAME#2=1` adds to it
/// when argument 2 is 1.
const INTRINSICS: Table = Table(include_str!(concat!("intrinsics-llvm", env!("LLVM_MAJOR"), ".txt")));
/// For intrinsics that this LLVM lacks: what stands in for one compiles to the same instruction.
const NEWEST_INTRINSICS: Table = Table(include_str!("intrinsics-llvm22.txt"));
/// Keys are such as `fence.seq_cst.cluster` and `llvm.sin.f32`. What works everywhere has no row.
const CONSTRUCTS: Table = Table(include_str!(concat!("constructs-llvm", env!("LLVM_MAJOR"), ".txt")));
/// Keys are [`Form`]s and special registers. What works everywhere, or is unknown, has no row.
const INSTRUCTIONS: Table = Table(include_str!("instructions.txt"));

/// The measured architectures, each with the PTX versions that LLVM and ptxas both accept for it.
pub static MEASURED: LazyLock<Vec<(Sm, RangeInclusive<Ptx>)>> = LazyLock::new(|| {
    let grid = CONSTRUCTS.get("#targets").unwrap_or(Requirement::NEVER);
    grid.versions_on_each(crate::target::releases::ARCHITECTURES.iter().map(|&(sm, _)| sm))
});

fn is_measured(sm: Sm) -> bool {
    MEASURED.iter().any(|(measured, _)| *measured == sm)
}

/// The PTX versions that exist for `sm`. Versions newer than the tables are taken to continue the newest.
pub fn ptx_versions(sm: Sm) -> RangeInclusive<Ptx> {
    let Some((_, versions)) = MEASURED.iter().find(|(measured, _)| *measured == sm) else {
        return Ptx(0)..=Ptx(u16::MAX);
    };
    let was_dropped = MEASURED.iter().any(|(_, others)| others.end() > versions.end());
    let oldest = sm.first_ptx().unwrap_or(*versions.start());
    oldest..=if was_dropped { *versions.end() } else { Ptx(u16::MAX) }
}

/// What a call to an `llvm.nvvm.*` intrinsic needs, whatever its immediate arguments. `name` may end in an overload's
/// types. Whether this LLVM has the intrinsic at all is for `Module::intrinsic` to say.
pub fn intrinsic(name: &str) -> Requirement {
    intrinsic_in(if StandIn::of(name).is_some() { NEWEST_INTRINSICS } else { INTRINSICS }, name)
}

fn intrinsic_in(table: Table, name: &str) -> Requirement {
    let Some(name) = name.strip_prefix("llvm.nvvm.") else { return construct(name) };
    let documented =
        documented::OLDER_GPUS.iter().find(|(known, _)| *known == name).map(|&(_, requirement)| requirement);
    let mut prefixes = std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0));
    documented.or_else(|| prefixes.find_map(|prefix| table.get(prefix))).unwrap_or(Requirement::ANY)
}

/// What one value of an intrinsic's immediate argument needs.
#[derive(Clone, Copy)]
pub struct Immediate {
    pub argument: usize,
    /// `None` stands for every value that has no entry of its own.
    pub value: Option<i64>,
    pub requirement: Requirement,
}

pub fn immediates(name: &str) -> Vec<Immediate> {
    let prefix = format!("{}#", name.trim_start_matches("llvm.nvvm."));
    let immediate = |(key, requirement): (&str, Requirement)| {
        let (argument, value) = key[prefix.len()..].split_once('=')?;
        Some(Immediate { argument: argument.parse().ok()?, value: value.parse().ok(), requirement })
    };
    INTRINSICS.starting_with(&prefix).filter_map(immediate).collect()
}

/// What a construct needs. `tools/probe/src/probes/constructs` lists the keys.
pub fn construct(key: &str) -> Requirement {
    CONSTRUCTS.get(key).unwrap_or(Requirement::ANY)
}

/// The same for an operation that has the fast-math flag `afn`.
pub fn approximate_construct(key: &str) -> Requirement {
    CONSTRUCTS.get(&format!("{key}.afn")).unwrap_or_else(|| construct(key))
}

/// Everything that a PTX instruction or special register needs. It is empty for one that the table does not know.
/// `shapes` are what its operands add to the key, such as `/4` for their count.
pub fn instruction(mnemonic: &str, shapes: &[String]) -> Vec<Requirement> {
    let mut form = Form::parse(mnemonic);
    form.modifiers.extend(shapes.iter().map(String::as_str));
    let rows: Vec<_> =
        INSTRUCTIONS.starting_with(form.opcode).map(|(key, requirement)| (Form::parse(key), requirement)).collect();
    form.applicable(&rows).iter().map(|(_, requirement)| *requirement).collect()
}

impl Target {
    /// Whether llc and ptxas accept a call to an intrinsic such as `llvm.nvvm.nanosleep` or `llvm.tanh.f32`.
    pub fn supports_intrinsic(self, name: &str) -> bool {
        intrinsic(name).allows(self)
    }

    /// Whether ptxas accepts an instruction such as `cvt.rn.bf16.f32`, as far as the table knows.
    pub fn supports_instruction(self, mnemonic: &str) -> bool {
        instruction(mnemonic, &[]).iter().all(|requirement| requirement.allows(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bisection_finds_every_row() {
        for table in [INTRINSICS, CONSTRUCTS, INSTRUCTIONS] {
            for (key, requirement) in table.0.lines().skip(1).filter_map(|line| line.split_once(' ')) {
                assert_eq!(table.get(key), Some(Requirement(requirement)), "{key}");
            }
            assert_eq!(table.get("no.such.key"), None);
        }
    }

    #[test]
    fn answers_queries() {
        let target = |sm: &str, ptx| Target { sm: sm.parse().unwrap(), ptx: Ptx(ptx) };
        // `intrinsic` leads to the stand-ins' code and so to LLVM, which these tests do not link.
        let has = |sm, ptx, name| intrinsic_in(NEWEST_INTRINSICS, name).allows(target(sm, ptx));
        assert!(has("61", 50, "llvm.nvvm.idp4a.s.s"));
        assert!(!has("60", 80, "llvm.nvvm.idp4a.s.s"));
        assert!(!has("70", 60, "llvm.nvvm.nanosleep"));
        assert!(target("80", 70).supports_instruction("shfl.sync.up.b32"));
        assert!(!target("80", 70).supports_instruction("shfl.up.b32"));
        assert!(target("50", 40).supports_instruction("instruction.of.the.future"));
    }
}
