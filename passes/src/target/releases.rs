//! The architectures and PTX versions that exist.

use crate::target::Suffix::{self, Family, None, Specific};
use crate::target::{Ptx, Sm};

const fn row(number: u16, suffix: Suffix, first_ptx: u16) -> (Sm, Ptx) {
    (Sm { number, suffix }, Ptx(first_ptx))
}

/// Each architecture, with the first PTX version that has it.
pub const ARCHITECTURES: &[(Sm, Ptx)] = &[
    row(10, None, 10),
    row(11, None, 10),
    row(12, None, 12),
    row(13, None, 12),
    row(20, None, 20),
    row(21, None, 20),
    row(30, None, 30),
    row(32, None, 40),
    row(35, None, 31),
    row(37, None, 41),
    row(50, None, 40),
    row(52, None, 41),
    row(53, None, 42),
    row(60, None, 50),
    row(61, None, 50),
    row(62, None, 50),
    row(70, None, 60),
    row(72, None, 61),
    row(75, None, 63),
    row(80, None, 70),
    row(86, None, 71),
    row(87, None, 74),
    row(88, None, 90),
    row(89, None, 78),
    row(90, None, 78),
    row(90, Specific, 80),
    row(100, None, 86),
    row(100, Family, 88),
    row(100, Specific, 86),
    row(101, None, 86),
    row(101, Family, 88),
    row(101, Specific, 86),
    row(103, None, 88),
    row(103, Family, 88),
    row(103, Specific, 88),
    row(110, None, 90),
    row(110, Family, 90),
    row(110, Specific, 90),
    row(120, None, 87),
    row(120, Family, 88),
    row(120, Specific, 87),
    row(121, None, 88),
    row(121, Family, 88),
    row(121, Specific, 88),
];

pub const PTX_VERSIONS: &[u16] = &[
    10, 11, 12, 13, 14, 15, 20, 21, 22, 23, 30, 31, 32, 40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65, 70, 71, 72, 73, 74,
    75, 76, 77, 78, 80, 81, 82, 83, 84, 85, 86, 87, 88, 90,
];
