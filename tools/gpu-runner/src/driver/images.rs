//! Images on the device: a CUDA array or a buffer, and the texture or surface object that a kernel reaches it by.

use std::ptr::{null, null_mut};

use anyhow::{Context, Result};
use cudarc::driver::result;
use cudarc::driver::sys::{self, CUarray_format as Format, CUmemorytype as Place};

use super::Gpu;
use crate::{Encoding, Image};

/// Each handle is null until it has been made.
pub struct DeviceImage<'gpu> {
    gpu: &'gpu Gpu,
    image: Image,
    array: sys::CUarray,
    buffer: sys::CUdeviceptr,
    texture: Option<sys::CUtexObject>,
    surface: Option<sys::CUsurfObject>,
}

fn format(image: &Image) -> Format {
    match (image.data_type.encoding, image.data_type.bytes) {
        (Encoding::Real, 2) => Format::CU_AD_FORMAT_HALF,
        (Encoding::Real, _) => Format::CU_AD_FORMAT_FLOAT,
        (Encoding::Signed | Encoding::SignedFraction, 1) => Format::CU_AD_FORMAT_SIGNED_INT8,
        (Encoding::Signed | Encoding::SignedFraction, 2) => Format::CU_AD_FORMAT_SIGNED_INT16,
        (Encoding::Signed | Encoding::SignedFraction, _) => Format::CU_AD_FORMAT_SIGNED_INT32,
        (_, 1) => Format::CU_AD_FORMAT_UNSIGNED_INT8,
        (_, 2) => Format::CU_AD_FORMAT_UNSIGNED_INT16,
        (_, _) => Format::CU_AD_FORMAT_UNSIGNED_INT32,
    }
}

impl<'gpu> DeviceImage<'gpu> {
    pub fn upload(gpu: &'gpu Gpu, image: Image, pixels: &[u8], is_written: bool) -> Result<Self> {
        image.check(pixels)?;
        let mut it = Self { gpu, image, array: null_mut(), buffer: 0, texture: None, surface: None };
        it.store(pixels).and_then(|()| it.make_object(is_written)).with_context(|| format!("cannot make {image}"))?;
        Ok(it)
    }

    pub fn parameter(&self) -> Vec<u8> {
        self.image.parameter(self.texture.or(self.surface).unwrap_or(self.buffer))
    }

    fn store(&mut self, pixels: &[u8]) -> Result<()> {
        let Image { size: [width, height, depth], layers, is_buffer, .. } = self.image;
        if is_buffer {
            // SAFETY: the allocation is as long as the pixels.
            unsafe {
                self.buffer = result::malloc_sync(pixels.len())?;
                return Ok(result::memcpy_htod_sync(self.buffer, pixels)?);
            }
        }
        let description = sys::CUDA_ARRAY3D_DESCRIPTOR {
            Width: width as usize,
            Height: height as usize,
            Depth: depth.max(layers) as usize,
            Format: format(&self.image),
            NumChannels: self.image.channels() as u32,
            Flags: sys::CUDA_ARRAY3D_SURFACE_LDST | if layers > 0 { sys::CUDA_ARRAY3D_LAYERED } else { 0 },
        };
        // SAFETY: the pointers are to live values, and `upload` has checked that the pixels fill the array.
        unsafe {
            sys::cuArray3DCreate_v2(&mut self.array, &description).result()?;
            let copy = self.copy(Place::CU_MEMORYTYPE_HOST, Place::CU_MEMORYTYPE_ARRAY);
            sys::cuMemcpy3D_v2(&sys::CUDA_MEMCPY3D { srcHost: pixels.as_ptr().cast(), ..copy }).result()?;
        }
        Ok(())
    }

