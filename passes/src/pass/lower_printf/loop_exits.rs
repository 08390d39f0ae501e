//! Keeps a check that prints from slowing the loop before it.
//!
//! clang puts the code after a `for` loop ahead of the loop's body. LLVM moves straight-line code back, but not code
//! that branches. llc then ends the loop with `@done bra exit; bra loop`, a form that ptxas does not unroll.

use crate::llvm::Function;

/// Places the exit of each one-block loop right after it.
pub fn put_exits_after_loops(function: Function) {
    for block in function.blocks().collect::<Vec<_>>() {
        if let [first, second] = block.successors().collect::<Vec<_>>()[..]
            && (first == block) != (second == block)
        {
            let exit = if first == block { second } else { first };
            exit.move_after(block);
        }
    }
}
