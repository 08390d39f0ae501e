//! Buffers that have a [`Placement`]. A fence is made with CUDA's virtual memory calls.

use std::sync::MutexGuard;

use anyhow::Result;
use cudarc::driver::{result, sys};

use super::Gpu;
use crate::{Fence, Placement};

/// Mapped pages between two unmapped ones. Mapping is slow, so they are reused, and last as long as the process.
pub struct FencedPages {
    start: u64,
    size: usize,
}

impl FencedPages {
    fn map(gpu: &Gpu, least_size: usize) -> Result<Self> {
        let location = sys::CUmemLocation {
            type_: sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE,
            id: gpu.context.ordinal().try_into()?,
        };
        let properties = sys::CUmemAllocationProp {
            type_: sys::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
            location,
            // SAFETY: the other fields are numbers and a pointer, for which zero asks for nothing special.
            ..unsafe { std::mem::zeroed() }
        };
        let access =
            sys::CUmemAccessDesc { location, flags: sys::CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
        let smallest = sys::CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_MINIMUM;
        let (mut page, mut reserved, mut memory) = (0, 0, 0);
        // SAFETY: the pointers are to locals, and only addresses that were just reserved are mapped.
        unsafe {
            sys::cuMemGetAllocationGranularity(&mut page, &properties, smallest).result()?;
            let size = least_size.next_multiple_of(page);
            sys::cuMemAddressReserve(&mut reserved, size + 2 * page, 0, 0, 0).result()?;
            let start = reserved + page as u64;
            sys::cuMemCreate(&mut memory, size, &properties, 0).result()?;
            sys::cuMemMap(start, size, 0, memory, 0).result()?;
            // The mapping keeps the memory alive.
            sys::cuMemRelease(memory).result()?;
            sys::cuMemSetAccess(start, size, &access, 1).result()?;
            Ok(Self { start, size })
        }
    }
}

enum Backing {
    Allocation(u64),
    Pages(FencedPages),
}

pub struct PlacedBuffer<'gpu> {
    gpu: &'gpu Gpu,
    /// It is taken only when the buffer drops.
    backing: Option<Backing>,
    pub address: u64,
}

fn idle_pages(gpu: &Gpu) -> MutexGuard<'_, Vec<FencedPages>> {
    gpu.idle_pages.lock().expect("nothing panics while holding the pages")
}

impl<'gpu> PlacedBuffer<'gpu> {
    pub fn upload(gpu: &'gpu Gpu, bytes: &[u8], placement: Placement) -> Result<Self> {
        let size = placement.skew + bytes.len();
        let (start, backing) = if let Some(fence) = placement.fence {
            let mut idle = idle_pages(gpu);
            let fitting = idle.iter().position(|pages| pages.size >= size);
            let pages = fitting.map_or_else(|| FencedPages::map(gpu, size), |at| Ok(idle.swap_remove(at)))?;
            let unused = match fence {
                Fence::Before => 0,
                Fence::After => pages.size - size.next_multiple_of(Placement::ALIGNMENT),
            };
            (pages.start + unused as u64, Backing::Pages(pages))
        } else {
            // SAFETY: every byte that is read back is written first.
            let start = unsafe { result::malloc_sync(size) }?;
            (start, Backing::Allocation(start))
        };
        let buffer = Self { gpu, backing: Some(backing), address: start + placement.skew as u64 };
        // SAFETY: the backing has room for the skew and the bytes.
        unsafe { result::memcpy_htod_sync(buffer.address, bytes) }?;
        Ok(buffer)
    }

    pub fn download(&self, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the copy writes only `bytes`, and the driver checks the range that it reads.
        Ok(unsafe { result::memcpy_dtoh_sync(bytes, self.address) }?)
    }
}

impl Drop for PlacedBuffer<'_> {
    fn drop(&mut self) {
        match self.backing.take() {
            // SAFETY: the allocation is ours. Freeing fails only in a context that already has.
            Some(Backing::Allocation(start)) => drop(unsafe { result::free_sync(start) }),
            Some(Backing::Pages(pages)) => idle_pages(self.gpu).push(pages),
            None => {}
        }
    }
}
