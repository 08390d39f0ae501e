//! An image on the host, read by the formulas of the OpenCL 1.2 specification's sections 8.2 to 8.4.

use testkit::{Encoding, Image};

pub const NORMALIZED: u32 = 1;
pub const NONE: u32 = 0;
pub const CLAMP_TO_EDGE: u32 = 2;
pub const CLAMP: u32 = 4;
pub const REPEAT: u32 = 6;
pub const MIRRORED_REPEAT: u32 = 8;
pub const NEAREST: u32 = 0x10;
pub const LINEAR: u32 = 0x20;

pub type Colour = [f64; 4];

pub struct Picture {
    pub image: Image,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// Floats are finite and of a modest size. The first two channels hold an integer format's extremes.
    pub fn random(image: Image, random: &mut fastrand::Rng) -> Picture {
        let (size, is_real) = (image.data_type.bytes, image.data_type.encoding == Encoding::Real);
        let bits = |at: usize| match (is_real, size, at) {
            (true, 2, _) => random.u32(0x2000..0x4400) | random.u32(0..2) << 15,
            (true, ..) => (random.f32() * 8.0 - 4.0).to_bits(),
            (_, _, 0) => 1 << (8 * size - 1),
            (_, _, 1) => u32::MAX,
            _ => random.u32(..),
        };
        let channels = (0..image.bytes() / size).map(bits);
        Picture { image, bytes: channels.flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect() }
    }

    /// The least and the greatest number that an integer or a fraction is stored as.
    fn range(&self) -> (f64, f64) {
        let count = 256f64.powi(self.image.data_type.bytes as i32);
        match self.image.data_type.encoding {
            Encoding::Signed | Encoding::SignedFraction => (-count / 2.0, count / 2.0 - 1.0),
            _ => (0.0, count - 1.0),
        }
    }

    fn channel(&self, index: usize) -> f64 {
        let (size, (least, most)) = (self.image.data_type.bytes, self.range());
        let bits = self.bytes[index * size..][..size].iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let whole = if f64::from(bits) > most { f64::from(bits) + 2.0 * least } else { bits.into() };
        match self.image.data_type.encoding {
            Encoding::Signed | Encoding::Unsigned => whole,
            Encoding::SignedFraction | Encoding::UnsignedFraction => (whole / most).max(-1.0),
            Encoding::Real if size == 4 => f32::from_bits(bits).into(),
            Encoding::Real => f64::from(f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13)) * 2f64.powi(112),
        }
    }

    /// What reading gives after `value` was written. A half must be in the normal range.
    pub fn quantised(&self, value: f64) -> f64 {
        let (least, most) = self.range();
        match self.image.data_type.encoding {
            Encoding::Signed | Encoding::Unsigned => value.clamp(least, most),
            Encoding::Real if self.image.data_type.bytes == 4 => value,
            Encoding::Real => {
                let step = 2f64.powi(value.abs().log2().floor() as i32 - 10);
                (value / step).round_ties_even() * step
            }
            _ if value.is_nan() => 0.0,
            _ => (f64::from(value as f32 * most as f32).round_ties_even().clamp(least, most) / most).max(-1.0),
        }
    }

    /// A colour with the image's channels from `own`, and the defaults for the rest.
    pub fn completed(&self, own: impl Fn(usize, usize) -> f64) -> Colour {
        let place = |at: usize| self.image.order.name.find(['r', 'g', 'b', 'a'][at]);
        [0, 1, 2, 3].map(|at| place(at).map_or([0.0, 0.0, 0.0, 1.0][at], |place| own(at, place)))
    }

    /// The pixel at a column, a row, and a slice or layer; or else the border.
    pub fn pixel(&self, place: [i64; 3]) -> Colour {
        let [width, height, depth] = self.image.extent().map(|size| size as i64);
        let is_inside = place.iter().zip([width, height, depth]).all(|(at, size)| (0..size).contains(at));
        let index = || ((place[2] * height + place[1]) * width + place[0]) as usize * self.image.channels();
        self.completed(|_, channel| if is_inside { self.channel(index() + channel) } else { 0.0 })
    }

    pub fn sample(&self, sampler: u32, coordinate: [f64; 4]) -> Colour {
        let (axes, layers) = (self.image.axes(), self.image.layers);
        let along = |axis: usize| match axis {
            _ if axis < axes => taps(sampler, coordinate[axis], self.image.size[axis].into()),
            2 if layers > 0 => vec![((coordinate[axes].round_ties_even() as i64).clamp(0, i64::from(layers) - 1), 1.0)],
            _ => vec![(0, 1.0)],
        };
        let mut sum = [0.0; 4];
        for (i, a) in along(0) {
            for (j, b) in along(1) {
                for (k, c) in along(2) {
                    sum.iter_mut().zip(self.pixel([i, j, k])).for_each(|(sum, value)| *sum += a * b * c * value);
                }
            }
        }
        sum
    }
}

/// The indices that a coordinate reads along one axis, with their weights.
fn taps(sampler: u32, s: f64, size: i64) -> Vec<(i64, f64)> {
    let mode = sampler & 0xE;
    let s = match mode {
        REPEAT => s - s.floor(),
        MIRRORED_REPEAT => (s - 2.0 * (0.5 * s).round_ties_even()).abs(),
        _ => s,
    };
    let u = if sampler & NORMALIZED != 0 { s * size as f64 } else { s };
    let address = |index: f64| match mode {
        REPEAT => (index as i64).rem_euclid(size),
        CLAMP => (index as i64).clamp(-1, size),
        _ => (index as i64).clamp(0, size - 1),
    };
    let low = (u - 0.5).floor();
    match sampler & LINEAR {
        0 => vec![(address(u.floor()), 1.0)],
        _ => vec![(address(low), 1.0 - (u - 0.5 - low)), (address(low + 1.0), u - 0.5 - low)],
    }
}
