//! The shape and the arguments of a launch.

use bytemuck::Pod;

use crate::Image;

/// How many blocks run, and how many threads each has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
}

impl Grid {
    /// A one-dimensional grid.
    pub fn new(blocks: u32, threads: u32) -> Self {
        Self { blocks: [blocks, 1, 1], threads: [threads, 1, 1] }
    }
}

/// Exactly this many threads, so that a kernel needs no bounds check. Up to 256 share one block.
impl From<usize> for Grid {
    fn from(count: usize) -> Self {
        let count = u32::try_from(count).expect("a thread count fits in 32 bits");
        let threads = (1..=256).rev().find(|&threads| count.is_multiple_of(threads)).unwrap_or(1);
        Self::new(count / threads, threads)
    }
}

/// One kernel argument. [`args!`](crate::args) makes them from scalars, slices, arrays and vectors.
#[derive(Debug)]
pub enum Arg<'a> {
    /// Passed by value.
    Scalar(Vec<u8>),
    /// Copied to the device and passed as a pointer.
    Input(&'a [u8]),
    /// The same, and copied back after the launch.
    Output(&'a mut [u8]),
    /// An output whose address is chosen.
    Placed(&'a mut [u8], Placement),
    /// A pointer `offset` bytes from an earlier argument's, so that the two can overlap.
    Within { argument: usize, offset: i64 },
    /// OpenCL's `local` pointer to this many bytes of dynamic shared memory. It is passed as their offset.
    Local(u32),
    /// OpenCL's `read_only` image, with its pixels.
    ReadImage(Image, &'a [u8]),
    /// OpenCL's `write_only` image, which is copied back after the launch.
    WriteImage(Image, &'a mut [u8]),
}

/// The dynamic shared memory that these arguments take, and so the offset of the next. Each part is aligned for any type.
pub fn local_bytes(args: &[Arg]) -> u32 {
    let size = |arg: &Arg| if let Arg::Local(bytes) = arg { bytes.div_ceil(128).saturating_mul(128) } else { 0 };
    args.iter().map(size).fold(0, u32::saturating_add)
}

/// Where a buffer lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// How many bytes past a multiple of [`Placement::ALIGNMENT`] it starts.
    pub skew: usize,
    /// Without one it ends where its allocation does, which is the bound that `compute-sanitizer` checks.
    pub fence: Option<Fence>,
    /// The bytes from its start to the pointer that the kernel gets, which may lie outside it.
    pub pointer_offset: i64,
}

impl Placement {
    /// That of the widest access.
    pub const ALIGNMENT: usize = 16;
}

/// The side of a buffer that has an unmapped page, as close as the skew allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    Before,
    After,
}

/// Kernel arguments: `args![&input, &mut output, 3i32]`.
#[macro_export]
macro_rules! args {
    ($($arg:expr),* $(,)?) => { &mut [$($crate::Arg::from($arg)),*] };
}

macro_rules! scalar_args {
    ($($scalar:ty)*) => {$(
        impl From<$scalar> for Arg<'_> {
            fn from(value: $scalar) -> Self {
                Self::Scalar(value.to_le_bytes().to_vec())
            }
        }
    )*};
}
scalar_args!(i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 usize f32 f64);

macro_rules! buffer_args {
    ($($buffer:ty $(, $length:ident)?;)*) => {$(
        impl<'a, T: Pod $(, const $length: usize)?> From<&'a $buffer> for Arg<'a> {
            fn from(buffer: &'a $buffer) -> Self {
                Self::Input(bytemuck::cast_slice(&buffer[..]))
            }
        }

        impl<'a, T: Pod $(, const $length: usize)?> From<&'a mut $buffer> for Arg<'a> {
            fn from(buffer: &'a mut $buffer) -> Self {
                Self::Output(bytemuck::cast_slice_mut(&mut buffer[..]))
            }
        }
    )*};
}
buffer_args!([T]; Vec<T>; [T; N], N;);

#[cfg(test)]
mod tests {
    use super::Grid;

    #[test]
    fn a_thread_count_is_met_exactly() {
        assert_eq!(Grid::from(5), Grid::new(1, 5));
        assert_eq!(Grid::from(1000), Grid::new(4, 250));
        assert_eq!(Grid::from(257), Grid::new(257, 1));
    }
}
