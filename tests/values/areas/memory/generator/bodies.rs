//! What a loop does in one trip.

use super::Writer;
use super::values::Array::{A, B, Out};
use super::values::Place;
use super::walks::Walk;

impl Writer {
    /// A value made of the inputs.
    pub fn input(&mut self, walk: &Walk) -> String {
        let own = self.read(&walk.at(A));
        let other = match self.rng.u8(..12) {
            0..=3 => return own,
            4..=6 => walk.at(B),
            7 => {
                let distance = self.pick(&[-1, 1, 2]);
                self.neighbour(walk, A, distance)
            }
            8 | 9 if walk.counts_from_zero() => Place::new(B, "i"),
            8..=10 => Place::new(B, &format!("col[{}]", walk.column())),
            _ => Place::new(B, &format!("{} & 63", self.bits(&walk.at(A)))),
        };
        let other = self.read(&other);
        self.combine(&own, &other)
    }

    /// A statement that writes `out`.
    pub fn store(&mut self, walk: &Walk) -> String {
        let (input, own) = (self.input(walk), walk.at(Out));
        match self.rng.u8(..14) {
            0..=3 => self.write(&own, &input),
            4 | 5 => self.assign(&own, "+=", &input),
            6 => {
                let old = self.read(&own);
                let new = self.combine(&old, "7");
                self.write(&own, &new)
            }
            7 | 8 => {
                let distance = self.pick(&[-1, -1, -1, 1, -2, -5, 4]);
                let earlier = self.neighbour(walk, Out, distance);
                let earlier = self.read(&earlier);
                let next = self.combine(&earlier, &input);
                self.write(&own, &next)
            }
            9 => {
                let distance = self.pick(&[8, 8, 1, 3, 16, -8]);
                let shifted = self.neighbour(walk, Out, distance);
                self.copy(&shifted, &own)
            }
            10 => self.copy(&own, &walk.at(A)),
            11 => self.write(&own, &self.value_of_bits("i + t")),
            _ => format!("{} {}", self.add_to_sum(&input), self.write(&own, "sum")),
        }
    }

    /// The whole element goes through a variable, since C forbids assigning structs that overlap in part.
    pub fn copy(&mut self, to: &Place, from: &Place) -> String {
        let element = self.element(from.array);
        if element == self.element(to.array) && element.name != "padded" {
            return format!("{{ {} whole = {}; {} = whole; }}", element.name, from.text, to.text);
        }
        let value = self.read(from);
        self.write(to, &value)
    }

    pub fn accumulate(&mut self, walk: &Walk) -> String {
        let input = self.input(walk);
        self.add_to_sum(&input)
    }

    fn condition(&mut self, walk: &Walk) -> String {
        match self.rng.u8(..8) {
            0..=2 => self.test(&walk.at(A)),
            3 => self.test(&walk.at(B)),
            4 => format!("({} & 1)", self.bits_of_sum()),
            _ => self.pick(&["(i % 3 != 1)", "(i + 2 < n)", "(stride > 0)", "(t & 1)", "(i >= 5)"]).to_owned(),
        }
    }

    /// Most often leaves `statement` as it is. Otherwise it adds a condition, a way out or a prefetch.
    pub fn vary(&mut self, walk: &Walk, statement: String) -> String {
        match self.rng.u8(..20) {
            0 | 1 => format!("if ({}) {{ {statement} }}", self.condition(walk)),
            2 => format!("if ({}) {{ {statement} }}\nelse {{ {} }}", self.condition(walk), self.store(walk)),
            3 => format!("if (!{}) continue;\n{statement}", self.condition(walk)),
            4 => format!("if (!{}) {};\n{statement}", self.test(&walk.at(A)), self.pick(&["break", "break", "return"])),
            5 => format!("{statement}\nif (!{}) break;", self.test(&walk.at(A))),
            6 => {
                let quotient = format!("(u32){} / ((u32){} | 1)", self.bits(&walk.at(A)), self.bits(&walk.at(B)));
                format!("{statement}\n{}", self.add_to_sum(&self.value_of_bits(&quotient)))
            }
            7 => {
                let instruction = self.pick(&["prefetch.global.L1", "prefetch.global.L2", "prefetch.L2"]);
                format!("__asm__ volatile(\"{instruction} [%0];\" :: \"l\"(&{}));\n{statement}", walk.at(A).text)
            }
            _ => statement,
        }
    }
}
