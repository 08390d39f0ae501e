//! Keeps the addresses of a large batch from crowding out its data.
//!
//! Where a step is known only at run time, llc gives every address of the batch a register of its own, and ptxas keeps each from
//! its load to its store. Neither does so if the step seems to change.

use crate::analysis::walks::{Plan, Stream};
use crate::emit::opaque;
use crate::llvm::{Expr, Opcode, Value};
use crate::transform::copier::Trip;

/// The trips of a large batch: one that only loads, and one that also stores.
const LARGE: [u32; 2] = [16, 8];

/// Stand-ins for such steps, each plus a zero that no compiler sees through: the sign of a count.
pub fn steps<'m>(plan: &Plan<'m>, count: Expr<'m>, trips: u32) -> Trip<'m> {
    let (body, stores) = (&plan.body, plan.streams.iter().any(Stream::writes));
    let factors = body.instructions().filter(|it| stores && it.opcode() == Opcode::Mul).flat_map(|it| it.operands());
    let is_variable =
        |it: &Value<'m>| body.definition(*it).is_none() && !it.is_constant() && it.ty().int_width().is_some();
    let disguise = |step: Value<'m>| {
        let zero = opaque::copy(count).lshr(31).convert_unsigned(step.ty());
        (step, (count.builder.expr(step) + zero).value)
    };
    // Python's indices and steps all take two registers.
    let is_large = trips >= LARGE[usize::from(stores)] || plan.sign_tests().next().is_some();
    body.increments().chain(factors).filter(|it| is_large && is_variable(it)).map(disguise).collect()
}
