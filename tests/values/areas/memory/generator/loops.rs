//! Kernels whose threads work alone.

use super::Writer;
use super::values::Array::{A, B, Out, Sums};
use super::values::Place;
use crate::memory::element::{RECORDS, SCALARS, U8, U32, U64, ZERO_DISTANCE};

impl Writer {
    /// Lets some threads skip `work`, and then writes `sum`.
    fn for_live_threads(&mut self, work: &str) -> String {
        let result = self.write_sum();
        match self.rng.u8(..8) {
            0..=3 => format!("if (t >= live) return;\n{work}\n{result}"),
            4 => format!("if (t < live && (stride > 0 || t % 5 != 3)) {{\n{work}\n}}\n{result}"),
            _ => format!("{work}\n{result}"),
        }
    }

    pub fn map_loop(&mut self) -> String {
        let walk = self.walk();
        let mut body = self.store(&walk);
        body = self.vary(&walk, body);
        match self.rng.u8(..8) {
            0 => body = format!("{body}\n{}", self.store(&walk)),
            1 => body = format!("{body}\n{}", self.accumulate(&walk)),
            _ => {}
        }
        let repeat = if self.one_in(10) { "for (s32 round = 0; round <= (stride & 1); round++) " } else { "" };
        self.for_live_threads(&format!("{repeat}{{\n{}\n}}", walk.around(&body)))
    }

    pub fn reduction(&mut self) -> String {
        let walk = self.walk();
        let mut body = self.accumulate(&walk);
        body = self.vary(&walk, body);
        self.for_live_threads(&walk.around(&body))
    }

    /// `sums[t] += ...`, which can stay in registers only where nothing else reaches it.
    pub fn accumulation_in_memory(&mut self) -> String {
        self.kernel.is_restrict = self.one_in(6);
        let walk = self.walk();
        let input = self.input(&walk);
        let mut body = self.assign(&Place::new(Sums, "t"), "+=", &input);
        match self.rng.u8(..6) {
            0 => body = format!("{body}\n{}", self.store(&walk)),
            1 => {
                let input = self.input(&walk);
                body = format!("{body}\n{}", self.assign(&Place::new(Sums, "threads + t"), "+=", &input));
            }
            _ => {}
        }
        body = self.vary(&walk, body);
        format!("if (t >= live) return;\n{}", walk.around(&body))
    }

    /// Several elements a trip, as in a hash or a cipher.
    pub fn blocks_of_elements(&mut self) -> String {
        let count = self.pick(&[2, 3, 4, 4, 8, 16, 16]);
        if count > 4 {
            self.kernel.elements = [self.pick(&[U8, U32]), U32, U8, U8];
            self.set_outputs(self.element(Out));
        }
        self.kernel.spread = count;
        let (writes, skipped) = (self.rng.bool(), if self.one_in(4) { self.rng.usize(..count) } else { count });
        let (head, first) = match self.rng.u8(..3) {
            0 => (format!("for (s32 i = 0; i + {count} <= n * {count}; i += {count})"), "i".to_owned()),
            1 => ("for (s32 i = n - 1; i >= 0; i--)".to_owned(), format!("{count} * i")),
            _ => ("for (s32 i = 0; i < n; i++)".to_owned(), format!("{count} * i")),
        };
        let mut body = String::new();
        for at in (0..count).filter(|&at| at != skipped) {
            let index = format!("t * pitch + {first} + {at}");
            let value = self.read(&Place::new(A, &index));
            body += &format!("    {}", self.add_to_sum(&value));
            if writes {
                body += &self.write(&Place::new(Out, &index), "sum");
            }
            body += "\n";
        }
        self.for_live_threads(&format!("{head} {{\n{body}}}"))
    }

    /// A loop that ends at an element, after which there may be nothing to read.
    pub fn search(&mut self) -> String {
        let work = if self.one_in(3) {
            self.kernel.elements[A as usize] = self.pick(&[U8, U8, U32]);
            self.kernel.fixed_reach += 2 * ZERO_DISTANCE;
            let value = self.read(&Place::new(A, "i"));
            format!("for (s32 i = t * pitch; a[i] & mask; i++) {}", self.add_to_sum(&value))
        } else {
            let walk = self.walk();
            let work = if self.rng.bool() { self.accumulate(&walk) } else { self.store(&walk) };
            walk.around(&format!("if (!{}) break;\n{work}", self.test(&walk.at(A))))
        };
        self.for_live_threads(&work)
    }

