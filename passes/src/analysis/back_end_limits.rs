//! Faults of the back end that `nvptx-legalize` repairs and `nvptx-verify-sm` refuses.
//!
//! A repair may take more than it must, but a refusal may not. So each kind has a wide test and, within it, a sure one.

use crate::llvm::{Function, Inst, Module, Opcode, Signedness, Type, TypeKind, Value};
use std::collections::HashMap;

/// An intrinsic that hides a division. llc expands a division that it can see, but may have no way to do this one.
#[derive(Clone, Copy)]
pub enum HiddenDivision {
    FixedPoint {
        sign: Signedness,
        saturates: bool,
    },
    /// It takes its amount modulo the width.
    FunnelShift {
        is_left: bool,
    },
}

impl HiddenDivision {
    /// What `function` is, and its width, if some call to it stops llc.
    pub fn of(function: Function) -> Option<(HiddenDivision, u32)> {
        let width = function.value_type().result().scalar().int_width()?;
        let name = function.intrinsic_name()?;
        let saturates = name.ends_with(".sat");
        let kind = match name.trim_end_matches(".sat") {
            "llvm.sdiv.fix" => Self::FixedPoint { sign: Signedness::Signed, saturates },
            "llvm.udiv.fix" if width > 32 => Self::FixedPoint { sign: Signedness::Unsigned, saturates },
            "llvm.fshl" | "llvm.fshr" if width > 64 && !width.is_power_of_two() => {
                Self::FunnelShift { is_left: name == "llvm.fshl" }
            }
            _ => return None,
        };
        Some((kind, width))
    }

    pub fn is_sure_to_stop(self, call: Inst, width: u32) -> bool {
        let [first, second, third] = [0, 1, 2].map(|at| call.operand(at));
        let has_no_known_bits = |it: Value| it.parameter_of().is_some() || it.operator() == Some(Opcode::Load);
        call.is_used()
            && match self {
                Self::FixedPoint { sign: Signedness::Signed, .. } => !(first.is_constant() && second.is_constant()),
                // Below 64 bits, known zeros can make room for the scale.
                Self::FixedPoint { .. } => {
                    i64::from(width) + third.as_int().unwrap_or(0) > 64
                        && !second.is_constant()
                        && (width >= 64 || [first, second].into_iter().all(has_no_known_bits))
                }
                // llc takes a 128-bit remainder by adding the halves, if the divisor's odd part divides 2^64 - 1.
                Self::FunnelShift { .. } => {
                    let odd_part = u64::from(width >> width.trailing_zeros());
                    !third.is_constant() && (width > 128 || !u64::MAX.is_multiple_of(odd_part))
                }
            }
    }
}

/// llc stores a constant array or struct one element at a time, which from this many bytes is worse than a loop.
const LARGE_BYTES: u64 = 4096;
/// With more elements than this, it crashes.
const MOST_ELEMENTS: u64 = 65_535;

/// Whether a value of this type has more scalars than the back end can split one into.
pub fn has_too_many_parts(whole: Type) -> bool {
    if !whole.is_aggregate() {
        return whole.lanes().is_some_and(|lanes| u64::from(lanes) > MOST_ELEMENTS);
    }
    let (mut pending, mut parts) = (vec![(whole, 1u64)], 0u64);
    while let Some((ty, copies)) = pending.pop().filter(|_| parts <= MOST_ELEMENTS) {
        match (ty.kind(), &ty.subtypes()[..]) {
            (TypeKind::Array { length: length @ 1.. }, &[element]) => {
                pending.push((element, copies.saturating_mul(length)))
            }
            (TypeKind::Struct, fields @ [_, ..]) => pending.extend(fields.iter().map(|&field| (field, copies))),
            _ => parts = parts.saturating_add(copies.saturating_mul(ty.lanes().unwrap_or(1).into())),
        }
    }
    parts > MOST_ELEMENTS
}

/// The bytes that `inst` stores, if it stores a large constant array or struct.
pub fn large_constant_store(module: Module, inst: Inst) -> Option<u64> {
    let value = (inst.opcode() == Opcode::Store).then(|| inst.operand(0))?;
    let size = (value.is_constant() && value.ty().is_aggregate()).then(|| module.size_of(value.ty()))?;
    size.filter(|&size| size >= LARGE_BYTES)
}

/// The elements that `inst` stores, if it is a [`large_constant_store`] of more than llc can take.
pub fn crashing_store(module: Module, inst: Inst) -> Option<u64> {
    large_constant_store(module, inst)?;
    Some(elements(inst.operand(0).ty())).filter(|&count| count > MOST_ELEMENTS)
}

/// The scalars and vectors in a type, at any depth.
fn elements(whole: Type) -> u64 {
    let (mut counts, mut pending) = (HashMap::<Type, u64>::new(), vec![whole]);
    while let Some(&ty) = pending.last() {
        let members = if ty.is_aggregate() && !counts.contains_key(&ty) { ty.subtypes() } else { Vec::new() };
        let waiting = pending.len();
        pending.extend(members.iter().filter(|member| !counts.contains_key(member)));
        if pending.len() == waiting {
            let sum = members.iter().map(|member| counts[member]).fold(0, u64::saturating_add);
            counts.entry(ty).or_insert(match ty.kind() {
                TypeKind::Array { length } => sum.saturating_mul(length),
                TypeKind::Struct => sum,
                _ => 1,
            });
            pending.pop();
        }
    }
    counts[&whole]
}
