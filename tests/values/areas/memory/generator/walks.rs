//! The orders in which a thread visits its elements.

use super::Writer;
use super::values::{Array, Place};

/// A loop with the counter `i`.
pub struct Walk {
    /// Declarations, and then the loop up to its body.
    head: String,
    index: String,
    /// From a trip's element to its neighbour among the thread's own.
    step: &'static str,
    /// Whether `out`, `a` and `b` are reached through pointers to the thread's row.
    has_row_pointers: bool,
    /// Whether an index below zero is in order.
    is_signed: bool,
    /// What must hold in a trip for its index to be in bounds.
    guard: Option<&'static str>,
}

impl Walk {
    fn new(head: String, index: impl Into<String>, step: &'static str, counter: &str) -> Self {
        let is_signed = counter.starts_with('s');
        Walk { head, index: index.into(), step, has_row_pointers: false, is_signed, guard: None }
    }

    pub fn at(&self, array: Array) -> Place {
        self.place(array, &self.index)
    }

    fn place(&self, array: Array, index: &str) -> Place {
        let suffix = if self.has_row_pointers { "_row" } else { "" };
        Place { array, text: format!("{}{suffix}[{index}]", array.name()) }
    }

    /// Whether `i` is below the number of trips, and so can index a vector that all threads share.
    pub fn counts_from_zero(&self) -> bool {
        [" i = 0;", "i-- > 0", "i >= 0"].iter().any(|sign| self.head.contains(sign))
    }

    /// A trip's index into `col`.
    pub fn column(&self) -> &str {
        if self.has_row_pointers {
            if self.counts_from_zero() { "t * pitch + i" } else { "(u8)i" }
        } else {
            &self.index
        }
    }

    pub fn around(&self, body: &str) -> String {
        let body = self.guard.map_or_else(|| body.to_owned(), |guard| format!("if ({guard}) {{ {body} }}"));
        format!("{} {{\n    {}\n}}", self.head, body.replace('\n', "\n    "))
    }
}

impl Writer {
    /// The element that is `distance` steps from a trip's own.
    pub fn neighbour(&mut self, walk: &Walk, array: Array, distance: i32) -> Place {
        self.kernel.halo = self.kernel.halo.max(distance.unsigned_abs() as usize);
        let sign = if distance < 0 && walk.is_signed { '-' } else { '+' };
        walk.place(array, &format!("{} {sign} {} * {}", walk.index, distance.abs(), walk.step))
    }

    pub fn walk(&mut self) -> Walk {
        let counter = self.pick(&["s32", "s32", "s32", "s32", "u32", "s64", "u64"]);
        match self.rng.u8(..20) {
            0..=6 => self.row(counter),
            7..=9 => self.ragged_row(counter),
            10 => self.moving_pointers(),
            11 | 12 => self.strided_row(),
            13 | 14 => Walk::new(self.count(counter, "n"), "i * threads + t", "threads", counter),
            15..=17 => {
                let head = format!("for ({counter} i = t; i < n * live; i += threads)");
                Walk::new(head, "i", "threads", counter)
            }
            _ => self.wrapping_index(),
        }
    }

    /// A loop over the numbers below `end`, most often upwards.
    fn count(&mut self, counter: &str, end: &str) -> String {
        match self.rng.u8(..8) {
            0 if counter.starts_with('s') => format!("for ({counter} i = {end} - 1; i >= 0; i--)"),
            0 | 1 => format!("for ({counter} i = {end}; i-- > 0;)"),
            2 => format!("for ({counter} i = 0; i != {end}; i++)"),
            _ => format!("for ({counter} i = 0; i < {end}; i++)"),
        }
    }

