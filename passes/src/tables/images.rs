//! OpenCL's images and samplers: their kinds, their constants, and what the host passes for an image.

/// A kind of image.
pub struct Shape {
    /// Its type's name without `_t`.
    pub name: &'static str,
    /// How many coordinates it has, not counting a layer's number.
    pub axes: usize,
    pub has_layers: bool,
    /// Whether it lies in ordinary memory, and not in a CUDA array.
    pub is_buffer: bool,
}

pub const SHAPES: &[Shape] = &[
    Shape { name: "image1d", axes: 1, has_layers: false, is_buffer: false },
    Shape { name: "image1d_buffer", axes: 1, has_layers: false, is_buffer: true },
    Shape { name: "image1d_array", axes: 1, has_layers: true, is_buffer: false },
    Shape { name: "image2d", axes: 2, has_layers: false, is_buffer: false },
    Shape { name: "image2d_array", axes: 2, has_layers: true, is_buffer: false },
    Shape { name: "image3d", axes: 3, has_layers: false, is_buffer: false },
];

impl Shape {
    pub fn named(name: &str) -> Option<&'static Shape> {
        SHAPES.iter().find(|shape| shape.name == name)
    }

    /// The lanes of a coordinate.
    pub fn lanes(&self) -> u32 {
        (self.axes + usize::from(self.has_layers)).next_power_of_two() as u32
    }

    /// As PTX's `tex` and `sust` name it.
    pub fn geometry(&self) -> String {
        format!("{}{}d", if self.has_layers { "a" } else { "" }, self.axes)
    }
}

/// The `int`s that follow the 64-bit object in the struct that the host passes.
#[derive(Clone, Copy)]
pub enum Field {
    Width,
    Height,
    Depth,
    ArraySize,
    ChannelOrder,
    ChannelDataType,
}

pub const FIELD_COUNT: usize = Field::ChannelDataType as usize + 1;
pub const SIZES: [Field; 3] = [Field::Width, Field::Height, Field::Depth];

/// The functions that return one field.
pub const QUERIES: [(&str, Field); FIELD_COUNT] = [
    ("get_image_width", Field::Width),
    ("get_image_height", Field::Height),
    ("get_image_depth", Field::Depth),
    ("get_image_array_size", Field::ArraySize),
    ("get_image_channel_order", Field::ChannelOrder),
    ("get_image_channel_data_type", Field::ChannelDataType),
];

/// The bits of a sampler, as clang's `CLK_` macros have them.
pub mod sampler {
    pub const NORMALIZED_COORDS: i64 = 1;
    pub const ADDRESS_MASK: i64 = 0xE;
    pub const ADDRESS_CLAMP: i64 = 4;
    pub const ADDRESS_REPEAT: i64 = 6;
    pub const ADDRESS_MIRRORED_REPEAT: i64 = 8;
    pub const FILTER_LINEAR: i64 = 0x20;
}

pub mod order {
    pub const R: i64 = 0x10B0;
    pub const RG: i64 = 0x10B2;
    pub const BGRA: i64 = 0x10B6;
}

pub mod data_type {
    pub const SNORM_INT8: i64 = 0x10D0;
    pub const SNORM_INT16: i64 = 0x10D1;
    pub const UNORM_INT8: i64 = 0x10D2;
    pub const SIGNED_INT8: i64 = 0x10D7;
    pub const SIGNED_INT32: i64 = 0x10D9;
    pub const UNSIGNED_INT8: i64 = 0x10DA;
    pub const UNSIGNED_INT32: i64 = 0x10DC;
    pub const HALF_FLOAT: i64 = 0x10DD;
    pub const FLOAT: i64 = 0x10DE;
}
