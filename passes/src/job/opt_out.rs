//! The marks on code that is made to compile and is otherwise left alone.

use crate::llvm::{Function, Inst};

/// The annotation's text, and the function attribute that it becomes.
pub const NAME: &str = "nvptx-no-optimize";

pub fn is_marked(function: Function) -> bool {
    function.attribute(NAME).is_some()
}

/// Whether an operation came from a marked function, which may since have been inlined.
pub fn covers(inst: Inst) -> bool {
    inst.has_mark(NAME)
}
