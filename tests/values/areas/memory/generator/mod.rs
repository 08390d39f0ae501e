//! Writes C kernels that walk over arrays as people's kernels do. All have the same parameters:
//!
//! | parameter | holds |
//! |---|---|
//! | `out`, `sums` | outputs of one type: for a thread's trips, and for its result |
//! | `a`, `b` | inputs, each of any type |
//! | `first`, `last` | where each thread's ragged row starts and ends |
//! | `col` | indices below [`COLUMNS`] |
//! | `n`, `pitch`, `stride` | the trips; the elements from one row to the next; a step from -3 to 3 |
//! | `live`, `start` | how many threads have work; where a wrapping index starts |
//! | `mask`, `d` | the bits that conditions test; a divisor |

mod bodies;
mod loops;
mod shared;
mod values;
mod walks;

use fastrand::Rng;

use super::element::{Element, RECORDS, SCALARS, TYPEDEFS};

pub const COLUMNS: usize = 64;

/// `-DLITERAL=volatile` keeps the back end from narrowing an access, which it does even at `-O0`.
const MACROS: &str = "
#ifndef LITERAL
#define LITERAL
#endif
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define CONSTANT __attribute__((address_space(4)))
#define REGISTER(name) __nvvm_read_ptx_sreg_##name()
#define X REGISTER(tid_x)
#define Y REGISTER(tid_y)
#define Z REGISTER(tid_z)
#define BLOCK REGISTER(ctaid_x)
#define BLOCK_SIZE (REGISTER(ntid_x) * REGISTER(ntid_y) * REGISTER(ntid_z))
#define IN_BLOCK ((Z * REGISTER(ntid_y) + Y) * REGISTER(ntid_x) + X)
#define BARRIER __syncthreads()
";

pub fn prelude() -> String {
    [TYPEDEFS, MACROS].concat()
}

/// The blocks that a kernel is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocks {
    OneDimensional,
    Any,
    Exactly([u32; 3]),
}

/// A kernel, and what a launch must know of it.
pub struct Kernel {
    pub name: String,
    pub text: String,
    /// The elements of `out`, `sums`, `a` and `b`.
    pub elements: [Element; 4],
    pub is_restrict: bool,
    pub blocks: Blocks,
    /// The elements of its row that a thread passes in a trip.
    pub spread: usize,
    /// How many trips ahead or behind an access may reach.
    pub halo: usize,
    /// The elements that an index may reach whatever the trips are.
    pub fixed_reach: usize,
    /// The most trips that it makes although `n` is smaller.
    pub fixed_trips: usize,
}

pub fn kernel(seed: u64) -> Kernel {
    let mut writer = Writer::new(seed);
    // Shapes take turns, so that any run of seeds has its share of each.
    let body = match seed % 20 {
        0..=7 => writer.map_loop(),
        8 | 9 => writer.reduction(),
        10 | 11 => writer.accumulation_in_memory(),
        12 => writer.blocks_of_elements(),
        13 => writer.search(),
        14 => writer.division(),
        15 => writer.adjacent_fields(),
        16 => writer.table_or_atomics(),
        17 => writer.padded_tile(),
        18 => writer.tree_reduction(),
        _ => writer.loop_with_barriers(),
    };
    writer.finish(&body)
}

struct Writer {
    rng: Rng,
    kernel: Kernel,
    /// What comes before the kernel.
    declarations: String,
}

impl Writer {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let draw = |rng: &mut Rng| {
            let among: &[_] = if rng.u8(..4) == 0 { &RECORDS } else { &SCALARS };
            super::pick(rng, among)
        };
        let out = draw(&mut rng);
        let [a, b] = [(); 2].map(|()| if rng.u8(..5) < 3 { out } else { draw(&mut rng) });
        let kernel = Kernel {
            name: format!("k{seed}"),
            text: String::new(),
            elements: [out, out, a, b],
            is_restrict: rng.u8(..5) < 2,
            blocks: if rng.bool() { Blocks::OneDimensional } else { Blocks::Any },
            spread: 1,
            halo: 0,
            fixed_reach: COLUMNS,
            fixed_trips: 0,
        };
        Writer { rng, kernel, declarations: String::new() }
    }

    fn finish(mut self, body: &str) -> Kernel {
        let (thread, threads) = match self.kernel.blocks {
            Blocks::OneDimensional => ("BLOCK * REGISTER(ntid_x) + X", "REGISTER(ntid_x) * REGISTER(nctaid_x)"),
            _ => ("BLOCK * BLOCK_SIZE + IN_BLOCK", "BLOCK_SIZE * REGISTER(nctaid_x)"),
        };
        let ([out, _, a, b], sum) = (self.kernel.elements.map(|element| element.name), self.arithmetic());
        let star = if self.kernel.is_restrict { "LITERAL *restrict " } else { "LITERAL *" };
        self.kernel.text = format!(
            "{}KERNEL void {}({out} {star}out, {out} {star}sums, const {a} {star}a, const {b} {star}b,
        const s32 {star}first, const s32 {star}last, const s32 {star}col,
        s32 n, s32 pitch, s32 stride, s32 live, u32 start, u32 mask, s64 d) {{
    s32 t = {thread}, threads = {threads};
    {sum} sum = 1;
    {}
}}\n",
            self.declarations,
            self.kernel.name,
            body.trim().replace('\n', "\n    ")
        );
        self.kernel
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        super::pick(&mut self.rng, all)
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn set_outputs(&mut self, element: Element) {
        self.kernel.elements[..2].fill(element);
    }
}
