//! Comparisons and selections.

use anyhow::{Context, Result};

use super::float::Treatment;
use crate::code::{Register, Source};
use crate::decode::Decoder;
use crate::real::Format;
use crate::types::{Type, ones};

/// The outcomes for which a comparison holds.
#[derive(Clone, Copy)]
struct Relation {
    less: bool,
    equal: bool,
    greater: bool,
    unordered: bool,
}

impl Relation {
    fn named(name: &str) -> Option<Self> {
        let (ordered, unordered) = name.strip_suffix('u').map_or((name, name == "nan"), |ordered| (ordered, true));
        let (less, equal, greater) = match ordered {
            "eq" => (false, true, false),
            "ne" => (true, false, true),
            "lt" | "lo" => (true, false, false),
            "le" | "ls" => (true, true, false),
            "gt" | "hi" => (false, false, true),
            "ge" | "hs" => (false, true, true),
            "num" => (true, true, true),
            "nan" => (false, false, false),
            _ => return None,
        };
        Some(Self { less, equal, greater, unordered })
    }

    /// It has no branches, which data of all kinds would make slow.
    #[inline]
    fn holds<T: PartialOrd + Copy>(self, a: T, b: T) -> u64 {
        let (less, equal, greater) = (a < b, a == b, a > b);
        let unordered = !(less | equal | greater);
        (less & self.less | equal & self.equal | greater & self.greater | unordered & self.unordered).into()
    }
}

/// Writes whether the relation holds for the elements that start at bit `at`.
fn compare(it: &mut Decoder, relation: Relation, (ty, flushes): (Type, bool), at: u32, result: Register) -> Result<()> {
    let operands = [it.source(1, ty)?, it.source(2, ty)?];
    match ty.format() {
        None => {
            let (mask, sign) = (ones(ty.bits), u64::from(ty.is_signed()) << (ty.bits - 1));
            it.map([result], operands, move |[a, b]| [relation.holds(a & mask ^ sign, b & mask ^ sign)]);
        }
        Some(Format::Single) if !flushes => it.map([result], operands, move |[a, b]| {
            [relation.holds(f32::from_bits(a as u32), f32::from_bits(b as u32))]
        }),
        Some(Format::Double) => {
            it.map([result], operands, move |[a, b]| [relation.holds(f64::from_bits(a), f64::from_bits(b))])
        }
        Some(format) => {
            let value = move |word: u64| format.widen(if flushes { format.flush(word >> at) } else { word >> at });
            it.map([result], operands, move |[a, b]| [relation.holds(value(a), value(b))]);
        }
    }
    Ok(())
}

/// `setp` and `set`.
pub fn set(it: &mut Decoder) -> Result<()> {
    let relation = it.take_with(Relation::named).context("its comparison is not modelled")?;
    let result_type = if it.instruction.opcode == "set" { Some(it.take_type()?) } else { None };
    let (logic, form @ (ty, _)) = (it.take_any(&["and", "or", "xor"]), (it.take_type()?, it.take("ftz")));
    if result_type.is_none() && logic.is_none() && it.operand(0)?.elements().len() == 1 {
        let result = it.result()?;
        return compare(it, relation, form, 0, result);
    }

    let outcomes = [it.scratch(), it.scratch()];
    compare(it, relation, form, 0, outcomes[0])?;
    compare(it, relation, form, if ty.is_pair { ty.bits } else { 0 }, outcomes[1])?;
    let other = if logic.is_some() { it.source(3, Type::PREDICATE)? } else { it.constant(0) };
    let combine: fn(u64, u64) -> u64 = match logic {
        Some("and") => |a, b| a & b,
        Some("xor") => |a, b| a ^ b,
        _ => |a, b| a | b,
    };
    // The second result is for the second element of a pair, and otherwise the opposite of the first.
    let combined =
        move |[low, high, other]: [u64; 3]| [low, high ^ u64::from(!ty.is_pair)].map(|it| combine(it, other & 1));
    let (results, operands) = (it.results()?, [Source::Register(outcomes[0]), Source::Register(outcomes[1]), other]);
    match result_type.map(|result| result.format().map_or(u64::MAX, Format::one)) {
        None => it.map(results, operands, combined),
        Some(truth) => it.map([results[0]], operands, move |operands| {
            let [low, high] = combined(operands).map(|holds| holds * truth);
            [if ty.is_pair { high << 16 | low & ones(16) } else { low }]
        }),
    }
    Ok(())
}

/// `testp`
pub fn classify(it: &mut Decoder) -> Result<()> {
    let class = it.take_one(&["finite", "infinite", "number", "notanumber", "normal", "subnormal"])?;
    let has_class: fn(f64, bool) -> bool = match class {
        "finite" => |value, _| value.is_finite(),
        "infinite" => |value, _| value.is_infinite(),
        "number" => |value, _| !value.is_nan(),
        "notanumber" => |value, _| value.is_nan(),
        // Zero counts as normal.
        "normal" => |value, is_subnormal| value.is_finite() && !is_subnormal,
        _ => |_, is_subnormal| is_subnormal,
    };
    let ty = it.take_type()?;
    let Treatment { format, .. } = Treatment::take(it, ty)?;
    it.compute([ty], move |[a]| has_class(format.widen(a), format.is_subnormal(a)).into())
}

/// `selp` and `slct`.
pub fn select(it: &mut Decoder) -> Result<()> {
    let ty = it.take_type()?;
    if it.instruction.opcode == "selp" {
        return it.compute([ty, ty, Type::PREDICATE], |[a, b, first]| b ^ (a ^ b) & (first & 1).wrapping_neg());
    }
    let tested = it.take_type()?;
    if tested.format().is_none() {
        return it.compute([ty, ty, tested], move |[a, b, c]| if tested.value(c) >= 0 { a } else { b });
    }
    let treatment = Treatment::take(it, tested)?;
    it.compute(
        [ty, ty, tested],
        move |[a, b, c]| if treatment.format.widen(treatment.operand(c)) >= 0.0 { a } else { b },
    )
}
