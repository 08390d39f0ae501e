//! Atomics and fences. An access `X`, such as `atomicrmw.add.i32`, has the rows `X.SPACE` (relaxed) and
//! `X.ORDERING.SCOPE` (in global memory).

use super::SPACES;
use crate::probes::{Body, Probe, Sign, ir_type};

const INTEGERS: [&str; 5] = ["i8", "i16", "i32", "i64", "i128"];
const FLOATS: [&str; 5] = ["f16", "bf16", "f32", "f64", "f128"];
const FLOAT_VECTORS: [&str; 5] = ["v2f16", "v2bf16", "v4f16", "v2f32", "v4f32"];
const INTEGER_OPERATIONS: [&str; 15] = [
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
];
const FLOAT_OPERATIONS: [&str; 6] = ["fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum"];
/// `unknown` stands for any scope that NVPTX does not define.
const SCOPES: [&str; 6] = ["system", "singlethread", "block", "cluster", "device", "unknown"];
const ORDERINGS: [&str; 5] = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Load,
    Store,
    CompareExchange,
    Modify(&'static str),
}

pub fn all() -> Vec<Probe> {
    let mut accesses: Vec<(Access, &str)> = Vec::new();
    let vectors = FLOAT_VECTORS.into_iter().chain(["v4i8", "v2i16", "v2i32", "v4i32", "v2i64", "v2f64"]);
    accesses.extend(
        INTEGERS
            .into_iter()
            .chain(FLOATS)
            .chain(["p0"])
            .chain(vectors)
            .flat_map(|ty| [(Access::Load, ty), (Access::Store, ty)]),
    );
    accesses.extend(INTEGERS.into_iter().chain(["p0"]).map(|ty| (Access::CompareExchange, ty)));
    accesses.extend(FLOATS.into_iter().chain(["p0"]).map(|ty| (Access::Modify("xchg"), ty)));
    for operation in INTEGER_OPERATIONS {
        accesses.extend(INTEGERS.map(|ty| (Access::Modify(operation), ty)));
    }
    for operation in FLOAT_OPERATIONS {
        accesses.extend(FLOATS.into_iter().chain(FLOAT_VECTORS).map(|ty| (Access::Modify(operation), ty)));
    }

    let mut probes = Vec::new();
    for (access, ty) in accesses {
        for (space, pointer) in SPACES {
            probes.push(access.probe(ty, space, pointer, "monotonic", "system"));
        }
        for ordering in ORDERINGS {
            // A read-modify-write has too many forms to try each ordering in each scope.
            let few = matches!(access, Access::Modify(_));
            let is_tried = |scope: &&str| {
                !few || *scope == "system" || (ordering == "monotonic" && ["cluster", "unknown"].contains(scope))
            };
            for scope in SCOPES.into_iter().filter(is_tried).filter(|_| access.allows(ordering)) {
                probes.push(access.probe(ty, &format!("{ordering}.{scope}"), "p1", ordering, scope));
            }
        }
    }
    for ordering in &ORDERINGS[1..] {
        for scope in SCOPES {
            let ir = Body::default().finish(&format!("fence {}", synchronisation(ordering, scope)), &[""; 0]);
            probes.push(Probe::of_ir(format!("fence.{ordering}.{scope}"), ir).judging_first_generation());
        }
    }
    probes
}

fn bytes_of(ty: &str) -> u32 {
    let numbers = ty.split(char::is_alphabetic).filter_map(|number| number.parse::<u32>().ok());
    if ty == "p0" { 8 } else { numbers.product::<u32>() / 8 }
}

fn synchronisation(ordering: &str, scope: &str) -> String {
    if scope == "system" { ordering.to_owned() } else { format!("syncscope(\"{scope}\") {ordering}") }
}

impl Access {
    fn allows(self, ordering: &str) -> bool {
        !matches!((self, ordering), (Self::Load, "release" | "acq_rel") | (Self::Store, "acquire" | "acq_rel"))
    }

    fn probe(self, ty: &str, aspect: &str, pointer: &str, ordering: &str, scope: &str) -> Probe {
        let mut body = Body::default();
        let (pointer, how) = (body.operand(pointer), synchronisation(ordering, scope));
        let bytes = bytes_of(ty);
        let (name, expression, results) = match self {
            Self::Load => {
                ("load".into(), format!("load atomic {}, {pointer} {how}, align {bytes}", ir_type(ty)), vec![ty])
            }
            Self::Store => {
                ("store".into(), format!("store atomic {}, {pointer} {how}, align {bytes}", body.operand(ty)), vec![])
            }
            Self::CompareExchange => {
                let expression =
                    format!("cmpxchg {pointer}, {}, {} {how} monotonic", body.operand(ty), body.operand(ty));
                ("cmpxchg".into(), expression, vec![ty, "i1"])
            }
            Self::Modify(op) => {
                (format!("atomicrmw.{op}"), format!("atomicrmw {op} {pointer}, {} {how}", body.operand(ty)), vec![ty])
            }
        };
        let signs: &[Sign] = match (self, ordering) {
            _ if scope == "singlethread" => &[],
            // The back end refuses a load or store whose ordering it cannot keep.
            (Self::Load | Self::Store, _) | (_, "monotonic") => &[],
            (_, "acquire") => &[Sign::Acquires],
            (_, "release") => &[Sign::Releases],
            _ => &[Sign::Acquires, Sign::Releases],
        };
        Probe::of_ir(format!("{name}.{ty}.{aspect}"), body.finish(&expression, &results))
            .showing(signs)
            .judging_first_generation()
    }
}
