//! The types that arrays hold, and data for them.

use std::sync::LazyLock;

use fastrand::Rng;

use super::generator::COLUMNS;

pub const TYPEDEFS: &str = "
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;
typedef signed char s8; typedef short s16; typedef int s32; typedef long s64; typedef float f32; typedef double f64;
typedef struct { u8 x, y, z; } rgb;
typedef struct { u8 x, y, z, w; } rgba;
typedef struct { u32 x, y; } pair;
typedef struct { u32 x, y, z, w; } quad;
typedef struct { u32 x; u8 y; u16 z; } padded;
typedef struct { u64 x, y; } long_pair;
typedef struct { f32 x, y, z; } point;
typedef struct { f32 x, y, z, w; } particle;
typedef struct { f64 x, y; } complex;
typedef struct __attribute__((aligned(16))) { f32 x, y, z, w; } float4;
typedef u32 vector __attribute__((ext_vector_type(4)));
";

/// What the bytes of an array mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Data {
    Integers,
    Floats,
    Doubles,
    /// 32-bit indices below `COLUMNS`.
    Columns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub name: &'static str,
    pub size: usize,
    pub alignment: usize,
    pub data: Data,
    /// What follows an element to name each of its numbers.
    pub fields: &'static [&'static str],
}

const fn scalar(name: &'static str, size: usize, data: Data) -> Element {
    Element { name, size, alignment: size, data, fields: &[""] }
}

const fn record(name: &'static str, size: usize, alignment: usize, data: Data, fields: usize) -> Element {
    Element { name, size, alignment, data, fields: [".x", ".y", ".z", ".w"].split_at(fields).0 }
}

pub const U8: Element = scalar("u8", 1, Data::Integers);
pub const U32: Element = scalar("u32", 4, Data::Integers);
pub const U64: Element = scalar("u64", 8, Data::Integers);
pub const COLUMN: Element = scalar("s32", 4, Data::Columns);
const F32: Element = scalar("f32", 4, Data::Floats);

/// The common ones come twice.
pub const SCALARS: [Element; 12] = [
    U8,
    U8,
    U32,
    U32,
    F32,
    F32,
    U64,
    scalar("s8", 1, Data::Integers),
    scalar("u16", 2, Data::Integers),
    scalar("s16", 2, Data::Integers),
    scalar("s32", 4, Data::Integers),
    scalar("f64", 8, Data::Doubles),
];

pub const RECORDS: [Element; 11] = [
    record("rgb", 3, 1, Data::Integers, 3),
    record("rgba", 4, 1, Data::Integers, 4),
    record("pair", 8, 4, Data::Integers, 2),
    record("quad", 16, 4, Data::Integers, 4),
    record("padded", 8, 4, Data::Integers, 3),
    record("long_pair", 16, 8, Data::Integers, 2),
    record("point", 12, 4, Data::Floats, 3),
    record("particle", 16, 4, Data::Floats, 4),
    record("complex", 16, 8, Data::Doubles, 2),
    record("float4", 16, 16, Data::Floats, 4),
    record("vector", 16, 16, Data::Integers, 4),
];

impl Element {
    /// The type that arithmetic on it is done in. No integer is signed, so none overflows.
    pub fn arithmetic(self) -> &'static str {
        match self.data {
            Data::Floats => "f32",
            Data::Doubles => "f64",
            Data::Integers if self.alignment == 8 => "u64",
            Data::Integers | Data::Columns => "u32",
        }
    }
}

const POOL_BYTES: usize = 1 << 18;
/// Among integers, a zero of any size comes at least once in this many bytes.
pub const ZERO_DISTANCE: usize = 400;

/// Drawing each buffer's numbers afresh would take most of a debug build's time.
static POOLS: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| {
    let mut rng = Rng::with_seed(0);
    let edges = [u64::MAX, 1 << 63, 1 << 31, 1, i64::MAX as u64, i32::MAX as u64];
    let integer = |at: usize| match rng.u8(..16) {
        _ if at.is_multiple_of(ZERO_DISTANCE / 8) => 0,
        0 => super::pick(&mut rng, &edges),
        _ => rng.u64(..),
    };
    let integers = (0..POOL_BYTES / 8).map(integer).flat_map(u64::to_le_bytes).collect();
    // Sums and products of positive numbers give no NaN, whose bits would depend on the order of operands.
    let floats = (0..POOL_BYTES / 4).flat_map(|_| (0.25 + rng.f32()).to_le_bytes()).collect();
    let doubles = (0..POOL_BYTES / 8).flat_map(|_| (0.25 + rng.f64()).to_le_bytes()).collect();
    let columns = (0..POOL_BYTES / 4).flat_map(|_| rng.u32(..COLUMNS as u32).to_le_bytes()).collect();
    [integers, floats, doubles, columns]
});

impl Data {
    pub fn draw(self, rng: &mut Rng, size: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(size);
        while bytes.len() < size {
            let rest = &POOLS[self as usize][8 * rng.usize(..POOL_BYTES / 8)..];
            bytes.extend_from_slice(&rest[..rest.len().min(size - bytes.len())]);
        }
        bytes
    }
}
