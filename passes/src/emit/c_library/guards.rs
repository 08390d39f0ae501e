//! The guard of a function-local `static`, by which one thread initialises it while the others wait.
//!
//! Callers read its first byte, which says that the work is done. The second word is the lock.

use super::row::{Row, Slot::*, row};
use crate::llvm::{Builder, Expr, Ordering};

pub const FUNCTIONS: &[Row] = &[
    row("__cxa_guard_acquire", &[Int, Pointer], acquire).never_lent().waiting(),
    // The lock stays taken, since nobody needs it again.
    row("__cxa_guard_release", &[Void, Pointer], |b, x| publish(x[0], b.expr(b.module().int(8).int(1)))).never_lent(),
    row("__cxa_guard_abort", &[Void, Pointer], |b, x| publish(lock(x[0]), b.i32(0))).never_lent(),
];

/// The caller's own load has the system's scope, and pairs only with a store that has it too.
const SCOPE: &str = "";

fn lock(guard: Expr) -> Expr {
    guard.offset(guard.builder.i64(4))
}

fn publish<'b>(place: Expr<'b>, value: Expr) -> Expr<'b> {
    place.store(value).ordered(Ordering::Release, SCOPE)
}

/// Gives 1 to the thread that is to do the work, and 0 to the others once it is done.
fn acquire<'b>(builder: &'b Builder, x: &[Expr<'b>]) -> Expr<'b> {
    let (guard, no) = (x[0], builder.bool(false));
    let attempt = |_| {
        let has_won = lock(guard).relaxed_compare_exchange(builder.i32(0), builder.i32(1), SCOPE).eq(0);
        [has_won, guard.load(builder.module().int(8)).ordered(Ordering::Monotonic, SCOPE).ne(0)]
    };
    let [_, is_done] = builder.repeat_while([no, no], |[has_won, is_done]| !(has_won | is_done), attempt);
    builder.insert_fence(Ordering::Acquire, SCOPE);
    (!is_done).convert_unsigned(builder.module().int(32))
}
