//! Gives a kernel two versions of its whole body, and one test that chooses between them.

use crate::llvm::{Block, Builder, Expr, Function};

/// The code that is there now runs if `test` holds, so the caller may go on to rewrite it. A copy runs otherwise. All threads
/// of a block must agree on the test, or they would wait at different barriers.
pub fn keep_copy_unless<'m>(kernel: Function<'m>, test: impl FnOnce(&'m Builder) -> Expr<'m>) {
    let place = kernel.instructions().find(|inst| !inst.is_fixed_slot()).expect("a block ends in a terminator");
    let (entry, _) = Builder::before(place).split();
    let body: Vec<_> = kernel.blocks().skip(1).collect();
    let copies = Block::copy_all(&body);
    let builder = Builder::before(entry.terminator());
    // The kernel may never have used what is tested.
    builder.divert_if(!test(builder).frozen(), copies[0]);
}
