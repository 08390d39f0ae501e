//! Loads and stores of vectors, and copies by a whole work-group.

use super::conversions::to_real;
use super::{Generic, Table, join, lanes, width_suffix};
use crate::emit::builtins;
use crate::emit::toolkit::Call;
use crate::llvm::{Expr, Type, alignment_at};
use crate::tables::address_spaces::SHARED;
use crate::tables::builtins::CType;
use crate::tables::opencl_library::{ABOVE_HALF, FLOATS, NUMBERS, ROUNDINGS, WIDTHS};
use crate::tables::ptx_words::Rounding;

/// No access is wider.
const MOST_ALIGNMENT: u32 = 16;

/// How vectors lie in an array.
#[derive(Clone, Copy)]
enum Layout {
    /// With no gaps, and aligned as their elements are.
    Packed,
    /// Aligned to their size, which for three elements is that of four.
    Aligned,
}

/// The address and the alignment of each lane of the vector that the last two arguments, an index and a pointer, name.
/// LLVM joins the accesses as far as the alignment allows.
fn places<'b>(c: &Generic<'b>, element: Type, layout: Layout) -> impl Iterator<Item = (Expr<'b>, u32)> {
    let &[.., index, pointer] = &c.arguments[..] else { unreachable!("it takes an index and a pointer") };
    let (size, width) = (c.module().bits_of(element) / 8, c.ty.lanes);
    let (stride, alignment) = match layout {
        Layout::Packed => (size * width, size),
        Layout::Aligned => (size * width.next_power_of_two(), size * width.next_power_of_two()),
    };
    let start = pointer.offset(index * i64::from(stride));
    let offsets = (0..width).map(move |lane| i64::from(lane * size));
    offsets.map(move |offset| (start.offset(index.like(offset)), alignment_at(alignment, offset)))
}

fn load<'b>(c: &Generic<'b>, element: Type<'b>, layout: Layout) -> Expr<'b> {
    let stored = places(c, element, layout).map(|(place, alignment)| place.load_with_alignment(element, alignment));
    join(stored.map(|x| to_real(c, x, c.result.scalar(), Rounding::Nearest)))
}

fn store<'b>(c: &Generic<'b>, element: Type<'b>, layout: Layout, mode: Rounding) -> Expr<'b> {
    let values: Vec<_> = lanes(c[0]).into_iter().map(|x| to_real(c, x, element, mode)).collect();
    for ((place, alignment), value) in places(c, element, layout).zip(values) {
        place.store_with_alignment(value, alignment);
    }
    c[0]
}

/// One of the work-item functions or barriers.
fn builtin<'b>(c: &Generic<'b>, name: &str, arguments: &[Expr<'b>]) -> Expr<'b> {
    let result = c.module().int(c.module().word_bits());
    let call = Call { device: c.device, arguments: arguments.to_vec(), signs: Vec::new(), result };
    (builtins::overloads(name)[0].lower)(&call)
}

/// Each work-item copies its share at once, so that waiting for the copy is a barrier. The stride is in global memory.
fn copy<'b>(c: &Generic<'b>, stride: Expr<'b>, event: Expr<'b>) -> Expr<'b> {
    let (to, from, count) = (c[0], c[1], c[2]);
    let element = CType { lanes: c.ty.lanes.next_power_of_two(), ..c.ty }.ir(c.module());
    let size = c.module().bits_of(element) / 8;
    let alignment = size.min(MOST_ALIGNMENT);
    let at = |array: Expr<'b>, index: Expr<'b>| {
        let is_local = array.ty().address_space() == Some(SHARED);
        array.offset(if is_local { index } else { index * stride } * i64::from(size))
    };
    let [x, y, z] = [0, 1, 2].map(|axis| builtin(c, "get_local_size", &[c.i32(axis)]));
    let step = |[index]: [Expr<'b>; 1]| {
        at(to, index).store_with_alignment(at(from, index).load_with_alignment(element, alignment), alignment);
        [index + x * y * z]
    };
    c.builder.repeat_while([builtin(c, "get_local_linear_id", &[])], |[index]| index.ult(count), step);
    event
}

pub fn rows(t: &mut Table) {
    for &width in WIDTHS {
        let n = width_suffix(width);
        t.add_in(&[width], NUMBERS, format!("T vload{n}(size, T1*)"), |c| load(c, c.result.scalar(), Layout::Packed));
        t.add_in(&[width], NUMBERS, format!("void vstore{n}(T, size, T1*)"), |c| {
            store(c, c[0].ty().scalar(), Layout::Packed, Rounding::Nearest)
        });
        for (a, layout) in [("", Layout::Packed), ("a", Layout::Aligned)] {
            t.add_in(&[width], FLOATS, format!("T vload{a}_half{n}(size, half1*)"), move |c| {
                load(c, c.module().half(), layout)
            });
            for (ending, mode) in ROUNDINGS {
                t.add_in(&[width], ABOVE_HALF, format!("void vstore{a}_half{n}{ending}(T, size, half1*)"), move |c| {
                    store(c, c.module().half(), layout, mode.unwrap_or(Rounding::Nearest))
                });
            }
        }
    }
    t.add(NUMBERS, "event async_work_group_copy(T*, T*, size, event)", |c| copy(c, c[2].like(1), c[3]));
    t.add(NUMBERS, "event async_work_group_strided_copy(T*, T*, size, size, event)", |c| copy(c, c[3], c[4]));
    t.add_in(&[1], FLOATS, "void wait_group_events(int1, event*)", |c| builtin(c, "barrier", &[c.i32(0)]));
    // A hint, which an implementation may ignore.
    t.add(NUMBERS, "void prefetch(T*, size)", |c| c[0]);
}
