//! Warp instructions. sm_70 dropped the forms with no mask, and PTX before 6.0 has no others.

use super::{Intrinsic, Portable};
use crate::emit::toolkit::{Call, as_integer, trailing_zeros};
use crate::llvm::Expr;
use crate::tables::ptx_words::{Modifier, Reduction, Shuffle, Shuffled, Vote};

/// Moves a value of any width between lanes, a word at a time. With no mask it is the form from before sm_70.
pub fn shuffle<'b>(
    c: &Call<'b>,
    mode: Shuffle,
    mask: Option<Expr<'b>>,
    [value, lane, width]: [Expr<'b>; 3],
) -> Expr<'b> {
    let segments = ((32 - width) << 8) | if mode == Shuffle::Up { 0 } else { 31 };
    let move_word = |bits: Expr<'b>| {
        let word = bits.convert_unsigned(c.module().int(32));
        let moved = match mask {
            Some(mask) => c.instruction(format!("shfl.sync.{mode}.i32"), &[mask, word, lane, segments]),
            None => c.instruction(format!("shfl.{mode}.i32"), &[word, lane, segments]),
        };
        moved.convert_unsigned(bits.ty())
    };
    let bits = as_integer(value);
    let low = move_word(bits);
    if bits.ty().int_width() == Some(64) { low | (move_word(bits.lshr(32)) << 32) } else { low }.bitcast(value.ty())
}

pub fn shuffle_in_lockstep<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    c.instruction(format!("shfl.{}.{}", c.word::<Shuffle>(), c.word::<Shuffled>()), &c.arguments[1..])
}

pub fn shuffle_active_lanes<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    c.instruction(
        format!("shfl.sync.{}.{}", c.word::<Shuffle>(), c.word::<Shuffled>()),
        &[c.instruction("activemask", &[]), c[0], c[1], c[2]],
    )
}

/// The ballot with no mask. It is as old as sm_20, but LLVM's intrinsic asks for PTX 6.0.
fn old_ballot<'b>(c: &Call<'b>, predicate: Expr<'b>) -> Expr<'b> {
    let ballot = c.builder.asm(c.module().int(32), "vote.ballot.b32 $0, $1;", "=r,b", true, &[predicate]);
    ballot.value.as_inst().expect("assembly is a call").add_call_attribute("convergent");
    ballot
}

pub fn active_mask<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    old_ballot(c, c.bool(true))
}

pub fn vote<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    if c.supports("vote.ballot.sync") {
        return c.instruction(format!("vote.{}.sync", c.word::<Vote>()), &[c.instruction("activemask", &[]), c[0]]);
    }
    let (mask, predicate) = if c.has(Modifier::Sync) { (c[0], c[1]) } else { (c.i32(-1), c[0]) };
    let lanes_where = |predicate| old_ballot(c, predicate) & mask;
    match c.word() {
        Vote::Ballot => lanes_where(predicate),
        Vote::Any => lanes_where(predicate).ne(0),
        Vote::All => lanes_where(!predicate).eq(0),
        Vote::Uniform => lanes_where(predicate).eq(0) | lanes_where(!predicate).eq(0),
    }
}

fn ballot<'b>(c: &Call<'b>, mask: Expr<'b>, predicate: Expr<'b>) -> Expr<'b> {
    c.instruction("vote.ballot.sync", &[mask, predicate])
}

/// The lanes of the mask that have not exited.
fn present<'b>(c: &Call<'b>, mask: Expr<'b>) -> Expr<'b> {
    ballot(c, mask, c.bool(true))
}

/// The value that the lowest of `lanes` holds.
fn from_first<'b>(c: &Call<'b>, mask: Expr<'b>, value: Expr<'b>, lanes: Expr<'b>) -> Expr<'b> {
    shuffle(c, Shuffle::Index, Some(mask), [value, trailing_zeros(lanes), c.i32(32)])
}

/// One round for each distinct value.
pub fn match_any<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    let round = |[left, peers]: [Expr<'b>; 2]| {
        let is_mine = from_first(c, c[0], c[1], left).eq(c[1]);
        let group = ballot(c, c[0], is_mine);
        [left & !group, is_mine.select(group, peers)]
    };
    c.builder.repeat_while([present(c, c[0]), c.i32(0)], |[left, _]| left.ne(0), round)[1]
}

pub fn match_all<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    let lanes = present(c, c[0]);
    let agree = ballot(c, c[0], from_first(c, c[0], c[1], lanes).eq(c[1])).eq(lanes);
    c.builder.aggregate(c.result, &[agree.select(lanes, 0), agree])
}

/// One step of a reduction.
pub fn combine<'b>(operation: Reduction, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
    match operation {
        Reduction::Add => a + b,
        Reduction::And => a & b,
        Reduction::Or => a | b,
        Reduction::Xor => a ^ b,
        Reduction::Min => a.smin(b),
        Reduction::Max => a.smax(b),
        Reduction::UMin => a.umin(b),
        Reduction::UMax => a.umax(b),
    }
}

/// Five exchanges for a whole warp, and otherwise one for each lane.
pub fn reduce<'b>(c: &Intrinsic<'b>) -> Expr<'b> {
    let (value, mask) = (c[0], c[1]);
    let combine = |a, b| combine(c.word(), a, b);
    let lanes = present(c, mask);
    let butterfly = || {
        let step = |total, distance| {
            combine(total, shuffle(c, Shuffle::Butterfly, Some(mask), [total, c.i32(distance), c.i32(32)]))
        };
        [[16, 8, 4, 2, 1].into_iter().fold(value, step)]
    };
    let one_by_one = || {
        let start = [from_first(c, mask, value, lanes), lanes & (lanes - 1)];
        let step = |[total, left]: [Expr<'b>; 2]| [combine(total, from_first(c, mask, value, left)), left & (left - 1)];
        [c.builder.repeat_while(start, |[_, left]| left.ne(0), step)[0]]
    };
    c.builder.branch(lanes.eq(-1), butterfly, one_by_one)[0]
}
