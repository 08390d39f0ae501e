//! Reads kernels' launch bounds from the cubins in an executable, since ptxas does not report them.

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection};

const MACHINE_CUDA: [u8; 2] = 190u16.to_le_bytes();
const FORMAT_SIZED: u8 = 4;
const MAX_THREADS: u8 = 0x05;
const REQUIRED_THREADS: u8 = 0x10;

/// The symbol and the largest block of each kernel that has a bound.
pub fn in_executable(bytes: &[u8]) -> Vec<(String, u32)> {
    let is_cubin = |header: &[u8]| header.starts_with(b"\x7fELF") && header.ends_with(&MACHINE_CUDA);
    let starts = bytes.windows(20).enumerate().filter(|(_, header)| is_cubin(header));
    let mut bounds = Vec::new();
    for cubin in starts.filter_map(|(start, _)| ElfFile64::<LittleEndian>::parse(&bytes[start..]).ok()) {
        bounds.extend(cubin.sections().filter_map(|section| {
            let symbol = section.name().ok()?.strip_prefix(".nv.info.")?;
            Some((symbol.to_owned(), bound(section.data().ok()?)?))
        }));
    }
    bounds
}

/// An attribute is a format, a kind, and either a 16-bit value or the size of what follows.
fn bound(mut attributes: &[u8]) -> Option<u32> {
    loop {
        let (&[format, kind, low, high], rest) = attributes.split_first_chunk()?;
        let size = if format == FORMAT_SIZED { u16::from_le_bytes([low, high]) } else { 0 };
        let (value, rest) = rest.split_at_checked(size.into())?;
        if format == FORMAT_SIZED && [MAX_THREADS, REQUIRED_THREADS].contains(&kind) {
            return value.as_chunks().0.iter().map(|&side| u32::from_le_bytes(side)).try_fold(1, u32::checked_mul);
        }
        attributes = rest;
    }
}

#[test]
fn the_bound_is_the_product_of_its_sides() {
    let others = [3, 0x1b, 0xff, 0, FORMAT_SIZED, 0x37, 4, 0, 4, 5, 0, 0];
    let own = [FORMAT_SIZED, MAX_THREADS, 12, 0, 64, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0];
    assert_eq!(bound(&[&others[..], &own].concat()), Some(128));
    assert_eq!(bound(&others), None);
    assert_eq!(bound(&own[..10]), None);
}