    pub fn download(&self, pixels: &mut [u8]) -> Result<()> {
        self.image.check(pixels)?;
        let copy = self.copy(Place::CU_MEMORYTYPE_ARRAY, Place::CU_MEMORYTYPE_HOST);
        // SAFETY: the pixels are as long as the image.
        unsafe {
            if self.image.is_buffer {
                result::memcpy_dtoh_sync(pixels, self.buffer)?;
            } else {
                sys::cuMemcpy3D_v2(&sys::CUDA_MEMCPY3D { dstHost: pixels.as_mut_ptr().cast(), ..copy }).result()?;
            }
        }
        Ok(())
    }

    /// A copy of the whole array, which lacks only the host's pointer.
    fn copy(&self, from: Place, to: Place) -> sys::CUDA_MEMCPY3D {
        let [width, height, depth] = self.image.extent();
        let row = width * self.image.pixel_bytes();
        let side = |place| match place {
            Place::CU_MEMORYTYPE_ARRAY => (self.array, 0, 0),
            _ => (null_mut(), row, height),
        };
        let (source, target) = (side(from), side(to));
        sys::CUDA_MEMCPY3D {
            srcXInBytes: 0,
            srcY: 0,
            srcZ: 0,
            srcLOD: 0,
            srcMemoryType: from,
            srcHost: null(),
            srcDevice: 0,
            srcArray: source.0,
            reserved0: null_mut(),
            srcPitch: source.1,
            srcHeight: source.2,
            dstXInBytes: 0,
            dstY: 0,
            dstZ: 0,
            dstLOD: 0,
            dstMemoryType: to,
            dstHost: null_mut(),
            dstDevice: 0,
            dstArray: target.0,
            reserved1: null_mut(),
            dstPitch: target.1,
            dstHeight: target.2,
            WidthInBytes: row,
            Height: height,
            Depth: depth,
        }
    }

    fn make_object(&mut self, is_written: bool) -> Result<()> {
        // SAFETY: zero is a value of every field of both: an array, and point sampling with coordinates in pixels.
        let (mut resource, mut sampling): (sys::CUDA_RESOURCE_DESC, sys::CUDA_TEXTURE_DESC) =
            unsafe { std::mem::zeroed() };
        if self.image.is_buffer {
            resource.resType = sys::CUresourcetype::CU_RESOURCE_TYPE_LINEAR;
            resource.res.linear.devPtr = self.buffer;
            resource.res.linear.format = format(&self.image);
            resource.res.linear.numChannels = self.image.channels() as u32;
            resource.res.linear.sizeInBytes = self.image.bytes();
        } else {
            resource.res.array.hArray = self.array;
        }
        sampling.addressMode = [sys::CUaddress_mode::CU_TR_ADDRESS_MODE_CLAMP; 3];
        if matches!(self.image.data_type.encoding, Encoding::Signed | Encoding::Unsigned) {
            sampling.flags = sys::CU_TRSF_READ_AS_INTEGER;
        }
        let mut object = 0;
        if !is_written {
            // SAFETY: the pointers are to locals, and the view may be null.
            unsafe { sys::cuTexObjectCreate(&mut object, &resource, &sampling, null()) }.result()?;
            self.texture = Some(object);
        } else if !self.image.is_buffer {
            // SAFETY: the pointers are to locals.
            unsafe { sys::cuSurfObjectCreate(&mut object, &resource) }.result()?;
            self.surface = Some(object);
        }
        Ok(())
    }
}

impl Drop for DeviceImage<'_> {
    fn drop(&mut self) {
        let _ = self.gpu.context.bind_to_thread();
        // SAFETY: the handles are ours, and their launch has ended. Freeing fails only in a context that already has.
        unsafe {
            let _ = self.texture.map(|texture| sys::cuTexObjectDestroy(texture));
            let _ = self.surface.map(|surface| sys::cuSurfObjectDestroy(surface));
            let _ = (!self.array.is_null()).then(|| sys::cuArrayDestroy(self.array));
            let _ = (self.buffer != 0).then(|| result::free_sync(self.buffer));
        }
    }
}
