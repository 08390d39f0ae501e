//! What the passes tell `limit_registers`, and what it tells them.

use super::Job;
use crate::llvm::{Function, Inst};

/// Function attributes, which last from the step that sets them until the limits are enforced.
pub const CHANGED: &str = "nvptx-changed";
pub const LIMIT: &str = "nvptx-register-limit";
pub const WANTS_ALL: &str = "nvptx-wants-registers";
pub const CROWDED: &str = "nvptx-crowded";

/// What a near miss says where there is no room.
pub const NO_ROOM: &str = "too few registers are free; a smaller block in __launch_bounds__ gives it room";

/// Whether a function's code may take more registers than it does.
pub fn has_room(function: Function) -> bool {
    function.attribute(CROWDED).is_none()
}

/// Whether a function may be given more code, which also takes registers.
pub fn may_grow(function: Function) -> bool {
    has_room(function) && !function.has_attribute("optsize")
}

/// The registers that a kernel must keep to, if it has no launch bounds and some block size depends on it.
pub fn limit(kernel: Function) -> Option<u32> {
    kernel.attribute(LIMIT)?.parse().ok()
}

/// Asks that ptxas be free to use all of that limit. By itself it aims for 32 registers.
pub fn ask_for_all(kernel: Function) {
    kernel.set_attribute(WANTS_ALL, "");
}

/// Notes that this function's code, and so its callers', will differ from stock clang's in what it keeps in registers.
pub fn note_change(job: &Job, function: Function) {
    let mut pending = if job.is_alone || !job.stage.optimize { Vec::new() } else { vec![function] };
    while let Some(changed) = pending.pop() {
        if changed.attribute(CHANGED).is_none() {
            changed.set_attribute(CHANGED, "");
            pending.extend(changed.calls().into_iter().map(Inst::function));
        }
    }
}
