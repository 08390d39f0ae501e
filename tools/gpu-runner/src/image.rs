//! OpenCL's images, as the kernels of docs/opencl-kernels.md take them.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

/// What a channel's bits mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Signed,
    Unsigned,
    /// A fraction between -1 and 1.
    SignedFraction,
    /// A fraction between 0 and 1.
    UnsignedFraction,
    Real,
}

/// A `cl_channel_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataType {
    pub name: &'static str,
    pub code: u32,
    pub encoding: Encoding,
    pub bytes: usize,
}

const fn data_type(name: &'static str, code: u32, encoding: Encoding, bytes: usize) -> DataType {
    DataType { name, code, encoding, bytes }
}

pub const DATA_TYPES: [DataType; 12] = [
    data_type("snorm_int8", 0x10D0, Encoding::SignedFraction, 1),
    data_type("snorm_int16", 0x10D1, Encoding::SignedFraction, 2),
    data_type("unorm_int8", 0x10D2, Encoding::UnsignedFraction, 1),
    data_type("unorm_int16", 0x10D3, Encoding::UnsignedFraction, 2),
    data_type("signed_int8", 0x10D7, Encoding::Signed, 1),
    data_type("signed_int16", 0x10D8, Encoding::Signed, 2),
    data_type("signed_int32", 0x10D9, Encoding::Signed, 4),
    data_type("unsigned_int8", 0x10DA, Encoding::Unsigned, 1),
    data_type("unsigned_int16", 0x10DB, Encoding::Unsigned, 2),
    data_type("unsigned_int32", 0x10DC, Encoding::Unsigned, 4),
    data_type("half_float", 0x10DD, Encoding::Real, 2),
    data_type("float", 0x10DE, Encoding::Real, 4),
];

/// A `cl_channel_order`. Its name has a letter for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub name: &'static str,
    pub code: u32,
}

pub const ORDERS: [Order; 4] = [
    Order { name: "r", code: 0x10B0 },
    Order { name: "rg", code: 0x10B2 },
    Order { name: "rgba", code: 0x10B5 },
    Order { name: "bgra", code: 0x10B6 },
];

/// An image's size and format, written as in `640x480:rgba:float`, `64x64[6]:r:unorm_int8` or `buffer100:rg:float`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// The width, height and depth; 0 for an axis that it lacks.
    pub size: [u32; 3],
    /// 0 unless it is an array of images.
    pub layers: u32,
    /// Whether it is an `image1d_buffer_t`.
    pub is_buffer: bool,
    pub order: Order,
    pub data_type: DataType,
}

impl Image {
    pub fn axes(&self) -> usize {
        self.size.iter().filter(|&&size| size > 0).count()
    }

    pub fn channels(&self) -> usize {
        self.order.name.len()
    }

    pub fn pixel_bytes(&self) -> usize {
        self.channels() * self.data_type.bytes
    }

    /// The pixels in a row, the rows in a slice, and the slices or layers. The host's bytes are in this order, packed.
    pub fn extent(&self) -> [usize; 3] {
        let [width, height, depth] = self.size;
        [width, height, depth.max(self.layers)].map(|size| size.max(1) as usize)
    }

    pub fn bytes(&self) -> usize {
        self.extent().iter().product::<usize>() * self.pixel_bytes()
    }

    pub fn check(&self, pixels: &[u8]) -> Result<()> {
        ensure!(pixels.len() == self.bytes(), "an image of {self} has {} bytes, not {}", self.bytes(), pixels.len());
        Ok(())
    }

    /// The struct that a kernel takes, given a texture object, a surface object or a written buffer's address.
    pub fn parameter(&self, object: u64) -> Vec<u8> {
        let fields = self.size.into_iter().chain([self.layers, self.order.code, self.data_type.code]);
        object.to_le_bytes().into_iter().chain(fields.flat_map(u32::to_le_bytes)).collect()
    }
}

impl fmt::Display for Image {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sizes: Vec<_> = self.size[..self.axes()].iter().map(u32::to_string).collect();
        let layers = if self.layers > 0 { format!("[{}]", self.layers) } else { String::new() };
        let kind = if self.is_buffer { "buffer" } else { "" };
        write!(out, "{kind}{}{layers}:{}:{}", sizes.join("x"), self.order.name, self.data_type.name)
    }
}

impl FromStr for Image {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = <[_; 3]>::try_from(text.split(':').collect::<Vec<_>>());
        let [shape, order, data_type] = parts.ok().context("expected SIZE:ORDER:TYPE")?;
        let (is_buffer, shape) = shape.strip_prefix("buffer").map_or((false, shape), |rest| (true, rest));
        let count = |word: &str| word.parse().ok().filter(|it| (1..1 << 30).contains(it)).context("bad size");
        let (sizes, layers) = match shape.strip_suffix(']').and_then(|shape| shape.split_once('[')) {
            Some((sizes, layers)) => (sizes, count(layers)?),
            None => (shape, 0),
        };
        let sizes = sizes.split('x').map(count).collect::<Result<Vec<u32>>>()?;
        let coordinates = sizes.len() + usize::from(layers > 0);
        ensure!(coordinates <= if is_buffer { 1 } else { 3 }, "it has too many dimensions");
        ensure!(
            sizes.iter().map(|&size| u128::from(size)).product::<u128>() * u128::from(layers.max(1)) < 1 << 40,
            "it is too large"
        );
        Ok(Image {
            size: [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(0)),
            layers,
            is_buffer,
            order: ORDERS.into_iter().find(|it| it.name == order).with_context(|| format!("unknown order {order}"))?,
            data_type: (DATA_TYPES.into_iter().find(|it| it.name == data_type))
                .with_context(|| format!("unknown type {data_type}"))?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Image;

    #[test]
    fn an_image_is_written_as_it_is_read() {
        for text in ["640x480:rgba:float", "8[6]:r:unorm_int8", "buffer100:rg:half_float", "2x3x4:bgra:snorm_int8"] {
            assert_eq!(text.parse::<Image>().unwrap().to_string(), text);
        }
        for text in ["", "0:r:float", "2x2x2[2]:r:float", "buffer2x2:r:float", "2:rgb:float", "2:r:double"] {
            assert!(text.parse::<Image>().is_err(), "{text}");
        }
    }
}
