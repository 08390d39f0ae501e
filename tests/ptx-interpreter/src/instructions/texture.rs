//! Fetches from textures, and unformatted stores to surfaces.

use anyhow::{Context, Result, bail, ensure};

use crate::code::{Register, Source};
use crate::decode::Decoder;
use crate::images::{Geometry, Object};
use crate::lanes::{Lanes, lanes_of, to_bytes};
use crate::memory::Space;
use crate::types::Type;

/// The operand `[object, {layer, x, y}]`.
struct Place {
    geometry: Geometry,
    handle: Source,
    coordinates: Vec<Source>,
    /// Of all but the layer.
    ty: Type,
}

impl Place {
    fn take(it: &mut Decoder, operand: usize, ty: Type) -> Result<Self> {
        let geometry = it.take_with(Geometry::named).context("its geometry is not modelled")?;
        let [handle, list] = it.operand(operand)?.elements() else { bail!("a separate sampler is not modelled") };
        let types = geometry.has_layers.then_some(Type::U32).into_iter().chain(vec![ty; geometry.axes]);
        let coordinates =
            list.elements().iter().zip(types).map(|(part, ty)| it.read(part, ty)).collect::<Result<_>>()?;
        Ok(Place { geometry, handle: it.read(handle, Type::U64)?, coordinates, ty })
    }

    /// A lane's object, and its column, row, and slice or layer.
    fn read(&self, lanes: &Lanes, lane: usize, is_surface: bool) -> Result<(Object, [i64; 3])> {
        let object = lanes.device.objects.get(lanes.read(self.handle)[lane], is_surface, self.geometry)?;
        let mut words = self.coordinates.iter().map(|&source| lanes.read(source)[lane] as u32);
        let mut place = [0; 3];
        if self.geometry.has_layers {
            place[2] = words.next().unwrap_or(0).into();
        }
        for (at, word) in place.iter_mut().zip(words) {
            *at = if self.ty.format().is_some() { f32::from_bits(word).floor() as i64 } else { (word as i32).into() };
        }
        Ok((object, place))
    }
}

pub fn fetch(it: &mut Decoder) -> Result<()> {
    it.take_one(&["v4"])?;
    let (wanted, coordinate) = (it.take_type()?, it.take_type()?);
    ensure!(wanted.bits == 32 && it.operands().len() == 2, "only a plain fetch of 32-bit channels is modelled");
    let place = Place::take(it, 1, coordinate)?;
    let results = it.operand(0)?.elements().iter().map(|result| it.written(result)).collect::<Result<Vec<_>>>()?;
    it.step(move |lanes| {
        for lane in lanes_of(lanes.mask) {
            let (object, mut at) = place.read(lanes, lane, false)?;
            let (image, is_real) = (object.image, coordinate.format().is_some());
            ensure!(image.is_buffer != is_real, "only a buffer's coordinate is modelled as an integer, and only so");
            for (at, size) in at.iter_mut().zip(image.extent()).take(image.axes()).filter(|_| is_real) {
                *at = (*at).clamp(0, size as i64 - 1);
            }
            let address = object.pixel(at).with_context(|| format!("{at:?} is outside {image}"))?;
            let pixel = lanes.device.memory[Space::Global].bytes(address, image.pixel_bytes()).expect("it is within");
            for (Register(row), value) in results.iter().zip(object.decode(pixel, wanted)?) {
                lanes.own.stack[lanes.base + row][lane] = value;
            }
        }
        Ok(())
    });
    Ok(())
}

pub fn store(it: &mut Decoder) -> Result<()> {
    it.take_one(&["b"])?;
    it.take_any(&["v2", "v4"]);
    let (traps, element) = (it.take_one(&["zero", "trap"])? == "trap", it.take_type()?);
    let place = Place::take(it, 0, Type::U32)?;
    let values = it.operand(1)?.elements().iter().map(|value| it.read(value, element)).collect::<Result<Vec<_>>>()?;
    let size = element.bytes() * values.len();
    it.step(move |lanes| {
        for lane in lanes_of(lanes.mask) {
            let (object, [byte, row, slice]) = place.read(lanes, lane, true)?;
            ensure!(size == object.image.pixel_bytes(), "a pixel of {} does not have {size} bytes", object.image);
            ensure!(byte % size as i64 == 0, "byte {byte} of a row is misaligned");
            let Some(address) = object.pixel([byte / size as i64, row, slice]) else {
                ensure!(!traps, "{:?} is outside {}", [byte, row, slice], object.image);
                continue;
            };
            let words: Vec<_> = values.iter().map(|&value| lanes.read(value)[lane]).collect();
            let pixel = lanes.device.memory[Space::Global].bytes(address, size).expect("it is within");
            pixel.chunks_mut(element.bytes()).zip(words).for_each(|(channel, word)| to_bytes(word, channel));
        }
        Ok(())
    });
    Ok(())
}
