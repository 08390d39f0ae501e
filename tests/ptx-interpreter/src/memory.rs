//! Address spaces, and the allocations in them.
//!
//! Each space has a range of addresses that no other has, and a window of its own among generic addresses. An address
//! that is used in the wrong space therefore finds nothing there. Only global addresses are generic as they are.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Const,
    Param,
    Shared,
    Local,
}

const NAMES: [(Space, &str); 5] = [
    (Space::Global, "global"),
    (Space::Const, "const"),
    (Space::Param, "param"),
    (Space::Shared, "shared"),
    (Space::Local, "local"),
];

/// Shared memory has the variables first, and then from here what the launch asks for.
pub const DYNAMIC_SHARED_START: u64 = 0x3800_0000;
/// Local memory has each function's variables first, and then from here what `alloca` gives.
pub const ALLOCA_START: u64 = 0x5000_0000;
/// A function's address is in no space.
pub const CODE_START: u64 = 0x6000_0000;
/// What memory and registers hold before they are written.
pub const JUNK: u64 = 0xA5A5_A5A5_A5A5_A5A5;

const FIRST_WINDOW: u64 = 0x7A00;

impl Space {
    /// It may have a qualifier, as in `shared::cta`.
    pub fn named(name: &str) -> Option<Space> {
        let name = name.split_once("::").map_or(name, |(name, _)| name);
        NAMES.iter().find(|(_, known)| *known == name).map(|&(space, _)| space)
    }

    pub const fn start(self) -> u64 {
        if matches!(self, Space::Global) { 0x7F00 << 32 } else { (self as u64) << 28 }
    }

    /// What `cvta` adds.
    #[inline]
    pub fn window(self) -> u64 {
        if self == Space::Global { 0 } else { (FIRST_WINDOW + self as u64) << 32 }
    }

    /// The space whose window a generic address is in.
    #[inline]
    pub fn of(generic: u64) -> Space {
        NAMES.get((generic >> 32).wrapping_sub(FIRST_WINDOW) as usize).map_or(Space::Global, |&(space, _)| space)
    }
}

impl fmt::Display for Space {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(NAMES[*self as usize].1)
    }
}

/// Allocations in order of address, with unused addresses between them.
#[derive(Clone)]
pub struct Arena {
    allocations: Vec<(u64, Vec<u8>)>,
    /// No allocation reaches this address.
    top: u64,
    /// The allocation that was found last, which the next lane most often wants too.
    recent: usize,
}

impl Arena {
    pub fn starting_at(top: u64) -> Self {
        Self { allocations: Vec::new(), top, recent: 0 }
    }

    /// The address has the alignment that is asked for and no more.
    pub fn allocate(&mut self, bytes: Vec<u8>, alignment: u64) -> u64 {
        self.allocate_skewed(bytes, alignment, 0)
    }

    /// The address is `skew` bytes past an aligned one.
    pub fn allocate_skewed(&mut self, bytes: Vec<u8>, alignment: u64, skew: u64) -> u64 {
        let gap = if self.top < Space::Global.start() { 1 << 12 } else { 1 << 32 };
        let address = (self.top + gap).next_multiple_of(2 * alignment) + alignment + skew;
        self.allocate_at(address, bytes);
        address
    }

    /// The address must lie past every other allocation.
    pub fn allocate_at(&mut self, address: u64, bytes: Vec<u8>) {
        assert!(address >= self.top);
        self.top = address + bytes.len() as u64 + 1;
        self.allocations.push((address, bytes));
    }

    pub fn free(&mut self, address: u64) -> Option<Vec<u8>> {
        let index = self.allocations.binary_search_by_key(&address, |&(start, _)| start).ok()?;
        Some(self.allocations.remove(index).1)
    }

    pub fn is_empty(&self) -> bool {
        self.allocations.is_empty()
    }

    pub fn top(&self) -> u64 {
        self.top
    }

    /// Frees all that was allocated since `top` was read.
    pub fn free_from(&mut self, top: u64) {
        self.allocations.truncate(self.allocations.partition_point(|&(start, _)| start < top));
        self.top = top;
    }

    /// The bytes at an address, if one allocation holds them all.
    #[inline]
    pub fn bytes(&mut self, address: u64, size: usize) -> Option<&mut [u8]> {
        let holds = |(start, bytes): &(u64, Vec<u8>)| address.wrapping_sub(*start) < bytes.len() as u64;
        if !self.allocations.get(self.recent).is_some_and(holds) {
            self.recent = self.allocations.partition_point(|&(start, _)| start <= address).checked_sub(1)?;
        }
        let (start, bytes) = &mut self.allocations[self.recent];
        bytes.get_mut((address - *start) as usize..)?.get_mut(..size)
    }
}

/// All the memory that is not a thread's own.
#[derive(Clone)]
pub struct Memory([Arena; 4]);

impl Memory {
    pub fn new() -> Self {
        Self([Space::Global, Space::Const, Space::Param, Space::Shared].map(|space| Arena::starting_at(space.start())))
    }
}

impl std::ops::Index<Space> for Memory {
    type Output = Arena;

    fn index(&self, space: Space) -> &Arena {
        &self.0[space as usize]
    }
}

impl std::ops::IndexMut<Space> for Memory {
    #[inline]
    fn index_mut(&mut self, space: Space) -> &mut Arena {
        &mut self.0[space as usize]
    }
}

pub fn junk(size: usize) -> Vec<u8> {
    vec![JUNK as u8; size]
}