    /// Declares a pointer into each array, `start` elements from its beginning.
    fn with_row_pointers(&self, start: &str, walk: Walk) -> Walk {
        let [out, _, a, b] = self.kernel.elements.map(|element| element.name);
        let head = format!(
            "{out} LITERAL *out_row = out + {start};
const {a} LITERAL *a_row = a + {start};\nconst {b} LITERAL *b_row = b + {start};\n{}",
            walk.head
        );
        Walk { head, has_row_pointers: true, ..walk }
    }

    fn row(&mut self, counter: &str) -> Walk {
        let end = if self.one_in(6) {
            self.kernel.fixed_trips = self.pick(&[7, 16, 33, 64, 100]);
            self.kernel.fixed_trips.to_string()
        } else {
            "n".to_owned()
        };
        let head = self.count(counter, &end);
        match self.pick(&["", "", "t * pitch", "(u64)t * pitch"]) {
            "" => Walk::new(head, "t * pitch + i", "1", counter),
            start => self.with_row_pointers(start, Walk::new(head, "i", "1", counter)),
        }
    }

    fn ragged_row(&mut self, counter: &str) -> Walk {
        match self.rng.u8(..4) {
            0 => Walk::new(format!("for ({counter} i = first[t]; i < last[t]; i++)"), "i", "1", counter),
            1 => Walk::new(format!("for ({counter} i = first[t], end = last[t]; i < end; i++)"), "i", "1", counter),
            _ => {
                let head = format!("s32 length = last[t] - first[t];\n{}", self.count(counter, "length"));
                let start = self.pick(&["first[t]", "first[t]", "t * pitch"]);
                self.with_row_pointers(start, Walk::new(head, "i", "1", counter))
            }
        }
    }

    fn moving_pointers(&mut self) -> Walk {
        let (start, test, step) = self.pick(&[
            ("t * pitch", "a_row < a + t * pitch + n", "++"),
            ("t * pitch", "i < n", "++"),
            ("t * pitch + n - 1", "i < n", "--"),
        ]);
        let head = format!("for (s32 i = 0; {test}; i++, out_row{step}, a_row{step}, b_row{step})");
        self.with_row_pointers(start, Walk::new(head, "0", "1", "s32"))
    }

    fn strided_row(&mut self) -> Walk {
        self.kernel.spread = 3;
        let (counter, step) = (self.pick(&["s32", "s32", "s64"]), self.pick(&["2", "3", "-2", "stride", "stride"]));
        let first = match step {
            "stride" => "t * pitch + (stride < 0 ? 3 * (n - 1) : 0)",
            "-2" => "t * pitch + 2 * (n - 1)",
            _ => "t * pitch",
        };
        let index = format!("{first} + i * {step}");
        Walk::new(self.count(counter, "n"), index, "1", counter)
    }

    /// `start` is most often just below zero, so that these wrap on the way.
    fn wrapping_index(&mut self) -> Walk {
        let counted = "for (u32 i = 0; i < n; i++)";
        let (head, index, guard, reach) = self.pick(&[
            (counted, "(u8)(start + i)", None, 1 << 8),
            ("for (u8 i = start; i != (u8)(start + n); i++)", "i", None, 1 << 8),
            ("for (u8 i = -start; i != (u8)(-start - n); i--)", "i", None, 1 << 8),
            (counted, "(u16)(start + i)", None, 1 << 16),
            ("for (u16 i = start; i != (u16)(start + n); i++)", "i", None, 1 << 16),
            ("for (u32 i = start; i != start + n; i++)", "i - start", None, 0),
            (counted, "start + i", Some("start + i < n"), 0),
        ]);
        // Rows of 65,536 elements would be too large, so threads start a row apart in one ring.
        if reach == 1 << 16 {
            self.kernel.fixed_reach = reach;
            return Walk::new(
                head.replace("start", "(start + t * pitch)"),
                index.replace("start", "start + t * pitch"),
                "1",
                "u32",
            );
        }
        self.kernel.fixed_trips = reach;
        self.with_row_pointers("t * pitch", Walk { guard, ..Walk::new(head.to_owned(), index, "1", "u32") })
    }
}
