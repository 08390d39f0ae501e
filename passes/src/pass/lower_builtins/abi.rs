//! Between a row's C types and however a front end passes them.
//!
//! A `__half2`, say, may come as `<2 x half>`, as an `i32`, as a struct or an array of two members, or through a
//! `byval` pointer, and may go back through an `sret` one.

use crate::analysis::builtins::Overload;
use crate::emit::toolkit::{Call, Device, vector};
use crate::llvm::{Builder, Expr, Function, Indirect, Inst, Module, Type, TypeKind};
use crate::tables::builtins::{CType, Scalar};
use crate::target::Target;

/// No struct in the table has more members or levels than this.
const MOST_PARTS: u64 = 16;

/// An argument or a result.
#[derive(Clone, Copy)]
struct Slot<'m> {
    ty: Type<'m>,
    /// The alignment of the memory that holds it, if it is not passed directly.
    in_memory: Option<u32>,
}

/// How a call, or a function's own signature, passes things.
pub struct Site<'m> {
    module: Module<'m>,
    result: Slot<'m>,
    arguments: Vec<Slot<'m>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    SameBits,
    /// An integer of another width.
    Converted,
}

impl<'m> Site<'m> {
    pub fn of_call(call: Inst) -> Site {
        let types = call.arguments().into_iter().map(|argument| argument.ty());
        Site::new(call.function().module(), call.ty(), types, |index| call.indirect_argument(index))
    }

    pub fn of_function(function: Function) -> Site {
        let ty = function.value_type();
        Site::new(function.module(), ty.result(), ty.parameters(), |index| function.indirect_parameter(index))
    }

    fn new(
        module: Module<'m>,
        result: Type<'m>,
        types: impl IntoIterator<Item = Type<'m>>,
        indirect: impl Fn(u32) -> Option<Indirect<'m>>,
    ) -> Site<'m> {
        let mut site = Site { module, result: Slot { ty: result, in_memory: None }, arguments: Vec::new() };
        for (ty, index) in types.into_iter().zip(0..) {
            let Some(Indirect { ty, alignment, is_result }) = indirect(index) else {
                site.arguments.push(Slot { ty, in_memory: None });
                continue;
            };
            let slot = Slot { ty, in_memory: alignment.or(module.align_of(ty)).or(Some(1)) };
            if is_result && index == 0 && result == module.void() {
                site.result = slot
            } else {
                site.arguments.push(slot)
            }
        }
        site
    }

    /// The first of the overloads that fit best.
    pub fn choose<'o>(&self, overloads: &'o [Overload]) -> Option<&'o Overload> {
        let fits = overloads.iter().filter_map(|overload| Some((self.fit(overload)?, overload)));
        fits.min_by_key(|&(fit, _)| fit).map(|(_, overload)| overload)
    }

    /// Whether overloads that differ in their integers' signs fit equally, with no struct's name to choose by.
    pub fn leaves_sign_open(&self, overloads: &[Overload]) -> bool {
        let Some(chosen) = self.choose(overloads) else { return false };
        let differs = |other: &Overload| {
            let mut pairs = self.arguments.iter().zip(chosen.parameters.iter().zip(&other.parameters));
            pairs.any(|(slot, (a, b))| a.signedness() != b.signedness() && slot.ty.struct_name().is_none())
        };
        overloads.iter().any(|other| self.fit(other) == self.fit(chosen) && differs(other))
    }

    fn fit(&self, overload: &Overload) -> Option<Fit> {
        if overload.parameters.len() != self.arguments.len() {
            return None;
        }
        let module = self.module;
        let fit = |slot: Slot, wanted: CType| {
            let is_guess = wanted.is_struct() && slot.ty.int_width().is_some() && !overload.is_certain;
            self.slot_fit(slot, wanted).filter(|_| !is_guess)
        };
        let converts = |slot: Slot, wanted: CType| {
            slot.in_memory.is_none() && slot.ty.int_width().is_some() && wanted.ir(module).int_width().is_some()
        };
        let may_ignore_result = overload.is_certain || overload.parameters.iter().any(|parameter| parameter.is_pointer);
        let result = fit(self.result, overload.result).or_else(|| {
            let is_ignored = self.result.ty == module.void() && may_ignore_result;
            (is_ignored || converts(self.result, overload.result)).then_some(Fit::Converted)
        })?;
        self.arguments.iter().zip(&overload.parameters).try_fold(result, |worst, (&slot, &parameter)| {
            let as_truth = || (slot.ty == module.int(1) && converts(slot, parameter)).then_some(Fit::Converted);
            Some(worst.max(fit(slot, parameter).or_else(as_truth)?))
        })
    }

    fn slot_fit(&self, slot: Slot, wanted: CType) -> Option<Fit> {
        let (module, ir) = (self.module, wanted.ir(self.module));
        if slot.in_memory.is_none() && (slot.ty == ir || wanted.is_pointer && slot.ty.address_space().is_some()) {
            return Some(Fit::Exact);
        }
        let (leaf, count) = leaves(slot.ty, MOST_PARTS).filter(|_| wanted.is_struct())?;
        let size = module.size_of(ir)?;
        let fills_it = match leaf.int_width() {
            Some(bits) => u64::from(bits) * count == size * 8,
            None => leaf == ir.scalar() && count == u64::from(wanted.lanes),
        };
        (fills_it && module.size_of(slot.ty)? == size && name_allows(slot.ty, wanted)).then_some(Fit::SameBits)
    }

    /// Builds the overload's code on `passed`, and gives what the site returns.
    pub fn lower(
        &self,
        builder: &'m Builder,
        overload: &Overload,
        target: Option<Target>,
        passed: &[Expr<'m>],
    ) -> Expr<'m> {
        let values = &passed[passed.len() - self.arguments.len()..];
        let arguments = values.iter().zip(&self.arguments).zip(&overload.parameters);
        let call = Call {
            device: Device { builder, target },
            arguments: arguments.map(|((&value, &slot), &parameter)| read(value, slot, parameter)).collect(),
            signs: overload.parameters.iter().map(|parameter| parameter.signedness()).collect(),
            result: overload.result.ir(self.module),
        };
        let value = call.as_result((overload.builtin.lower)(&call));
        match self.result {
            Slot { in_memory: Some(alignment), .. } => passed[0].store_with_alignment(value, alignment),
            Slot { ty, .. } if ty == self.module.void() || ty == value.ty() => value,
            Slot { ty, .. } if overload.result.is_struct() => to_struct(value, ty),
            Slot { ty, .. } => value.convert_as(overload.result.signedness(), ty),
        }
    }
}

