//! Random formats and arguments, half of them known only at run time, against the C library.

use super::{assert_same_text, printed_by_libc};
use fastrand::Rng;
use testkit::{Backend, Language, Source, args, value_test};

const CALLS: usize = 150;

const INTEGER_TYPES: &[(&str, &str)] = &[
    ("", "int"),
    ("hh", "int"),
    ("h", "int"),
    ("l", "long"),
    ("ll", "long long"),
    ("z", "__SIZE_TYPE__"),
    ("j", "__INTMAX_TYPE__"),
    ("t", "__PTRDIFF_TYPE__"),
    ("L", "long long"),
];
const REALS: &[&str] = &["0.0", "-0.0", "0.5", "2.5", "1e22", "5e-324", "__builtin_inf()", "__builtin_nan(\"\")"];
const STRINGS: &[&str] = &["\"\"", "\"a\"", "\"100%d\"", "\"some longer text\"", "(const char *)0"];
const TEXTS: &[&str] = &["|", " ", "%%", "a%%d", ", ", ".", "*"];

struct Call<'a> {
    rng: &'a mut Rng,
    arguments: Vec<String>,
    is_numbered: bool,
}

impl Call<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Adds an argument and returns a mark for where its number goes.
    fn pass(&mut self, ty: &str, value: impl ToString) -> String {
        let value = format!("({ty})({})", value.to_string());
        self.arguments.push(if self.rng.bool() { format!("(zero ? ({ty})1 : {value})") } else { value });
        if self.is_numbered { format!("<{}>", self.arguments.len() - 1) } else { String::new() }
    }

    fn amount(&mut self, lowest_fixed: i32) -> String {
        let (fixed, given) = (self.rng.i32(lowest_fixed..24), self.rng.i32(-24..24));
        if self.rng.bool() { fixed.to_string() } else { format!("*{}", self.pass("int", given)) }
    }

    fn directive(&mut self) -> String {
        let conversion = self.pick(b"diouxXbBbaAeEfFgGcsssp") as char;
        let flags = if "csp".contains(conversion) { "-" } else { "0#-+ '" };
        let mut flags: String = flags.chars().filter(|_| self.rng.u8(..4) == 0).collect();
        let width = if self.rng.bool() { self.amount(1) } else { String::new() };
        if self.is_numbered && width.starts_with('*') {
            // Given a negative numbered width, glibc 2.36 puts the zeros after a floating-point number.
            flags = flags.replace('0', "");
        }
        let has_precision = self.rng.bool() && !"cp".contains(conversion);
        let precision = if has_precision { format!(".{}", self.amount(0)) } else { String::new() };
        let integer = format!("{}ull", (self.rng.i64(..) >> self.rng.u32(..64)) as u64 * self.pick(&[0, 1, 1, 1, 1]));
        let (length, ty, value) = match conversion {
            'c' => ("", "int", self.rng.u8(b' '..=b'~').to_string()),
            's' => ("", "const char *", self.pick(STRINGS).to_owned()),
            'p' => ("", "void *", integer),
            'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {
                // The host's long double is wider, which only %La shows.
                let types = [("", "double"), ("l", "double"), ("L", "long double")];
                let (length, ty) = self.pick(&types[..if "aA".contains(conversion) { 2 } else { 3 }]);
                let any = format!("{:e}", (self.rng.f64() - 0.5) * 10f64.powi(self.rng.i32(-8..12)));
                (length, ty, if self.rng.bool() { any } else { self.pick(REALS).to_owned() })
            }
            _ => {
                let (length, ty) = self.pick(INTEGER_TYPES);
                // With numbered arguments glibc takes only `ll` for a long long.
                (if self.is_numbered && length == "L" { "ll" } else { length }, ty, integer)
            }
        };
        format!("%{}{flags}{width}{precision}{length}{conversion}", self.pass(ty, value))
    }

    fn statement(mut self) -> String {
        let count = if self.rng.u8(..25) == 0 { self.rng.usize(20..45) } else { self.rng.usize(..5) };
        let mut format: String = (0..count).map(|_| self.directive() + self.pick(TEXTS)).collect();
        let mut order: Vec<_> = (0..self.arguments.len()).collect();
        if self.is_numbered {
            self.rng.shuffle(&mut order);
        }
        let mut arguments = String::new();
        for (place, &index) in order.iter().enumerate() {
            format = format.replace(&format!("<{index}>"), &format!("{}$", place + 1));
            arguments += &format!(", {}", self.arguments[index]);
        }
        format!("printf(\"{format}\\n\"{arguments});\n")
    }
}

fn agrees_with_libc(on: Backend, seed: u64, compile: impl Fn(String) -> Source) {
    let mut rng = Rng::with_seed(seed);
    let call = |_| Call { is_numbered: rng.u8(..5) == 0, rng: &mut rng, arguments: Vec::new() }.statement();
    let statements: String = (0..CALLS).map(call).collect();
    let program = compile(format!("KERNEL void k(int zero) {{ {statements} }}")).build(on);
    let printed = program.run("k", 1, args![0i32]);
    assert_same_text(&printed, &printed_by_libc(&statements), &format!("seed {seed}:\n{statements}"));
}

fn c(kernel: String) -> Source {
    Source::c(format!("int printf(const char *, ...);\n{kernel}")).flag("-w")
}

/// Hides each format from the compiler.
fn with_run_time_formats(kernel: String) -> String {
    format!(
        "#define printf(format, ...) ({{ const char *volatile text = format; printf(text, ##__VA_ARGS__); }})\n{kernel}"
    )
}

value_test! {
    fn formats_known_only_at_run_time(on) {
        agrees_with_libc(on, 6, |kernel| c(with_run_time_formats(kernel)));
        agrees_with_libc(on, 7, |kernel| c(with_run_time_formats(kernel)).flag("-O0"));
        agrees_with_libc(on, 8, |kernel| Source::cuda(with_run_time_formats(kernel)).flag("-w"));
    }

    fn packed_by_clang(on) {
        agrees_with_libc(on, 1, c);
    }

    fn unoptimised(on) {
        agrees_with_libc(on, 2, |kernel| c(kernel).flag("-O0"));
    }

    fn variadic(on) {
        agrees_with_libc(on, 3, |kernel| c(kernel).flag("-ffreestanding").sm(52));
    }

    fn cuda(on) {
        agrees_with_libc(on, 4, |kernel| Source::new(Language::Cuda, kernel).flag("-w"));
    }

    fn alone_after_the_optimiser(on) {
        let optimised = |kernel| c(kernel).flag("-O3").without_plugin().lower().ir();
        agrees_with_libc(on, 5, |kernel| Source::ir(optimised(kernel)).pass("nvptx-lower-printf"));
    }
}
