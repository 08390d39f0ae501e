//! A hint that brings an address into the L2 cache. It gives no value and cannot fault, whatever the address.

use crate::emit::checks::address;
use crate::llvm::{Expr, Inst, Module};

const TEXT: &str = "{ .reg .pred p; setp.ne.b32 p, $1, 0; @p prefetch.L2 [$0]; }";

/// Its assembly takes a 64-bit address.
pub fn is_available(module: Module) -> bool {
    module.word_bits() == 64
}

/// Hints, if the condition holds, at the address that lies so many bytes, an `i64`, from the pointer.
pub fn insert_if(condition: Expr, pointer: Expr, ahead: Expr) {
    let builder = pointer.builder;
    let operands = [address(pointer) + ahead, condition.convert_unsigned(builder.module().int(32))];
    let hint = builder.asm(builder.module().void(), TEXT, "l,r", true, &operands);
    hint.value.as_inst().expect("assembly is a call").promise_only_reads();
}

pub fn is_hint(inst: Inst) -> bool {
    inst.assembly().is_some_and(|it| it.text == TEXT)
}