/// Only its name tells a struct of bfloats from one of halves, or of unsigned members from one of signed ones.
fn name_allows(ty: Type, wanted: CType) -> bool {
    let name = ty.struct_name().unwrap_or_default().to_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match wanted.scalar {
        Scalar::Half => !has_any(&["bfloat", "bf16"]),
        Scalar::Signed(_) => !has_any(&["uchar", "ushort"]),
        _ => true,
    }
}

/// The types directly inside a struct, an array or a vector; `None` for anything else. Long lists are cut short.
fn members(ty: Type) -> Option<Vec<Type>> {
    let repeated = |count: u64| Some(vec![ty.subtypes()[0]; count.min(MOST_PARTS + 1) as usize]);
    match ty.kind() {
        TypeKind::Struct => Some(ty.subtypes()),
        TypeKind::Array { length } => repeated(length),
        TypeKind::Vector { lanes } => repeated(lanes.into()),
        _ => None,
    }
}

/// The one scalar type that `ty` is made of, and how many of it.
fn leaves(ty: Type, levels: u64) -> Option<(Type, u64)> {
    let Some(members) = members(ty) else { return Some((ty, 1)) };
    let first = *members.first().filter(|&first| members.iter().all(|member| member == first))?;
    let (leaf, count) = leaves(first, levels.checked_sub(1)?)?;
    Some((leaf, count * members.len() as u64)).filter(|&(_, count)| count <= MOST_PARTS)
}

fn read<'b>(value: Expr<'b>, slot: Slot<'b>, wanted: CType) -> Expr<'b> {
    let ty = wanted.ir(value.builder.module());
    match slot.in_memory {
        Some(alignment) => value.load_with_alignment(ty, alignment),
        None if wanted.is_pointer || slot.ty == ty => value,
        None if wanted.is_struct() => match &flatten(value)[..] {
            [only] => *only,
            parts => vector(parts),
        }
        .bitcast(ty),
        None => value.convert_unsigned(ty),
    }
}

fn flatten(value: Expr) -> Vec<Expr> {
    let Some(members) = members(value.ty()) else { return vec![value] };
    (0..members.len() as u32).flat_map(|index| flatten(value.part(index))).collect()
}

fn to_struct<'b>(value: Expr<'b>, ty: Type<'b>) -> Expr<'b> {
    let parts = match leaves(ty, MOST_PARTS).expect("the type fits") {
        (leaf, 1) => vec![value.bitcast(leaf)],
        (leaf, count) => flatten(value.bitcast(leaf.vector(count as u32))),
    };
    assemble(ty, &parts)
}

fn assemble<'b>(ty: Type, parts: &[Expr<'b>]) -> Expr<'b> {
    let Some(members) = members(ty) else { return parts[0] };
    let each = parts.chunks(parts.len() / members.len()).map(|share| assemble(members[0], share));
    parts[0].builder.aggregate(ty, &each.collect::<Vec<_>>())
}
