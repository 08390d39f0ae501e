//! How many bytes of each limited memory a kernel takes, counted as ptxas does.

use crate::analysis::pointers::Space;
use crate::llvm::{Function, Global, Module, Type};
use std::collections::{HashMap, HashSet};

/// Variables laid out one after another.
pub struct Footprint<'m> {
    pub bytes: u64,
    /// Each with its size, in the module's order.
    pub variables: Vec<(Global<'m>, u64)>,
    positions: HashMap<Global<'m>, usize>,
}

/// The end of items, given by size and alignment, that are laid out in order.
fn laid_out(items: impl Iterator<Item = (u64, u32)>) -> u64 {
    items.fold(0, |end: u64, (size, alignment)| {
        end.checked_next_multiple_of(alignment.max(1).into()).unwrap_or(u64::MAX).saturating_add(size)
    })
}

fn size_and_alignment(module: Module, ty: Type, stated: u32) -> (u64, u32) {
    (module.size_of(ty).unwrap_or(0), module.align_of(ty).unwrap_or(1).max(stated))
}

impl<'m> Footprint<'m> {
    fn of(module: Module<'m>, space: Space) -> Footprint<'m> {
        let is_here = |variable: &Global| {
            Space::of(**variable) == space
                && module.size_of(variable.value_type()).is_some_and(|size| size > 0)
                && (space == Space::Shared || !variable.is_declaration())
        };
        Self::holding(module.variables().filter(is_here))
    }

    /// All static shared variables.
    pub fn shared(module: Module<'m>) -> Footprint<'m> {
        Self::of(module, Space::Shared)
    }

    /// All constant variables.
    pub fn constant(module: Module<'m>) -> Footprint<'m> {
        Self::of(module, Space::Constant)
    }

    fn holding(variables: impl Iterator<Item = Global<'m>>) -> Footprint<'m> {
        let measure = |variable: Global<'m>| {
            let (size, natural) = size_and_alignment(variable.module(), variable.value_type(), 0);
            (variable, size, Some(variable.stated_alignment()).filter(|&stated| stated != 0).unwrap_or(natural))
        };
        let measured: Vec<_> = variables.map(measure).collect();
        Footprint {
            bytes: laid_out(measured.iter().map(|&(_, size, alignment)| (size, alignment))),
            positions: measured.iter().map(|&(variable, ..)| variable).zip(0..).collect(),
            variables: measured.into_iter().map(|(variable, size, _)| (variable, size)).collect(),
        }
    }

    /// The part of it that is in `symbols`, in time that does not depend on the rest.
    pub fn among(&self, symbols: &HashSet<Global>) -> Footprint<'m> {
        let mut positions: Vec<usize> =
            symbols.iter().filter_map(|symbol| self.positions.get(symbol).copied()).collect();
        positions.sort_unstable();
        Self::holding(positions.into_iter().map(|position| self.variables[position].0))
    }

    /// Names the largest variables, as in `tile (51200 bytes), sums (128 bytes)`.
    pub fn largest(&self) -> String {
        const SHOWN: usize = 4;
        let mut variables = self.variables.clone();
        variables.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        let mut parts: Vec<String> = variables
            .iter()
            .take(SHOWN)
            .map(|(variable, size)| format!("{} ({size} bytes)", variable.demangled_name()))
            .collect();
        parts.extend((variables.len() > SHOWN).then(|| format!("and {} more", variables.len() - SHOWN)));
        parts.join(", ")
    }
}

pub fn parameter_bytes(kernel: Function) -> u64 {
    laid_out(kernel.parameters().into_iter().map(|parameter| {
        let (ty, stated) = parameter.passed_by_value().unwrap_or((parameter.ty(), 0));
        size_and_alignment(kernel.module(), ty, stated)
    }))
}

/// The stack slots of one function.
pub fn frame_bytes(function: Function) -> u64 {
    laid_out(function.instructions().filter_map(|slot| {
        let (size, alignment) = size_and_alignment(function.module(), slot.slot_type()?, slot.stated_alignment());
        Some((size.saturating_mul(slot.operand(0).as_int()?.unsigned_abs()), alignment))
    }))
}
