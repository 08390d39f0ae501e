//! Kernels whose threads work together, through barriers.

use super::values::Array::{A, B, Out};
use super::values::Place;
use super::{Blocks, Writer};

impl Writer {
    fn shared_array(&self, dimensions: &[u32]) -> String {
        let dimensions: String = dimensions.iter().map(|size| format!("[{size}]")).collect();
        format!("SHARED {} tile{dimensions};", self.arithmetic())
    }

    /// A tile that is written by rows and read by columns, so that its rows are worth padding.
    pub fn padded_tile(&mut self) -> String {
        let (depth, height, width) =
            self.pick(&[(1, 32, 32), (1, 32, 32), (1, 16, 16), (1, 8, 32), (1, 16, 64), (2, 16, 16), (4, 8, 32)]);
        let (rows, ty) = (self.pick(&[2, 4]), self.arithmetic());
        self.kernel.blocks = Blocks::Exactly([width, rows, depth.min(2)]);
        self.kernel.fixed_trips = (depth * height) as usize;
        let (declaration, plane) = match depth {
            1 => (self.shared_array(&[height, width]), "tile"),
            _ => (self.shared_array(&[depth, height, width]), "tile[z]"),
        };
        let each = format!("for (s32 z = Z; z < {depth}; z += 2) for (s32 y = Y; y < {height}; y += {rows})");
        let index = format!("((BLOCK * {depth} + z) * {height} + y) * {width} + X");
        let column = format!("{plane}[X % {height}][(y + X / {height} * {height}) % {width}]");
        // C leaves an index past a row's end undefined, but such code is common and compilers give it the next row.
        let other = match self.rng.u8(..8) {
            0 => format!("{plane}[y / 2][X + {}]", self.pick(&[1, width / 2, width])),
            1 => format!("{plane}[0][y * {width} + X]"),
            2 => format!("{plane}[y | 1][X - 1]"),
            3 => format!("(({ty} *)tile)[(X * {height} + y + n) % {}]", depth * height * width),
            4 => format!("(({ty} *){plane}[y / 2])[X + (n & 7)]"),
            5 => format!("{plane}[{}][{}]", height - 1, width - 1),
            _ => format!("{plane}[y][{} - X]", width - 1),
        };
        let (input, output) = (self.read(&Place::new(A, &index)), self.combine(&column, &other));
        let store = self.write(&Place::new(Out, &index), &output);
        format!("{declaration}\n{each} {plane}[y][X] = {input};\nBARRIER;\n{each} {store}")
    }

    pub fn tree_reduction(&mut self) -> String {
        let (size, has_fixed_size) = (self.pick(&[32, 64, 128, 256]), self.rng.bool());
        self.kernel.blocks = Blocks::Exactly([size, 1, 1]);
        let width = if has_fixed_size { size.to_string() } else { "REGISTER(ntid_x)".to_owned() };
        let input = self.read(&Place::new(A, "i"));
        let gather = format!("for (s32 i = t; i < n * live; i += threads) {}", self.add_to_sum(&input));
        let merge = match self.rng.u8(..4) {
            0 => format!("tile[X] = {};", self.combine("tile[X]", "tile[X + s]")),
            1 => "if (tile[X + s] > tile[X]) tile[X] = tile[X + s];".to_owned(),
            _ => "tile[X] += tile[X + s];".to_owned(),
        };
        let counter = self.pick(&["s32", "u32"]);
        let (steps, is_active) = match self.rng.u8(..4) {
            0 => (format!("s = 1; s < {width}; s *= 2"), "X % (2 * s) == 0"),
            _ => (format!("s = {width} / 2; s > 0; s >>= 1"), "X < s"),
        };
        let result = match self.rng.u8(..4) {
            // The partial sums must be left in place if they are read.
            0 => self.write(&Place::new(Out, "t"), "tile[X]"),
            1 => self.write(&Place::new(Out, "t"), "(tile[0] + sum)"),
            _ => format!("if (X == 0) {}", self.write(&Place::new(Out, "BLOCK"), "tile[0]")),
        };
        format!(
            "{}\n{gather}\ntile[X] = sum;\nBARRIER;
for ({counter} {steps}) {{\n    if ({is_active}) {{ {merge} }}\n    BARRIER;\n}}\n{result}",
            self.shared_array(&[size])
        )
    }

    /// In each trip a thread uses what another has just stored.
    pub fn loop_with_barriers(&mut self) -> String {
        let index = self.pick(&["i * threads + t", "i * threads + t", "t * pitch + i"]);
        let (own, next) = ("IN_BLOCK", "(IN_BLOCK + 1) % BLOCK_SIZE");
        let (input, weight) = (self.read(&Place::new(A, index)), self.read(&Place::new(B, "i")));
        let body = match self.rng.u8(..3) {
            0 => {
                // `restrict` would promise that no other thread writes `out`.
                self.kernel.is_restrict = false;
                let value = self.combine(&input, "sum");
                let theirs = self.read(&Place::new(Out, &format!("i * threads + t - {own} + {next}")));
                format!(
                    "{}\n    BARRIER;\n    {}",
                    self.write(&Place::new(Out, "i * threads + t"), &value),
                    self.add_to_sum(&theirs)
                )
            }
            1 => {
                let (value, store) =
                    (self.combine(&format!("tile[{next}]"), &weight), self.write(&Place::new(Out, index), "sum"));
                format!("tile[{own}] = {input};\n    BARRIER;\n    {} {store}\n    BARRIER;", self.add_to_sum(&value))
            }
            _ => {
                let inner = format!("for (s32 j = 0; j < BLOCK_SIZE; j += 5) {}", self.add_to_sum("tile[j]"));
                format!("tile[{own}] = t < live ? {input} : 1;\n    BARRIER;\n    {inner}\n    BARRIER;")
            }
        };
        format!("{}\nfor (s32 i = 0; i < n; i++) {{\n    {body}\n}}\n{}", self.shared_array(&[256]), self.write_sum())
    }
}
