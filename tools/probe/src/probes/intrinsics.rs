//! A call to every `llvm.nvvm.*` intrinsic, made from its TableGen signature.
//!
//! An overloaded intrinsic is called with each plausible type. Immediate arguments are varied one at a time, which
//! gives keys such as `tcgen05.mma.shared#4=3`.

use super::{Body, Probe, ir_type, result_type};
use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::BTreeMap;

const INTEGERS: &[&str] = &["i16", "i32", "i64"];
const FLOATS: &[&str] = &["f16", "bf16", "f32", "f64", "v2f16", "v2bf16"];
const POINTERS: &[&str] = &["p0", "p1", "p3", "p4", "p5"];

/// Stands for every value of an unbounded immediate that is not tried by itself; its key ends in `=*`.
const ANY_OTHER_VALUE: i64 = 72;
const UNBOUNDED_VALUES: [i64; 8] = [0, 1, 2, 3, 4, 5, 128, ANY_OTHER_VALUE];
/// The immediate to begin with, for intrinsics that take only one value and do not say so.
const FIRST_VALUES: [(&str, i64); 3] = [("applypriority.", 128), ("discard.", 128), ("fence.proxy.tensormap", 128)];
/// LLVM's own passes remove these, or they need a context that a signature does not describe.
const NOT_PROBED: [&str; 3] = ["reflect", "texsurf.handle", "internal.addrspace.wrap"];
/// These take their handle from a parameter. LLVM 20 and 21 crash on some handles that are loaded from memory.
const IMAGES: [&str; 6] = ["tex.", "tld4.", "txq.", "suld.", "sust.", "suq."];

pub struct Intrinsic {
    /// Without `llvm.nvvm.`.
    pub name: String,
    /// A family for each overload: the first call, then the calls that differ from it in one immediate.
    pub overloads: Vec<Vec<Probe>>,
}

enum Slot {
    Fixed(String),
    Overloaded(&'static [&'static str]),
    SameAsOverload(usize),
}

struct Signature {
    name: String,
    slots: Vec<Slot>,
    result_count: usize,
    /// The values to try, by argument.
    immediates: BTreeMap<usize, Vec<i64>>,
}

pub fn all(records: &Value) -> Result<Vec<Intrinsic>> {
    let names = items(&records["!instanceof"]["Intrinsic"]).iter().filter_map(Value::as_str);
    let intrinsic = |record_name: &str| {
        let record = &records[record_name];
        let name = match record["LLVMName"].as_str().and_then(|name| name.strip_prefix("llvm.nvvm.")) {
            Some(name) => name.to_owned(),
            None => record_name.trim_start_matches("int_nvvm_").replace('_', "."),
        };
        if NOT_PROBED.iter().any(|prefix| name.starts_with(prefix)) {
            return Ok(Intrinsic { name, overloads: Vec::new() });
        }
        let signature = Signature::read(name, record, records).with_context(|| format!("cannot read {record_name}"))?;
        let overloads = signature.overloads().iter().map(|types| signature.family(types)).collect();
        Ok(Intrinsic { name: signature.name, overloads })
    };
    names.filter(|name| name.starts_with("int_nvvm_")).map(intrinsic).collect()
}

