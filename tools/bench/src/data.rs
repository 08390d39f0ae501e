//! Fills input buffers and compares output buffers.

use std::ops::Range;
use std::str::FromStr;

use anyhow::{Error, Result, bail};
use bytemuck::pod_read_unaligned;

#[derive(Clone, Copy, Debug)]
pub enum Element {
    F64,
    F32,
    I32,
    I8,
}

impl FromStr for Element {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "f64" => Self::F64,
            "f32" => Self::F32,
            "i32" => Self::I32,
            "i8" => Self::I8,
            _ => bail!("unknown type {name}"),
        })
    }
}

impl Element {
    pub fn size(self) -> usize {
        match self {
            Self::F64 => 8,
            Self::F32 | Self::I32 => 4,
            Self::I8 => 1,
        }
    }

    /// Room for the rounding errors of a whole kernel, which differ between correct compilers.
    pub fn tolerance(self) -> f64 {
        match self {
            Self::F64 => 1e-11,
            Self::F32 => 1e-4,
            Self::I32 | Self::I8 => 0.0,
        }
    }

    pub fn random(self, count: usize, range: &Range<f64>) -> Vec<u8> {
        let mut generator = fastrand::Rng::with_seed(1);
        let mut bytes = Vec::with_capacity(count * self.size());
        for _ in 0..count {
            let value = range.start + generator.f64() * (range.end - range.start);
            match self {
                Self::F64 => bytes.extend(value.to_le_bytes()),
                Self::F32 => bytes.extend((value as f32).to_le_bytes()),
                Self::I32 => bytes.extend((value.floor() as i32).to_le_bytes()),
                Self::I8 => bytes.extend((value.floor() as i8).to_le_bytes()),
            }
        }
        bytes
    }

    fn values(self, bytes: &[u8]) -> impl Iterator<Item = f64> {
        bytes.chunks_exact(self.size()).map(move |bytes| match self {
            Self::F64 => pod_read_unaligned(bytes),
            Self::F32 => pod_read_unaligned::<f32>(bytes).into(),
            Self::I32 => pod_read_unaligned::<i32>(bytes).into(),
            Self::I8 => pod_read_unaligned::<i8>(bytes).into(),
        })
    }

    /// The largest relative difference; infinite if either side is not finite. Values below the mean magnitude count
    /// as that large, because a sum that cancels has no small relative error under any compiler.
    pub fn difference(self, result: &[u8], reference: &[u8]) -> f64 {
        let mean = self.values(reference).map(f64::abs).sum::<f64>() / (reference.len() / self.size()) as f64;
        let differences = self.values(result).zip(self.values(reference)).map(|(value, expected)| {
            match value.is_finite() && expected.is_finite() {
                true => (value - expected).abs() / expected.abs().max(mean).max(f64::MIN_POSITIVE),
                false => f64::INFINITY,
            }
        });
        differences.fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::Element;

    #[test]
    fn a_wrong_value_shows_as_a_difference() {
        let difference = |result: [f64; 2]| {
            Element::F64.difference(bytemuck::cast_slice(&result), bytemuck::cast_slice(&[0.0f64, 4.0]))
        };
        assert_eq!(difference([0.0, 4.0]), 0.0);
        assert_eq!(difference([0.0, 5.0]), 0.25);
        assert_eq!(difference([1.0, 4.0]), 0.5);
        assert_eq!(difference([f64::NAN, 4.0]), f64::INFINITY);
    }
}
