//! What is said of a loop.

use crate::analysis::walks::Obstacle;
use crate::transform::batches::Batches;

pub fn describe(batches: &Batches) -> String {
    let plan = &batches.plan;
    let parts = [
        (!plan.early.is_empty(), "its loads come first"),
        (!plan.rows.is_empty(), "its rows move 16 bytes at a time"),
        (batches.in_pairs, "pairs of lanes share their accesses"),
        (plan.sign_tests().next().is_some(), "it does not test for negative indices"),
        (!plan.dense.is_empty(), "a test at run time shows that its stride is one element"),
        (!plan.cells.is_empty(), "what it touches in every trip stays in registers"),
        (!plan.apart.is_empty(), "a test at run time shows that its arrays do not overlap"),
    ];
    let said = parts.into_iter().filter(|part| part.0).map(|part| format!("; {}", part.1));
    format!("the loop runs in batches of {} trips{}", batches.sizes[0], said.collect::<String>())
}

pub fn explain(obstacle: Obstacle) -> String {
    let reason = match obstacle {
        Obstacle::EarlyExit => "the loop may end before that trip; without its early exit it could",
        Obstacle::Synchronisation => {
            "other threads may write while the loop waits at a barrier or an atomic; `const __restrict__` would rule that out"
        }
        Obstacle::Alias => {
            "a store may change it, and no test before the loop can tell; `__restrict__` would rule that out"
        }
    };
    format!("a load cannot go ahead of its trip: {reason}")
}