pub fn calls(intrinsics: &[Intrinsic]) -> Vec<Probe> {
    intrinsics.iter().flat_map(|intrinsic| intrinsic.overloads.concat()).collect()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn is_a(record: &Value, class: &str) -> bool {
    items(&record["!superclasses"]).iter().any(|name| name == class)
}

impl Slot {
    fn read(record: &Value) -> Option<Self> {
        if is_a(record, "LLVMMatchType") {
            return Some(Self::SameAsOverload(record["Number"].as_u64()? as usize));
        }
        Some(match record["VT"]["def"].as_str()? {
            "iAny" => Self::Overloaded(INTEGERS),
            "fAny" => Self::Overloaded(FLOATS),
            "pAny" | "iPTRAny" => Self::Overloaded(POINTERS),
            "iPTR" => Self::Fixed(format!("p{}", record["Sig"][1].as_u64().unwrap_or(0))),
            name => Self::Fixed(name.to_owned()),
        })
    }
}

impl Signature {
    fn read(name: String, record: &Value, records: &Value) -> Option<Self> {
        let referenced = |field: &str| {
            items(&record[field]).iter().filter_map(|item| item["def"].as_str()).map(|name| &records[name])
        };
        let slots: Vec<Slot> =
            referenced("RetTypes").chain(referenced("ParamTypes")).map(Slot::read).collect::<Option<_>>()?;
        let result_count = referenced("RetTypes").count();
        let mut immediates = BTreeMap::new();
        for immediate in referenced("IntrProperties").filter(|property| is_a(property, "ImmArg")) {
            let argument = immediate["ArgNo"].as_u64()? as usize - 1;
            let range =
                referenced("IntrProperties").find(|other| is_a(other, "Range") && other["ArgNo"] == immediate["ArgNo"]);
            let mut values: Vec<i64> = match (range, &slots[result_count + argument]) {
                (Some(range), _) => (range["Lower"].as_i64()?..range["Upper"].as_i64()?).take(16).collect(),
                (None, Slot::Fixed(ty)) if ty == "i1" => vec![0, 1],
                (None, _) if name.starts_with("setmaxnreg") => vec![24],
                (None, _) => UNBOUNDED_VALUES.to_vec(),
            };
            if let Some((_, first)) = FIRST_VALUES.iter().find(|(prefix, _)| name.starts_with(prefix)) {
                values.sort_by_key(|value| value != first);
            }
            immediates.insert(argument, values);
        }
        Some(Self { name, slots, result_count, immediates })
    }

    /// Every choice of types for the overloaded slots.
    fn overloads(&self) -> Vec<Vec<&'static str>> {
        self.slots.iter().fold(vec![Vec::new()], |chosen, slot| match slot {
            Slot::Overloaded(types) => {
                chosen.iter().flat_map(|so_far| types.iter().map(|&ty| [&so_far[..], &[ty]].concat())).collect()
            }
            _ => chosen,
        })
    }

    fn family(&self, overload: &[&str]) -> Vec<Probe> {
        let name = [&[self.name.as_str()], overload].concat().join(".");
        let first: BTreeMap<usize, i64> =
            self.immediates.iter().map(|(&argument, values)| (argument, values[0])).collect();
        let mut family = vec![self.call(name.clone(), &name, overload, &first)];
        for (&argument, values) in &self.immediates {
            for &value in &values[1..] {
                let mut varied = first.clone();
                varied.insert(argument, value);
                let label = if value == ANY_OTHER_VALUE { "*".to_owned() } else { value.to_string() };
                family.push(self.call(format!("{name}#{argument}={label}"), &name, overload, &varied));
            }
            if values.contains(&ANY_OTHER_VALUE) {
                family.push(Probe { key: format!("{name}#{argument}={}", values[0]), ..family[0].clone() });
            }
        }
        family
    }

    fn call(&self, key: String, name: &str, overload: &[&str], immediates: &BTreeMap<usize, i64>) -> Probe {
        let mut next_overload = overload.iter();
        let types: Vec<&str> = (self.slots.iter())
            .map(|slot| match slot {
                Slot::Fixed(ty) => ty.as_str(),
                Slot::Overloaded(_) => next_overload.next().expect("a type for each overloaded slot"),
                Slot::SameAsOverload(index) => overload[*index],
            })
            .collect();
        let (results, parameters) = types.split_at(self.result_count);
        let mut body = Body::default();
        // Few values keep the probe small. Three of a type are enough that no operation is folded as `f(x, x)`.
        let mut operands = BTreeMap::new();
        let takes_handle = IMAGES.iter().any(|it| name.starts_with(it));
        let arguments: Vec<String> = (parameters.iter().enumerate())
            .map(|(argument, &ty)| match immediates.get(&argument) {
                Some(value) => format!("{} {value}", ir_type(ty)),
                None if ty == "i64" && takes_handle => "i64 %address".to_owned(),
                None => operands.entry((ty, argument % 3)).or_insert_with(|| body.operand(ty)).clone(),
            })
            .collect();
        let callee = format!("{} @llvm.nvvm.{name}", result_type(results));
        let parameters: Vec<String> = parameters.iter().map(|ty| ir_type(ty)).collect();
        let ir = format!("declare {callee}({})\n", parameters.join(", "))
            + &body.finish(&format!("call {callee}({})", arguments.join(", ")), results);
        Probe::of_ir(key, ir).judging_first_generation()
    }
}
