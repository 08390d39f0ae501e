//! Where a launch's pointers point, and what they find there.

use std::fmt;

use fastrand::Rng;
use testkit::{Arg, Fence, Footprint, Placement};

use super::case::Case;
use super::element::{COLUMN, Element};
use super::generator::Kernel;
use super::pick;

const NAMES: [&str; 7] = ["out", "sums", "a", "b", "first", "last", "col"];
const ALIGNMENT: usize = Placement::ALIGNMENT;
/// The bytes that stay at each end of a buffer that is not cut exactly.
const SLACK: usize = 64;
/// An index that is cut to eight bits stays below this, whatever the trips are.
const LEAST_REACH: usize = 256;

/// How the pointers of a kernel may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Never,
    /// As strict aliasing demands.
    ByWholeElements,
    Freely,
}

#[derive(Clone)]
enum Pointer {
    /// `alignment` is the largest among the elements in it.
    Buffer {
        bytes: Vec<u8>,
        placement: Placement,
        alignment: usize,
    },
    Within {
        argument: usize,
        offset: i64,
    },
}

/// The pointers among a kernel's arguments.
#[derive(Clone)]
pub struct Layout(Vec<Pointer>);

/// An array's element, the argument whose buffer holds it, and its offset in bytes from an aligned address there.
#[derive(Clone, Copy)]
struct Position {
    element: Element,
    owner: usize,
    offset: i64,
}

impl Layout {
    /// Buffers with room to spare.
    pub fn draw(kernel: &Kernel, case: &Case, overlap: Overlap, rng: &mut Rng) -> Self {
        let positions = positions(kernel, case, overlap, rng);
        let behind = (kernel.halo + 1) * case.threads();
        let ahead = (case.threads() + 1) * (case.pitch + 4) + kernel.fixed_reach + LEAST_REACH;
        let buffer = |sharers: &[Position], rng: &mut Rng| {
            let start = sharers.iter().map(|it| it.offset - (behind * it.element.size) as i64).min().unwrap();
            let end = sharers.iter().map(|it| it.offset + (ahead * it.element.size) as i64).max().unwrap();
            let start = start - start.rem_euclid(ALIGNMENT as i64);
            let alignment = sharers.iter().map(|it| it.element.alignment).max().unwrap();
            Pointer::aligned(
                sharers[0].element.data.draw(rng, (end - start) as usize),
                sharers[0].offset - start,
                alignment,
            )
        };
        let mut pointers = Vec::new();
        for (index, &Position { owner, offset, .. }) in positions.iter().enumerate() {
            pointers.push(if owner == index {
                buffer(&positions.iter().copied().filter(|it| it.owner == index).collect::<Vec<_>>(), rng)
            } else {
                Pointer::Within { argument: owner, offset: offset - positions[owner].offset }
            });
        }
        pointers.extend(ragged_rows(kernel, case, rng).map(|bytes| Pointer::aligned(bytes, 0, COLUMN.alignment)));
        pointers.push(buffer(&[Position { element: COLUMN, owner: 0, offset: misalignment(COLUMN, rng) }], rng));
        Layout(pointers)
    }

    /// Cuts each buffer, and the footprint with it, down to what is used. Most then lie against an unmapped page.
    pub fn cut_to(&mut self, footprint: &mut Footprint, rng: &mut Rng) {
        let slack = if rng.u8(..4) == 0 { SLACK } else { 0 };
        let fence = pick(rng, &[None, Some(Fence::Before), Some(Fence::After), Some(Fence::After)]);
        let is_flush = slack == 0 && rng.bool();
        for (index, pointer) in self.0.iter_mut().enumerate() {
            let Pointer::Buffer { bytes, placement, alignment } = pointer else { continue };
            let used = footprint.span(index);
            let kept = used.map_or(0..0, |used| used.start.saturating_sub(slack)..bytes.len().min(used.end + slack));
            let skew = kept.start % ALIGNMENT;
            let flush_skew = if fence == Some(Fence::After) { kept.len().wrapping_neg() % ALIGNMENT } else { 0 };
            let can_move = fence.is_some() && flush_skew.abs_diff(skew).is_multiple_of(*alignment);
            let skew = if is_flush && can_move { flush_skew } else { skew };
            *placement = Placement { skew, fence, pointer_offset: placement.pointer_offset - kept.start as i64 };
            *bytes = bytes[kept.clone()].to_vec();
            footprint.crop(index, kept);
        }
    }

