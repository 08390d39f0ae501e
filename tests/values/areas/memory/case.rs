//! The grid and the numbers of one launch.

use fastrand::Rng;
use testkit::{Arg, Grid};

use super::generator::{Blocks, Kernel};
use super::pick;

/// Whole warps, partial ones and single threads.
const LINES: [u32; 12] = [32, 32, 32, 32, 64, 64, 96, 1, 5, 31, 33, 50];
const BOXES: [[u32; 3]; 7] = [[8, 4, 1], [16, 4, 1], [32, 2, 1], [4, 4, 4], [5, 3, 3], [1, 32, 1], [2, 1, 17]];
/// Long rows get one block, to bound the time that the host takes.
const MOST_TRIPS_IN_SEVERAL_BLOCKS: usize = 40;

const DIVISORS: [i64; 18] = [
    1,
    -1,
    2,
    -2,
    3,
    7,
    -7,
    641,
    1 << 16,
    1 << 31,
    i32::MIN as i64,
    i32::MAX as i64,
    u32::MAX as i64,
    (1 << 32) + 1,
    1 << 40,
    i64::MIN,
    i64::MAX,
    i64::MIN + 1,
];

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub grid: Grid,
    pub n: usize,
    pub pitch: usize,
    stride: i32,
    live: usize,
    start: u32,
    mask: u32,
    d: i64,
}

impl Case {
    pub fn draw(kernel: &Kernel, rng: &mut Rng) -> Self {
        let n = match rng.u8(..16) {
            0 => 0,
            1..=8 => rng.usize(1..=40),
            9 | 10 => pick(rng, &[16, 32, 48, 64, 128, 256]) / kernel.spread,
            _ => rng.usize(41..=300) / kernel.spread,
        };
        let threads = match kernel.blocks {
            Blocks::Exactly(threads) => threads,
            Blocks::Any if rng.bool() => pick(rng, &BOXES),
            _ => [pick(rng, &LINES), 1, 1],
        };
        let blocks = if n > MOST_TRIPS_IN_SEVERAL_BLOCKS { 1 } else { pick(rng, &[1, 1, 2, 3]) };
        let grid = Grid { blocks: [blocks, 1, 1], threads };
        let (row, all) = (n.max(kernel.fixed_trips) * kernel.spread + 2 * kernel.halo, thread_count(grid));
        Case {
            grid,
            n,
            pitch: match rng.u8(..4) {
                0 => row,
                1 => row.next_multiple_of(16),
                2 => row + rng.usize(1..8),
                // Rows this far apart stay apart when pointers overlap by a small distance.
                _ => row + rng.usize(40..56),
            },
            stride: rng.i32(-3..=3),
            live: if rng.u8(..3) == 0 { rng.usize(..=all) } else { all },
            start: if rng.u8(..4) == 0 { rng.u32(..) } else { rng.u32(..=n as u32).wrapping_neg() },
            mask: pick(rng, &[1, 3, 15, 63, 255, u32::MAX]),
            d: if rng.u8(..4) == 0 { rng.i64(..) >> rng.u32(..64) | 1 } else { pick(rng, &DIVISORS) },
        }
    }

    /// The same launch with one thread, which cannot race, if the kernel allows it.
    pub fn alone(self, kernel: &Kernel) -> Option<Self> {
        (!matches!(kernel.blocks, Blocks::Exactly(_))).then_some(Case { grid: Grid::new(1, 1), live: 1, ..self })
    }

    pub fn threads(&self) -> usize {
        thread_count(self.grid)
    }

    pub fn scalars(&self) -> [Arg<'static>; 7] {
        let [n, pitch, live] = [self.n, self.pitch, self.live].map(|number| Arg::from(number as i32));
        [n, pitch, self.stride.into(), live, self.start.into(), self.mask.into(), self.d.into()]
    }
}

fn thread_count(grid: Grid) -> usize {
    grid.blocks.into_iter().chain(grid.threads).product::<u32>() as usize
}
