//! Expressions and assignments. Every value has the arithmetic type of `out`.

use super::Writer;
use crate::memory::element::{Data, Element};

#[derive(Clone, Copy)]
pub enum Array {
    Out,
    Sums,
    A,
    B,
}

impl Array {
    pub fn name(self) -> &'static str {
        ["out", "sums", "a", "b"][self as usize]
    }
}

/// An element of an array, as C names it.
pub struct Place {
    pub array: Array,
    pub text: String,
}

impl Place {
    pub fn new(array: Array, index: &str) -> Self {
        Place { array, text: format!("{}[{index}]", array.name()) }
    }
}

impl Writer {
    pub fn element(&self, array: Array) -> Element {
        self.kernel.elements[array as usize]
    }

    pub fn arithmetic(&self) -> &'static str {
        self.element(Array::Out).arithmetic()
    }

    fn is_integer(&self) -> bool {
        self.element(Array::Out).data == Data::Integers
    }

    /// Most often all of them.
    pub fn some_fields(&mut self, array: Array) -> Vec<&'static str> {
        let mut fields = self.element(array).fields.to_vec();
        if fields.len() > 1 && self.one_in(3) {
            fields.remove(self.rng.usize(..fields.len()));
        }
        if self.one_in(5) {
            self.rng.shuffle(&mut fields);
        }
        fields
    }

    /// An integer made of one of the element's fields.
    pub fn bits(&mut self, place: &Place) -> String {
        let element = self.element(place.array);
        bits_of(&format!("{}{}", place.text, self.pick(element.fields)), element.data)
    }

    pub fn bits_of_sum(&self) -> String {
        bits_of("sum", self.element(Array::Out).data)
    }

    /// A value made of the element's fields.
    pub fn read(&mut self, place: &Place) -> String {
        let (data, ty) = (self.element(place.array).data, self.arithmetic());
        let fields = self.some_fields(place.array).into_iter().map(|field| format!("{}{field}", place.text));
        let values: Vec<_> = fields
            .map(|number| match data {
                _ if self.is_integer() => format!("({ty}){}", bits_of(&number, data)),
                Data::Integers => self.value_of_bits(&number),
                _ => format!("({ty}){number}"),
            })
            .collect();
        values.into_iter().reduce(|x, y| self.combine(&x, &y)).expect("an element has a field")
    }

    pub fn value_of_bits(&self, integer: &str) -> String {
        let ty = self.arithmetic();
        if self.is_integer() { format!("({ty})({integer})") } else { format!("({ty})((u8)({integer}) + 1)") }
    }

    /// The operands cannot be swapped, so a value from the wrong trip or lane shows.
    pub fn combine(&mut self, x: &str, y: &str) -> String {
        match (self.is_integer(), self.rng.u8(..8)) {
            (true, 0..=3) => format!("({x} * 31 + {y})"),
            (true, 4 | 5) => format!("(({x} ^ {y}) * 16777619 + 1)"),
            (true, _) => format!("({x} * 3 - {y})"),
            (false, 0) => format!("({x} * 0.5f + 1 / ({y} + 1))"),
            (false, _) => format!("({x} * 0.75f + {y})"),
        }
    }

    pub fn add_to_sum(&mut self, value: &str) -> String {
        format!("sum = {};", self.combine("sum", value))
    }

    pub fn test(&mut self, place: &Place) -> String {
        format!("({} & mask)", self.bits(place))
    }

    pub fn write(&mut self, place: &Place, value: &str) -> String {
        self.assign(place, "=", value)
    }

    /// A struct's fields get different values.
    pub fn assign(&mut self, place: &Place, operator: &str, value: &str) -> String {
        let (to, ty) = (&place.text, self.arithmetic());
        match &self.some_fields(place.array)[..] {
            [field] => format!("{to}{field} {operator} {value};"),
            fields => {
                let stores = fields.iter().zip(1..).map(|(field, at)| format!(" {to}{field} {operator} v * {at};"));
                format!("{{ {ty} v = {value};{} }}", stores.collect::<String>())
            }
        }
    }

    pub fn write_sum(&mut self) -> String {
        self.write(&Place::new(Array::Sums, "t"), "sum")
    }
}

/// Without the `+`, the cast would ignore `volatile`.
fn bits_of(number: &str, data: Data) -> String {
    match data {
        Data::Integers | Data::Columns => number.to_owned(),
        Data::Floats => format!("__builtin_bit_cast(u32, +{number})"),
        Data::Doubles => format!("__builtin_bit_cast(u64, +{number})"),
    }
}