    pub fn args(&mut self, case: &Case) -> Vec<Arg<'_>> {
        let pointers = self.0.iter_mut().map(|pointer| match pointer {
            Pointer::Buffer { bytes, placement, .. } => Arg::Placed(bytes, *placement),
            &mut Pointer::Within { argument, offset } => Arg::Within { argument, offset },
        });
        pointers.chain(case.scalars()).collect()
    }

    /// Describes the first byte that is not as in `expected`.
    pub fn difference_from(&self, expected: &Layout) -> Option<String> {
        self.0.iter().zip(&expected.0).zip(NAMES).find_map(|(pair, name)| match pair {
            (Pointer::Buffer { bytes, placement, .. }, Pointer::Buffer { bytes: right, .. }) if bytes != right => {
                let at = bytes.iter().zip(right).position(|(found, right)| found != right)?;
                let offset = at as i64 - placement.pointer_offset;
                Some(format!("the byte at {name}{offset:+} is {:#04x}, not {:#04x}", bytes[at], right[at]))
            }
            _ => None,
        })
    }
}

impl Pointer {
    fn aligned(bytes: Vec<u8>, pointer_offset: i64, alignment: usize) -> Self {
        Pointer::Buffer { bytes, placement: Placement { skew: 0, fence: None, pointer_offset }, alignment }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().zip(NAMES).enumerate().try_for_each(|(index, (pointer, name))| match pointer {
            Pointer::Buffer { bytes, placement, .. } => {
                writeln!(out, "{index}. {name}: {} bytes, {placement:?}", bytes.len())
            }
            Pointer::Within { argument, offset } => {
                writeln!(out, "{index}. {name}: {}{offset:+} bytes", NAMES[*argument])
            }
        })
    }
}

fn misalignment(element: Element, rng: &mut Rng) -> i64 {
    (rng.usize(..ALIGNMENT / element.alignment) * element.alignment) as i64
}

fn positions(kernel: &Kernel, case: &Case, overlap: Overlap, rng: &mut Rng) -> Vec<Position> {
    // Wide accesses may need all streams to be aligned, or to be misaligned alike.
    let shift = misalignment(kernel.elements[0], rng);
    let common = pick(rng, &[None, None, Some(0), Some(shift)]);
    let mut positions: Vec<Position> = Vec::new();
    for (index, element) in kernel.elements.into_iter().enumerate() {
        let may_overlap = |other: &&Position| match overlap {
            Overlap::Never => false,
            Overlap::ByWholeElements => other.element == element,
            Overlap::Freely => other.element.data == element.data,
        };
        let aligned = |offset: i64| offset - offset.rem_euclid(element.alignment as i64);
        let partners: Vec<_> = positions.iter().filter(may_overlap).copied().collect();
        // `sums` is indexed by thread, so overlap with it seldom leaves several threads free of races.
        let overlaps = !partners.is_empty() && rng.u8(..4) < [0, 1, 3, 2][index];
        positions.push(if overlaps {
            let partner = pick(rng, &partners);
            let unit = if overlap == Overlap::Freely && rng.u8(..4) == 0 { element.alignment } else { element.size };
            let offset = aligned(partner.offset + distance(kernel, case, rng) * unit as i64);
            Position { element, owner: partner.owner, offset }
        } else {
            Position { element, owner: index, offset: common.map_or_else(|| misalignment(element, rng), aligned) }
        });
    }
    positions
}

/// In elements. The large ones leave rows or whole arrays touching, or overlapping in one element.
fn distance(kernel: &Kernel, case: &Case, rng: &mut Rng) -> i64 {
    let (row, threads) = (case.n * kernel.spread, case.threads());
    let size = match rng.u8(..12) {
        0..=2 => 0,
        3..=5 => rng.usize(1..=4),
        6 => rng.usize(5..40),
        7 => rng.usize(..=row),
        8 => rng.usize(1..=8) * threads,
        _ => pick(rng, &[row, row, row * threads, (threads - 1) * case.pitch + row]).saturating_sub(rng.usize(..2)),
    };
    size as i64 * pick(rng, &[1, -1])
}

/// The bytes of `first` and `last`.
fn ragged_rows(kernel: &Kernel, case: &Case, rng: &mut Rng) -> [Vec<u8>; 2] {
    let (style, odd_thread, widest_gap) = (rng.u8(..5), rng.usize(..case.threads()), pick(rng, &[0, 3]));
    let (mut first, mut last, mut next) = (Vec::new(), Vec::new(), 0);
    for thread in 0..case.threads() {
        let length = match style {
            0 => case.n,
            1 if thread != odd_thread => case.n,
            2 => case.n.saturating_sub(rng.usize(..3)),
            3 if rng.bool() => 0,
            _ => rng.usize(..=case.n),
        };
        first.extend((next as i32).to_le_bytes());
        last.extend(((next + length) as i32).to_le_bytes());
        next += length + 2 * kernel.halo + rng.usize(..=widest_gap);
    }
    [first, last]
}
