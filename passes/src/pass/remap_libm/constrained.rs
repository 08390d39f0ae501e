//! `llvm.experimental.constrained.*`. The device has no exception flags and no dynamic rounding mode, so each of these
//! is its plain operation.

use super::reshape;
use super::shape::Shape;
use crate::analysis::math::Spelling;
use crate::job::Job;
use crate::llvm::FloatPredicate::*;
use crate::llvm::{Binary, Builder, Cast, FloatPredicate, Inst, Opcode, TypeKind};
use crate::tables::math::FUNCTIONS;

const PREFIX: &str = "llvm.experimental.constrained.";

const OPCODES: &[(&str, Opcode)] = &[
    ("fadd", Opcode::FAdd),
    ("fsub", Opcode::FSub),
    ("fmul", Opcode::FMul),
    ("fdiv", Opcode::FDiv),
    ("frem", Opcode::FRem),
    ("fpext", Opcode::FPExt),
    ("fptrunc", Opcode::FPTrunc),
    ("fptosi", Opcode::FPToSI),
    ("fptoui", Opcode::FPToUI),
    ("sitofp", Opcode::SIToFP),
    ("uitofp", Opcode::UIToFP),
];

const PREDICATES: &[FloatPredicate] = &[OEQ, OGT, OGE, OLT, OLE, ONE, ORD, UEQ, UGT, UGE, ULT, ULE, UNE, UNO];

pub fn relax(job: &mut Job) {
    for symbol in job.module.functions().filter(|function| function.is_intrinsic()).collect::<Vec<_>>() {
        let name = symbol.intrinsic_name().unwrap_or_default();
        let Some(operation) = name.strip_prefix(PREFIX) else { continue };
        symbol.calls().into_iter().for_each(|call| relax_call(job, call, operation));
        if symbol.erase_if_unused() {
            job.changed();
        }
    }
}

fn relax_call<'m>(job: &mut Job, call: Inst<'m>, operation: &str) {
    let (operands, notes): (Vec<_>, Vec<_>) =
        call.arguments().into_iter().partition(|it| it.ty().kind() != TypeKind::Other);
    let notes: Vec<_> = notes.iter().filter_map(|note| Some(note.to_string().split('"').nth(1)?.to_owned())).collect();
    let is_directed =
        |note: &&String| note.strip_prefix("round.").is_some_and(|it| !["dynamic", "tonearest"].contains(&it));
    if let Some(mode) = notes.iter().find(is_directed) {
        let message = format!("{operation} expects the rounding mode {mode}, but the device always rounds to nearest");
        return job.error(call, message, "use an operation that names its rounding, such as __fadd_ru");
    }
    let builder = Builder::before(call);
    let values: Vec<_> = operands.iter().map(|&operand| builder.expr(operand)).collect();
    let opcode = OPCODES.iter().find(|(name, _)| *name == operation).map(|&(_, opcode)| opcode);
    let predicate =
        PREDICATES.iter().find(|it| notes.first().is_some_and(|note| note.eq_ignore_ascii_case(&format!("{it:?}"))));
    let plain = match (opcode.and_then(Cast::of), opcode.and_then(Binary::of), predicate, &values[..]) {
        (Some(cast), _, _, &[x]) => x.cast(cast, call.ty()),
        (_, Some(operation), _, &[x, y]) => x.binary(operation, y),
        (_, _, Some(&predicate), &[x, y]) => x.fcmp(predicate, y),
        (.., &[x, y, z]) if operation == "fmuladd" => x.apply("llvm.fmuladd", &[y, z]),
        _ => {
            let (intrinsic, types) = (format!("llvm.{operation}"), values.iter().map(|it| it.ty()).collect::<Vec<_>>());
            let function = FUNCTIONS.iter().find(|function| function.intrinsic == Some(&intrinsic));
            let shape = function.and_then(|function| Shape::of(function, Spelling::Intrinsic, None, call.ty(), &types));
            return match shape {
                Some(shape) if shape.real.kind() == TypeKind::LongDouble => {
                    super::refuse_long_double(job, call, operation, &shape)
                }
                Some(shape) => reshape::write_out(job, call, &shape, &operands),
                None => {}
            };
        }
    };
    job.changed();
    call.replace(plain);
}