    pub fn division(&mut self) -> String {
        let (ty, wide) = self.pick(&[("s32", U32), ("u32", U32), ("s64", U64), ("u64", U64)]);
        self.kernel.elements = [wide; 4];
        let divisor = self.pick(&["d", "d", "d", "t & 1 ? d : 7", "b[t] >> t % 32 | 1"]);
        let walk = self.walk();
        let dividend = if self.one_in(5) { "i + (u64)t".to_owned() } else { walk.at(A).text };
        // The least number divided by -1 would overflow.
        let least = if wide == U32 { "(s32)0x80000000" } else { "(s64)0x8000000000000000" };
        let guard = if ty.starts_with('s') { format!(" x += x == {least} && divisor == -1;") } else { String::new() };
        let value = self.pick(&["x / divisor", "x % divisor", "(u64)(x / divisor) * 5 + x % divisor"]);
        // Where a divisor is zero, nothing divides by it.
        let (zero, test) = if self.one_in(3) {
            ("if (stride == 0) divisor = 0;", "if (divisor) ")
        } else {
            ("if (!divisor) return;", "")
        };
        let body = format!("{ty} x = {dividend};{guard}\n{test}{} = {value};", walk.at(Out).text);
        self.for_live_threads(&format!("{ty} divisor = {divisor};\n{zero}\n{}", walk.around(&body)))
    }

    /// No loop: the fields of a struct, or neighbours in an array.
    pub fn adjacent_fields(&mut self) -> String {
        let (count, among): (usize, &[_]) =
            if self.rng.bool() { (1, &RECORDS) } else { (self.pick(&[2, 3, 4, 8]), &SCALARS) };
        let element = self.pick(among);
        self.kernel.elements[..3].fill(element);
        self.kernel.fixed_trips = count;
        let first = self.pick(&["t * COUNT", "t * COUNT", "t * pitch"]).replace("COUNT", &count.to_string());
        let (mut loads, mut stores, is_interleaved) = (String::new(), String::new(), self.one_in(3));
        for at in 0..count {
            let [to, from] = [Out, A].map(|array| Place::new(array, &format!("{first} + {at}")));
            let value = self.read(&from);
            loads += &format!("{} v{at} = {value}; {}\n", self.arithmetic(), self.add_to_sum(&format!("v{at}")));
            let condition =
                if self.one_in(8) { format!("if ({}) ", self.test(&Place::new(B, "t"))) } else { String::new() };
            let operator = self.pick(&["=", "=", "=", "+="]);
            let store = format!("{condition}{}\n", self.assign(&to, operator, &format!("v{at}")));
            *(if is_interleaved { &mut loads } else { &mut stores }) += &store;
        }
        self.for_live_threads(&(loads + &stores))
    }

    pub fn table_or_atomics(&mut self) -> String {
        if self.rng.bool() { self.constant_table() } else { self.atomics() }
    }

    fn constant_table(&mut self) -> String {
        let (ty, size) = (self.pick(&["u8", "s16", "u32", "u64"]), self.pick(&[4, 16, 32, 33, 64, 256]));
        let (name, qualifier) = (format!("{}_table", self.kernel.name), self.pick(&["", "static const "]));
        let entries: Vec<_> = (0..size).map(|_| format!("({ty}){}ul", self.rng.u64(..))).collect();
        self.declarations += &format!("{qualifier}CONSTANT {ty} {name}[{size}] = {{{}}};\n", entries.join(", "));
        let walk = self.walk();
        let index = if self.one_in(4) { "i + (u32)t".to_owned() } else { self.bits(&walk.at(A)) };
        let entry = self.value_of_bits(&format!("{name}[(u32)({index}) % {size}]"));
        let mut body = format!("{} {}", self.add_to_sum(&entry), self.write(&walk.at(Out), &entry));
        body = self.vary(&walk, body);
        self.for_live_threads(&walk.around(&body))
    }

    /// One integer operation whose old values are unused, so the order of the threads does not show.
    fn atomics(&mut self) -> String {
        let element = self.pick(&[U32, U32, U64]);
        self.set_outputs(element);
        let (walk, operation) =
            (self.walk(), self.pick(&["add", "add", "add", "sub", "xor", "or", "and", "min", "max"]));
        let (bits, input) = (self.bits(&walk.at(A)), self.input(&walk));
        let bin = self.pick(&["0", "BLOCK", "t / 8", "t", "BITS & 3", "BITS & 63"]).replace("BITS", &bits);
        let value = if self.one_in(3) { "1" } else { &input };
        let body = self.vary(&walk, format!("__atomic_fetch_{operation}(&sums[{bin}], {value}, __ATOMIC_RELAXED);"));
        format!("if (t >= live) return;\n{}", walk.around(&body))
    }
}
