//! Seeded arguments, thick with the values at which rounding, saturation and sign extension go wrong.

pub const THREADS: usize = 2048;

/// What a column of arguments holds, repeated across its 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Float,
    Double,
    Half,
    BFloat,
    /// So few values that lanes often agree, and in some warps all do.
    Few,
}

const KINDS: [Kind; 6] = [Kind::Integer, Kind::Float, Kind::Double, Kind::Half, Kind::BFloat, Kind::Few];
const OPERANDS: usize = 3;
pub const COLUMNS: usize = KINDS.len() * OPERANDS;

impl Kind {
    pub fn of(c_type: &str) -> Kind {
        let words = [("bf", Kind::BFloat), ("half", Kind::Half), ("float", Kind::Float), ("double", Kind::Double)];
        words.into_iter().find(|(word, _)| c_type.contains(word)).map_or(Kind::Integer, |(_, kind)| kind)
    }

    pub fn column(self, operand: usize) -> usize {
        self as usize * OPERANDS + operand % OPERANDS
    }

    /// The bits of a number, and of its fraction.
    fn format(self) -> Option<(u32, u32)> {
        match self {
            Kind::Float => Some((32, 23)),
            Kind::Double => Some((64, 52)),
            Kind::Half => Some((16, 10)),
            Kind::BFloat => Some((16, 7)),
            Kind::Integer | Kind::Few => None,
        }
    }

    /// Whether each number in two words is the same, or a NaN in both, or at most `ulps` apart.
    pub fn agree(self, a: u64, b: u64, ulps: u64) -> bool {
        let width = self.format().map_or(64, |(width, _)| width);
        let (a, b) = (self.without_payloads(a), self.without_payloads(b));
        (0..64).step_by(width as usize).all(|at| (a >> at & ones(width)).abs_diff(b >> at & ones(width)) <= ulps)
    }

    /// Makes all NaNs one, since the host's are not a card's.
    pub fn without_payloads(self, word: u64) -> u64 {
        let Some((width, fraction)) = self.format() else { return word };
        let is_nan = |at: &u32| word >> at & ones(width - 1) > ones(width - 1) - ones(fraction);
        (0..64).step_by(width as usize).filter(is_nan).fold(word, |word, at| word | ones(width) << at)
    }
}

fn ones(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count).unwrap_or(0)
}

/// SplitMix64. The recorded digests depend on this very sequence.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        mix(self.0)
    }

    fn below(&mut self, limit: u32) -> u32 {
        (self.next() % u64::from(limit)) as u32
    }
}

pub fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}

/// `edge` picks one of 20 special values.
fn real(random: &mut Random, (width, fraction): (u32, u32), edge: Option<usize>) -> u64 {
    let (unit, infinity) = (1 << fraction, ones(width - 1) - ones(fraction));
    let one = (infinity / 2) & infinity;
    let edges =
        [0, 1, unit - 1, unit, one - unit, one, one + unit / 2, infinity - 1, infinity, infinity + unit / 2 + 1];
    if let Some(edge) = edge {
        return edges[edge / 2] | (edge as u64 & 1) << (width - 1);
    }
    let near_one = |random: &mut Random, reach: u32| {
        let exponent = (one >> fraction) + u64::from(random.below(2 * reach));
        (exponent.saturating_sub(reach.into()) << fraction).min(infinity - unit)
    };
    let magnitude = match random.below(8) {
        0 => edges[random.below(10) as usize],
        1 => random.next() & ones(fraction + 2),
        2 | 3 => random.next() & ones(width - 1),
        // A short fraction is a tie in a narrower format, and one more bit makes it nearly so.
        4 | 5 => {
            let kept = [3, 4, 8, 11, 24][random.below(5) as usize].min(fraction);
            near_one(random, 26) | (random.next() & ones(kept)) << (fraction - kept) | random.next() & 1
        }
        6 => near_one(random, 66) | random.next() & ones(fraction),
        _ => near_one(random, 3) | random.next() & ones(fraction),
    };
    magnitude | (random.next() & 1) << (width - 1)
}

fn integer(random: &mut Random) -> u64 {
    let near_tie = |random: &mut Random| (random.next() & 0xFFF) << random.below(53) | random.next() & 1;
    match random.below(8) {
        0 | 1 => {
            u64::from_le_bytes([(); 8].map(|()| [0, 0, 1, 0x7F, 0x80, 0x81, 0xFF, 0xFF][random.below(8) as usize]))
        }
        2 => random.below(40).into(),
        3 => random.next() >> random.below(64),
        4 => near_tie(random),
        5 => (near_tie(random) >> 32).wrapping_neg(),
        _ => random.next(),
    }
}

/// `COLUMNS` words for each thread. The first 400 threads have every pair of special values.
pub fn samples() -> Vec<u64> {
    let mut random = Random(1);
    let mut words = Vec::new();
    for thread in 0..THREADS {
        for (kind, operand) in KINDS.into_iter().flat_map(|kind| (0..OPERANDS).map(move |operand| (kind, operand))) {
            let edge = [thread % 20, thread / 20].get(operand).copied().filter(|_| thread < 400);
            words.push(match (kind.format(), kind) {
                (Some(format @ (width, _)), _) => (0..64)
                    .step_by(width as usize)
                    .map(|at| real(&mut random, format, edge.filter(|_| at == 0)) << at)
                    .sum(),
                (None, Kind::Few) => {
                    let choices = [1, 1, 2, 4][thread / 32 % 4];
                    [0, 1, 1 << 32, 7][(random.below(choices) as usize + thread / 32 % 2) % 4]
                }
                _ => integer(&mut random),
            });
        }
    }
    words
}
