//! `write_image*`. A CUDA surface takes bytes, so the pixel is converted to the image's format here.

use super::{Channel, Image, constraints, operand_list};
use crate::emit::toolkit::{branch, vector};
use crate::llvm::Expr;
use crate::tables::address_spaces::GLOBAL;
use crate::tables::images::{Field, data_type, order};

/// What a function's channels may be stored as.
struct Formats {
    /// Of 32 bits, which need no conversion.
    whole: i64,
    /// Those of 8 bits. The rest have 16.
    bytes: &'static [i64],
}

fn formats(channel: Channel) -> Formats {
    match channel {
        Channel::Real => Formats { whole: data_type::FLOAT, bytes: &[data_type::SNORM_INT8, data_type::UNORM_INT8] },
        Channel::Signed => Formats { whole: data_type::SIGNED_INT32, bytes: &[data_type::SIGNED_INT8] },
        Channel::Unsigned => Formats { whole: data_type::UNSIGNED_INT32, bytes: &[data_type::UNSIGNED_INT8] },
    }
}

impl<'b> Image<'b> {
    /// Stores red, green, blue and alpha, as floats or ints, at a coordinate of ints.
    pub fn write(self, channel: Channel, coordinate: Expr<'b>, colour: [Expr<'b>; 4]) {
        let Formats { whole, bytes } = formats(channel);
        let words = colour.map(|value| value.bitcast(self.module().int(32)));
        let builder = coordinate.builder;
        let store_whole = || self.store_channels(coordinate, words);
        let store_narrow = || {
            let is_byte = self.has_type_among(bytes);
            let narrow = self.narrow(channel, is_byte, self.reorder(colour));
            let store_as = |bits| self.store_channels(coordinate, narrow.map(|it| it.convert(self.module().int(bits))));
            builder.branch(is_byte, || store_as(8), || store_as(16))
        };
        builder.branch(self.has_type_among(&[whole]), store_whole, store_narrow);
    }

    fn has_type_among(self, types: &[i64]) -> Expr<'b> {
        let own = self.field(Field::ChannelDataType);
        types.iter().map(|&ty| own.eq(ty)).reduce(|a, b| a | b).expect("there is a type")
    }

    /// The bits of each channel, in an `i32`, for a format of 8 or 16. Numbers saturate, and round to the nearest.
    fn narrow(self, channel: Channel, is_byte: Expr<'b>, colour: [Expr<'b>; 4]) -> [Expr<'b>; 4] {
        let (builder, module) = (is_byte.builder, self.module());
        let most = is_byte.select(builder.i32(0xFF), 0xFFFF);
        let as_half =
            |value: Expr<'b>| value.convert(module.half()).bitcast(module.int(16)).convert_unsigned(most.ty());
        let as_fractions = || {
            let is_signed = self.has_type_among(&[data_type::SNORM_INT8, data_type::SNORM_INT16]);
            let most = is_signed.select(most.lshr(1), most);
            let (least, scale) = (is_signed.select(!most, 0), most.convert_signed(module.float()));
            // The conversion saturates, and makes 0 of a NaN.
            colour.map(|value| builder.nvvm("f2i.rn", &[value * scale]).smax(least).smin(most))
        };
        match channel {
            Channel::Unsigned => colour.map(|value| value.umin(most)),
            Channel::Signed => colour.map(|value| value.smin(most.lshr(1)).smax(!most.lshr(1))),
            Channel::Real => {
                branch(self.has_type_among(&[data_type::HALF_FLOAT]), || colour.map(as_half), as_fractions)
            }
        }
    }

    /// Stores as many channels as the image has. It gives no values, in the form that a branch takes.
    fn store_channels(self, coordinate: Expr<'b>, channels: [Expr<'b>; 4]) -> [Expr<'b>; 0] {
        let store = |count: usize| {
            self.store(coordinate, &channels[..count]);
            []
        };
        let two_or_four = || branch(self.has_order(order::RG), || store(2), || store(4));
        branch(self.has_order(order::R), || store(1), two_or_four)
    }

    fn store(self, coordinate: Expr<'b>, channels: &[Expr<'b>]) {
        let (module, (mut position, layer)) = (self.module(), self.split(coordinate));
        let bits = module.bits_of(channels[0].ty());
        let bytes = i64::from(bits / 8) * channels.len() as i64;
        if self.shape.is_buffer {
            let offset = position[0].convert_signed(module.int(64)) * bytes;
            self.object().convert(module.pointer(GLOBAL)).offset(offset).store(vector(channels));
            return;
        }
        position[0] = position[0] * bytes;
        // PTX has no registers of 8 bits.
        let values: Vec<_> = channels.iter().map(|value| value.convert_unsigned(module.int(bits.max(16)))).collect();
        let place = [&[self.object()], layer.as_slice(), &position].concat();
        let text = format!(
            "sust.b.{}{}.b{bits}.zero [$0, {}], {};",
            self.shape.geometry(),
            if values.len() == 1 { String::new() } else { format!(".v{}", values.len()) },
            operand_list(1, place.len() - 1),
            operand_list(place.len(), values.len())
        );
        let operands = [place, values].concat();
        coordinate.builder.asm(module.void(), &text, &constraints(&operands), true, &operands);
    }
}
