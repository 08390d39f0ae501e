//! Keeps an address in a pointer of another space than its own, where a front end has fixed the pointer's type.

use crate::llvm::Expr;

/// The same bits as a pointer of another space. LLVM drops the two conversions of a round trip.
pub fn reinterpret(pointer: Expr, space: u32) -> Expr {
    let module = pointer.builder.module();
    pointer.convert(module.int(module.word_bits())).convert(module.pointer(space))
}
