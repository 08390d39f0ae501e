//! What flang calls in its runtime for `STOP`, `MOD`, `MODULO`, `NORM2` and assignment.

mod assign;
mod descriptor;
mod numeric;
mod stop;

use super::row::{Row, Slot::*, row};
use super::stops;
use assign::{Length, assign};
use numeric::{modulo, norm, norms_along, remainder};

/// Most of these end with the file and the line of the call.
pub const FUNCTIONS: &[Row] = &[
    row("_FortranAStopStatement", &[Void, Int, Flag, Flag], stop::with_code).never_lent(),
    row("_FortranAStopStatementText", &[Void, Pointer, Int, Flag, Flag], stop::with_text).never_lent(),
    row("_FortranAExit", &[Void, Int], |_, x| stops::stop(x[0].ne(0))).never_lent(),
    row("_FortranAAbort", &[Void], |b, _| stops::trap(b)).never_lent(),
    row("_FortranAModReal4", &[Float, Float, Float, Pointer, Int], |_, x| remainder(x[0], x[1])),
    row("_FortranAModReal8", &[Double, Double, Double, Pointer, Int], |_, x| remainder(x[0], x[1])),
    row("_FortranAModuloReal4", &[Float, Float, Float, Pointer, Int], |_, x| modulo(x[0], x[1])),
    row("_FortranAModuloReal8", &[Double, Double, Double, Pointer, Int], |_, x| modulo(x[0], x[1])),
    row("_FortranANorm2_4", &[Float, Pointer, Pointer, Int, Int], |b, x| norm(x[0], b.module().float())),
    row("_FortranANorm2_8", &[Double, Pointer, Pointer, Int, Int], |b, x| norm(x[0], b.module().double())),
    row("_FortranANorm2Dim", &[Void, Pointer, Pointer, Int, Pointer, Int], norms_along).on_heap(),
    row("_FortranAAssign", &[Void, Pointer, Pointer, Pointer, Int], |_, x| assign(x, Length::OfRightSide)).on_heap(),
    row("_FortranAAssignExplicitLengthCharacter", &[Void, Pointer, Pointer, Pointer, Int], |_, x| {
        assign(x, Length::Kept)
    })
    .on_heap(),
    row("_FortranAAssignTemporary", &[Void, Pointer, Pointer, Pointer, Int], |_, x| assign(x, Length::OfRightSide))
        .on_heap(),
];
