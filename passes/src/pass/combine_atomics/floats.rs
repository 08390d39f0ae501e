//! Float sums in shared memory. Each is a loop of compare-and-swap that one lane wins at a time, so one lane runs the loop for
//! its group. It adds the group's values to the old one in lane order, and so rounds as separate atomics could have.

use super::warp::Warp;
use crate::emit::toolkit::{as_integer, from_integer};
use crate::llvm::{Expr, Inst, Ordering, TypeKind};

/// Gives what each lane's own atomic would have read, if that is used.
pub fn add_in_order<'b>(warp: &Warp<'b>, atomic: Inst, group: i64) -> Option<Expr<'b>> {
    let builder = warp.call.builder;
    let (pointer, addends) = (builder.expr(atomic.operand(0)), gather(warp, builder.expr(atomic.operand(1)), group));
    let scope = atomic.synchronisation().expect("it is atomic").scope;
    let old = warp.in_leader(group, atomic, || add_atomically(pointer, &addends, &scope))?;

    let (own_place, mut running, mut own) = (warp.lane & (group - 1), old, old);
    for (&addend, next) in addends.iter().zip(1..group) {
        running = add(running, addend);
        own = own_place.eq(next).select(running, own);
    }
    Some(own)
}

/// The group's values. An absent lane gives -0.0, which changes no sum, not even a zero's sign.
fn gather<'b>(warp: &Warp<'b>, value: Expr<'b>, group: i64) -> Vec<Expr<'b>> {
    let values: Vec<_> = (0..group).map(|member| warp.read(value, warp.call.i32(member), group)).collect();
    let with_gaps = || {
        let members = warp.members(group);
        values.iter().zip(0..).map(|(&value, member)| (members & (1 << member)).ne(0).select(value, -0.0)).collect()
    };
    warp.call.builder.rarely(warp.present.ne(-1), with_gaps, || values.clone())
}

/// Gives the old value.
fn add_atomically<'b>(pointer: Expr<'b>, addends: &[Expr<'b>], scope: &str) -> Expr<'b> {
    let (builder, ty) = (pointer.builder, addends[0].ty());
    let bits = builder.module().bits_of(ty);
    let guess = pointer.load_with_alignment(builder.module().int(bits), bits / 8);
    guess.value.as_inst().expect("it is a load").synchronise(Ordering::Monotonic, scope);
    let attempt = |[guess, _]: [Expr<'b>; 2]| {
        let total = addends.iter().copied().fold(from_integer(guess, ty), add);
        let seen = pointer.relaxed_compare_exchange(guess, as_integer(total), scope);
        [seen, seen.ne(guess)]
    };
    from_integer(builder.repeat_while([guess, builder.bool(true)], |[_, failed]| failed, attempt)[0], ty)
}

/// It keeps subnormals whatever the function does, as an atomic in shared memory does.
fn add<'b>(a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
    a.builder.nvvm(if a.ty().kind() == TypeKind::Float { "add.rn.f" } else { "add.rn.d" }, &[a, b])
}
