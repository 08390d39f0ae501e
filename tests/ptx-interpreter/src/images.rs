//! Texture and surface objects, made as `gpu-runner` makes them: point sampling, in pixels, clamped to the edges.

use anyhow::{Context, Result, ensure};
use gpu_runner::{Encoding, Image};

use crate::memory::JUNK;
use crate::real::Format;
use crate::types::{Kind, Type};

const FIRST_HANDLE: u64 = 0x5EED_0000;

/// An image that a launch was given. Its pixels are in global memory.
#[derive(Clone, Copy)]
pub struct Object {
    pub image: Image,
    pub address: u64,
    pub is_surface: bool,
}

#[derive(Default)]
pub struct Objects(Vec<Object>);

impl Objects {
    /// Gives its handle, or the address of a buffer that is written, since CUDA has no surface for that.
    pub fn add(&mut self, object: Object) -> u64 {
        if object.is_surface && object.image.is_buffer {
            return object.address;
        }
        self.0.push(object);
        FIRST_HANDLE + self.0.len() as u64 - 1
    }

    pub fn get(&self, handle: u64, is_surface: bool, geometry: Geometry) -> Result<Object> {
        let object = self.0.get(handle.wrapping_sub(FIRST_HANDLE) as usize).filter(|it| it.is_surface == is_surface);
        let object =
            *object.with_context(|| format!("{handle:#x} is no {}", if is_surface { "surface" } else { "texture" }))?;
        let own = Geometry { axes: object.image.axes(), has_layers: object.image.layers > 0 };
        ensure!(own == geometry, "the instruction's geometry is not that of {}", object.image);
        Ok(object)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Geometry {
    pub axes: usize,
    pub has_layers: bool,
}

impl Geometry {
    pub fn named(name: &str) -> Option<Geometry> {
        let (has_layers, name) = name.strip_prefix('a').map_or((false, name), |rest| (true, rest));
        Some(Geometry { axes: ["1d", "2d", "3d"].iter().position(|known| *known == name)? + 1, has_layers })
    }
}

impl Object {
    /// The address of a pixel, given its column, its row, and its slice or layer.
    pub fn pixel(&self, place: [i64; 3]) -> Option<u64> {
        let mut axes = place.into_iter().zip(self.image.extent()).rev();
        let index =
            axes.try_fold(0, |index, (at, size)| (0..size as i64).contains(&at).then(|| index * size as i64 + at))?;
        Some(self.address + index as u64 * self.image.pixel_bytes() as u64)
    }

    /// What `tex` makes of a pixel's bytes. NVIDIA does not say what a missing channel gives.
    pub fn decode(&self, pixel: &[u8], wanted: Type) -> Result<[u64; 4]> {
        let (encoding, bytes) = (self.image.data_type.encoding, self.image.data_type.bytes);
        let is_integer = matches!(encoding, Encoding::Signed | Encoding::Unsigned);
        ensure!(is_integer == wanted.format().is_none(), "the result's type does not suit {}", self.image);
        let is_signed = matches!(encoding, Encoding::Signed | Encoding::SignedFraction);
        let stored = Type::scalar(if is_signed { Kind::Signed } else { Kind::Unsigned }, 8 * bytes as u32);
        let decode = |channel: &[u8]| {
            let bits = crate::lanes::from_bytes(channel);
            let fraction = || (stored.value(bits) as f32 / stored.saturate(i128::MAX) as f32).max(-1.0);
            match encoding {
                Encoding::Signed | Encoding::Unsigned => stored.extend(bits),
                Encoding::SignedFraction | Encoding::UnsignedFraction => fraction().to_bits().into(),
                Encoding::Real if bytes == 2 => (Format::Half.widen(bits) as f32).to_bits().into(),
                Encoding::Real => bits,
            }
        };
        Ok([0, 1, 2, 3].map(|at| pixel.chunks(bytes).nth(at).map_or(JUNK, decode)))
    }
}
