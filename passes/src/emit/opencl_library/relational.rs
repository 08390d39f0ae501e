//! Choices among lanes and bits. The comparisons are rows of the math table.

use super::{Generic, Table, join, lanes};
use crate::emit::toolkit::{as_integer, sign_bit};
use crate::llvm::{Binary, Expr};
use crate::tables::opencl_library::{NUMBERS, SHUFFLE_WIDTHS, SIGNED};

/// The one that the low bits of `index` name, among as many choices as a power of two.
fn pick<'b>(choices: &[Expr<'b>], index: Expr<'b>) -> Expr<'b> {
    let (low, high) = choices.split_at(choices.len() / 2);
    if low.is_empty() {
        return high[0];
    }
    let is_high = (index & low.len() as i64).ne(0);
    match is_high.value.as_int() {
        Some(bit) => pick(if bit == 0 { low } else { high }, index),
        None => is_high.select(pick(high, index), pick(low, index)),
    }
}

fn shuffle<'b>(c: &Generic<'b>) -> Expr<'b> {
    let (&mask, sources) = c.arguments.split_last().expect("it has a mask");
    let choices: Vec<_> = sources.iter().flat_map(|&source| lanes(source)).collect();
    join(lanes(mask).into_iter().map(|index| pick(&choices, index)))
}

pub fn rows(t: &mut Table) {
    for (name, operation) in [("any", Binary::Or), ("all", Binary::And)] {
        t.add(SIGNED, format!("int1 {name}(T)"), move |c| {
            let bits = lanes(c[0]).into_iter().reduce(|x, y| x.binary(operation, y)).expect("it has a lane");
            sign_bit(bits).convert_unsigned(c.result)
        });
    }
    t.add(NUMBERS, "T bitselect(T, T, T)", |c| {
        c.by_lane(|lane: [_; 3]| {
            let [x, y, mask] = lane.map(as_integer);
            ((x & !mask) | (y & mask)).bitcast(lane[0].ty())
        })
    });
    t.add(NUMBERS, "T select(T, T, I); T select(T, T, U)", |c| {
        c.by_lane(|[x, y, choice]| if c.ty.lanes == 1 { choice.ne(0) } else { sign_bit(choice) }.select(y, x))
    });
    for width in SHUFFLE_WIDTHS {
        let forms = format!("T{width} shuffle(T, U{width}); T{width} shuffle2(T, T, U{width})");
        t.add_in(SHUFFLE_WIDTHS, NUMBERS, forms, shuffle);
    }
}
