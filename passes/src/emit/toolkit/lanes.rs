//! Vectors, a lane at a time.

use crate::llvm::Expr;

pub fn vector<'b>(lanes: &[Expr<'b>]) -> Expr<'b> {
    lanes[0].builder.aggregate(lanes[0].ty().vector(lanes.len() as u32), lanes)
}

/// Applies `operation` to numbers, or to each lane of vectors.
pub fn each_lane<'b, const N: usize>(
    operands: [Expr<'b>; N],
    operation: impl Fn([Expr<'b>; N]) -> Expr<'b>,
) -> Expr<'b> {
    let Some(lanes) = operands[0].ty().lanes() else { return operation(operands) };
    vector(&(0..lanes).map(|lane| operation(operands.map(|operand| operand.part(lane)))).collect::<Vec<_>>())
}
