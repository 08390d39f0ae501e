//! The tests before a loop that its plan rests on.

use super::lines::Lines;
use crate::analysis::walks::Plan;
use crate::emit::checks::Span;
use crate::llvm::Expr;

/// Whether they all hold for so many trips.
pub fn hold<'m>(plan: &Plan<'m>, lines: Lines<'_, 'm>, trips: Expr<'m>) -> Expr<'m> {
    let builder = lines.builder;
    let line = |at: usize| plan.streams[at].line.as_ref().expect("only a line is tested");
    let span = |at: usize| {
        let extent = plan.streams[at].extent();
        let start = lines.start(line(at).value).offset(builder.i64(extent.start));
        Span::of_walk(
            start,
            lines.stride(line(at)),
            trips.convert_unsigned(builder.module().int(64)),
            extent.end - extent.start,
        )
    };
    let is_spaced = |&at: &usize| {
        let (stride, extent) = (lines.stride(line(at)), plan.streams[at].extent());
        stride.smax(-stride).sge(extent.end - extent.start)
    };
    let straight = plan.lines().flat_map(|line| &line.wraps).map(|&wrap| lines.is_straight(wrap, trips));
    let apart = plan.apart.iter().map(|&[one, other]| !span(one).overlaps(span(other)));
    let dense = plan.dense.iter().map(|&at| lines.measured_stride(line(at).value).eq(lines.stride(line(at))));
    straight
        .chain(dense)
        .chain(apart)
        .chain(plan.spaced.iter().map(is_spaced))
        .fold(builder.bool(true), |all, test| all & test)
}
