//! The contents of a variable as the loader sees them: bytes, with addresses at some offsets.

use crate::llvm::{Module, Opcode, Type, TypeKind, Value};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone)]
pub struct Image<'m> {
    module: Module<'m>,
    bytes: Vec<u8>,
    /// Constant pointers. The bytes under them are zero.
    addresses: BTreeMap<usize, Value<'m>>,
}

/// The members of a struct, an array or a vector of pointers, with their offsets; `None` for any other type.
pub fn members<'m>(module: Module<'m>, ty: Type<'m>) -> Option<Box<dyn Iterator<Item = (u32, usize)> + 'm>> {
    let repeated = |count: u32| {
        let size = module.size_of(ty.subtypes()[0])? as usize;
        Some(Box::new((0..count).map(move |index| (index, index as usize * size))) as Box<dyn Iterator<Item = _>>)
    };
    match ty.kind() {
        TypeKind::Struct => {
            let fields = 0..ty.subtypes().len() as u32;
            Some(Box::new(fields.map(move |index| (index, module.field_offset(ty, index) as usize))))
        }
        TypeKind::Array { length } => repeated(length.try_into().ok()?),
        TypeKind::Vector { lanes } if ty.scalar().address_space().is_some() => repeated(lanes),
        _ => None,
    }
}

/// The pointer that a constant holds, even as an integer with a number added.
fn as_address<'m>(module: Module<'m>, mut value: Value<'m>) -> Option<Value<'m>> {
    let (size, mut offset) = (module.size_of(value.ty()), 0i64);
    loop {
        let operands: Vec<_> = value.operands().collect();
        match value.operator() {
            Some(Opcode::Add) => offset = offset.wrapping_add(operands[1].as_int()?),
            Some(Opcode::Sub) => offset = offset.wrapping_sub(operands[1].as_int()?),
            Some(Opcode::PtrToInt | Opcode::IntToPtr) if module.size_of(operands[0].ty()) == size => {}
            _ => return module.symbol_and_offset(value).map(|_| module.constant_offset(value, offset)),
        }
        value = operands[0];
    }
}

impl<'m> Image<'m> {
    /// `None` if the constant holds something that only run-time arithmetic could give.
    pub fn of(module: Module<'m>, constant: Value<'m>) -> Option<Image<'m>> {
        let bytes = vec![0; module.size_of(constant.ty())? as usize];
        let mut image = Image { module, bytes, addresses: BTreeMap::new() };
        image.write(0, constant)?;
        Some(image)
    }

    fn size_of(&self, value: Value) -> usize {
        self.module.size_of(value.ty()).unwrap_or(0) as usize
    }

    /// The offsets of the addresses in a range. `None` if the range leaves the image or cuts an address.
    fn addresses_in(&self, range: &Range<usize>) -> Option<Vec<usize>> {
        let cuts = |edge: usize| {
            self.addresses.range(..edge).next_back().is_some_and(|(at, &address)| at + self.size_of(address) > edge)
        };
        (range.end <= self.bytes.len() && !cuts(range.start) && !cuts(range.end))
            .then(|| self.addresses.range(range.clone()).map(|(&at, _)| at).collect())
    }

    pub fn fill(&mut self, range: Range<usize>, byte: u8) -> Option<()> {
        for at in self.addresses_in(&range)? {
            self.addresses.remove(&at);
        }
        self.bytes[range].fill(byte);
        Some(())
    }

    pub fn slice(&self, range: Range<usize>) -> Option<Image<'m>> {
        let inside = self.addresses_in(&range)?.into_iter();
        let addresses = inside.map(|at| (at - range.start, self.addresses[&at])).collect();
        Some(Image { module: self.module, bytes: self.bytes[range].to_vec(), addresses })
    }

    pub fn paste(&mut self, start: usize, part: &Image<'m>) -> Option<()> {
        let range = start..start.checked_add(part.bytes.len())?;
        self.fill(range.clone(), 0)?;
        self.bytes[range].copy_from_slice(&part.bytes);
        self.addresses.extend(part.addresses.iter().map(|(at, &address)| (start + at, address)));
        Some(())
    }

    fn stored_range(&self, start: usize, ty: Type) -> Option<Range<usize>> {
        Some(start..start.checked_add(self.module.stored_size_of(ty)? as usize)?)
    }

    pub fn write(&mut self, start: usize, constant: Value<'m>) -> Option<()> {
        self.fill(self.stored_range(start, constant.ty())?, 0)?;
        let mut pending = vec![(start, constant)];
        while let Some((start, value)) = pending.pop() {
            if value.is_all_zeros() || value.is_undefined() {
                continue;
            }
            if let Some(members) = members(self.module, value.ty()) {
                for (index, offset) in members {
                    pending.push((start + offset, value.element(index)?));
                }
            } else if let Some(bytes) = self.module.bytes_of(value) {
                self.bytes[start..start + bytes.len()].copy_from_slice(&bytes);
            } else {
                self.addresses.insert(start, as_address(self.module, value)?);
            }
        }
        Some(())
    }

    pub fn read(&self, start: usize, ty: Type) -> Option<Value<'m>> {
        let range = self.stored_range(start, ty)?;
        let [at] = self.addresses_in(&range)?[..] else {
            let is_plain = self.addresses.range(range.clone()).next().is_none();
            return self.module.constant_from_bytes(ty, &self.bytes[range]).filter(|_| is_plain);
        };
        let address = Some(self.addresses[&at]).filter(|&address| self.size_of(address) == range.len())?;
        if ty.int_width().is_some() { Some(address.address_as(ty)) } else { (address.ty() == ty).then_some(address) }
    }

    pub fn addresses(&self) -> impl Iterator<Item = Value<'m>> {
        self.addresses.values().copied()
    }

    /// An array of bytes, or a packed struct of such arrays and pointers.
    pub fn to_constant(&self) -> Value<'m> {
        let (mut fields, mut done) = (Vec::new(), 0);
        for (&at, &address) in &self.addresses {
            fields.extend((done < at).then(|| self.module.byte_array(&self.bytes[done..at])));
            fields.push(address);
            done = at + self.size_of(address);
        }
        let rest = self.module.byte_array(&self.bytes[done..]);
        if fields.is_empty() {
            return rest;
        }
        fields.extend((done < self.bytes.len()).then_some(rest));
        self.module.packed(&fields)
    }
}
