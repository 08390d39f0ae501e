//! Integer atomics are associative, so the warp combines its values first, and one lane applies the total.

use super::warp::{Warp, count, highest};
use crate::analysis::lanes::WARP;
use crate::emit::fallbacks::{Portable, combine};
use crate::llvm::{Expr, Inst, Update};
use crate::tables::ptx_words::Reduction;

/// How the values of an atomic combine.
pub fn reduction(update: Update) -> Option<Reduction> {
    Some(match update {
        Update::Add | Update::Sub => Reduction::Add,
        Update::And => Reduction::And,
        Update::Or => Reduction::Or,
        Update::Xor => Reduction::Xor,
        Update::Min => Reduction::Min,
        Update::Max => Reduction::Max,
        Update::UMin => Reduction::UMin,
        Update::UMax => Reduction::UMax,
        Update::Xchg | Update::FAdd | Update::UIncWrap | Update::UDecWrap => return None,
    })
}

/// Gives what each lane's own atomic would have read, if that is used.
pub fn update_once<'b>(warp: &Warp<'b>, atomic: Inst, operation: Reduction) -> Option<Expr<'b>> {
    let builder = warp.call.builder;
    let value = builder.expr(atomic.operand(1));
    let earlier = || warp.present & ((1 << warp.lane) - 1);
    let times = |lanes| count(lanes).convert_unsigned(value.ty()) * value;
    let is_count = operation == Reduction::Add && value.value.is_constant();
    let total = match is_count {
        true => times(warp.present),
        false if !atomic.is_used() && warp.call.supports("redux.sync.add") => reduce(warp, operation, value),
        false => scan(warp, operation, value, highest(earlier())),
    };
    let old = warp.in_leader(WARP, atomic, || {
        let copy = builder.copy_of(atomic);
        copy.set_operand(1, total);
        builder.expr(copy)
    })?;

    let earlier = earlier();
    let before = if is_count { times(earlier) } else { warp.read(total, highest(earlier), WARP) };
    let own = if atomic.update() == Some(Update::Sub) { old - before } else { combine(operation, old, before) };
    Some(earlier.eq(0).select(old, own))
}

/// Combines each lane's value with those of the lanes below it. Lanes may be absent, so each follows a link to the next one
/// below, which is negative at the end. Each round doubles the links' reach.
fn scan<'b>(warp: &Warp<'b>, operation: Reduction, mut total: Expr<'b>, mut link: Expr<'b>) -> Expr<'b> {
    for rounds_left in (0..WARP.ilog2()).rev() {
        let goes_on = link.sge(0);
        total = goes_on.select(combine(operation, total, warp.read(total, link, WARP)), total);
        if rounds_left > 0 {
            link = goes_on.select(warp.read(link, link, WARP), link);
        }
    }
    total
}

/// `redux.sync` takes 32 bits, so a longer value goes in pieces.
fn reduce<'b>(warp: &Warp<'b>, operation: Reduction, value: Expr<'b>) -> Expr<'b> {
    let redux =
        |operation: Reduction, word| warp.call.instruction(format!("redux.sync.{operation}"), &[word, warp.present]);
    let word = warp.call.module().int(32);
    if value.ty() == word {
        return redux(operation, value);
    }
    let widened = |piece: Expr<'b>| piece.convert_unsigned(value.ty());
    let (low, high) = (value.convert(word), value.lshr(32).convert(word));
    let top = redux(operation, high);
    // Only the lanes that win on the high word compete on the low one.
    let bottom = match operation {
        Reduction::Add => widened(redux(operation, low & 0xffff)) + (widened(redux(operation, low.lshr(16))) << 16),
        Reduction::Min | Reduction::UMin => widened(redux(Reduction::UMin, high.eq(top).select(low, -1))),
        Reduction::Max | Reduction::UMax => widened(redux(Reduction::UMax, high.eq(top).select(low, 0))),
        Reduction::And | Reduction::Or | Reduction::Xor => widened(redux(operation, low)),
    };
    (widened(top) << 32) + bottom
}
