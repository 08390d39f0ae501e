//! A relaxed atomic as a loop of compare-and-swap on whole words.

use crate::emit::toolkit::{as_integer, from_integer};
use crate::llvm::{Builder, Expr, Inst, Opcode};
use crate::tables::address_spaces::LOCAL;

/// Replaces an `atomicrmw` or a `cmpxchg` of up to 64 bits, and returns the loop's `cmpxchg`.
pub fn replace<'m>(atomic: Inst<'m>, scope: &str) -> Inst<'m> {
    let builder = Builder::before(atomic);
    let (module, operand) = (builder.module(), |index| builder.expr(atomic.operand(index)));
    let (ty, mut pointer) = (operand(1).ty(), operand(0));
    let part = module.int(module.bits_of(ty));
    let word = module.int(module.bits_of(ty).max(32));
    let mut shift = builder.expr(word.zero());
    if part != word {
        let into_word = pointer.convert_unsigned(word) & 3;
        (pointer, shift) = (pointer.offset(-into_word), into_word * 8);
    }
    let value_in = |whole: Expr| from_integer(builder.expr(whole).lshr(shift).convert(part), ty);
    let in_place = |value: Expr| as_integer(builder.expr(value)).convert_unsigned(word) << shift;
    let updated = |old: Expr| match atomic.opcode() {
        Opcode::AtomicCmpXchg => builder.expr(old).eq(operand(1)).select(operand(2), old),
        _ => builder.atomic_operation(atomic, old),
    };
    let with_update =
        |whole: Expr| builder.expr(whole) ^ in_place(value_in(whole)) ^ in_place(updated(value_in(whole)));

    // The first guess is zero. An attempt that fails is still an atomic read, which will do if nothing is to change.
    let (zero, mut exchange) = (builder.expr(word.zero()), atomic);
    let attempt = |[guess, new, _]: [_; 3]| {
        let seen = pointer.relaxed_compare_exchange(guess, new, scope);
        exchange = seen.value.operands().next().and_then(|pair| pair.as_inst()).expect("it is the pair's first");
        let new = with_update(seen);
        [seen, new, seen.ne(guess) & seen.ne(new)]
    };
    let start = [zero, with_update(zero), builder.bool(true)];
    let old = value_in(builder.repeat_while(start, |[.., goes_on]| goes_on, attempt)[0]);
    if atomic.avoids_space(LOCAL) {
        exchange.mark_avoiding_space(LOCAL);
    }
    let is_exchange = atomic.opcode() == Opcode::AtomicCmpXchg;
    atomic.replace(if is_exchange { builder.aggregate(atomic.ty(), &[old, old.eq(operand(1))]) } else { old });
    exchange
}
