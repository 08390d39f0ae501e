//! CUDA's device functions and OpenCL's work-item functions: for each, its C declaration and the code it stands for.
//!
//! The pass and `include/nvptx_builtins.h` both come from these rows. A row names the instruction it wants, and
//! `Call::instruction` takes it from `fallbacks` on a card that lacks it.

mod float;
mod half;
mod integer;
mod memory;
mod opencl;
mod simd;
mod warp;

use super::toolkit::Call;
use crate::llvm::Expr;
use crate::tables::builtins::{Declared, has_known_prefix};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

/// The result may be an integer of any width, or have the declared type's bits. That of a `void` function is ignored.
type Lowering = dyn for<'b> Fn(&Call<'b>) -> Expr<'b> + Send + Sync;

pub struct Builtin {
    pub name: String,
    pub result: String,
    pub parameters: Vec<String>,
    pub section: &'static Section,
    pub lower: Arc<Lowering>,
}

pub struct Section {
    pub title: &'static str,
    pub declared: Declared,
    /// False for names such as `min`, which in C are more likely the user's own.
    pub has_c_names: bool,
    rows: fn(&mut Table),
}

const fn section(title: &'static str, declared: Declared, has_c_names: bool, rows: fn(&mut Table)) -> Section {
    Section { title, declared, has_c_names, rows }
}

/// A C name that fits several rows takes the first.
static SECTIONS: &[Section] = &[
    section("Integers", Declared::Always, true, integer::bits_and_products),
    section("Dot products", Declared::Always, true, integer::dot_products),
    section("Minimum and maximum", Declared::InCuda, false, integer::extremes),
    section("SIMD in a word", Declared::Always, true, simd::lanes),
    section("Fused minimum and maximum", Declared::Always, true, simd::fused_extremes),
    section("Rounding modes", Declared::Always, true, float::rounded),
    section("Conversions", Declared::Always, true, float::conversions),
    section("Fast approximations", Declared::AsInMathH, true, float::approximations),
    section("Half and bfloat16 arithmetic", Declared::Always, true, half::arithmetic),
    section("Half and bfloat16 comparisons", Declared::Always, true, half::comparisons),
    section("Half and bfloat16 conversions", Declared::Always, true, half::conversions),
    section("Shuffles, votes and reductions", Declared::Always, true, warp::exchanges),
    section("Barriers and fences", Declared::Always, true, warp::synchronisation),
    section("Atomics", Declared::Always, true, memory::atomics),
    section("Loads and address spaces", Declared::Always, true, memory::accesses),
    section("OpenCL's work-item functions", Declared::Never, true, opencl::work_items),
    section("OpenCL's barriers", Declared::OnlyByOpenCl, true, opencl::barriers),
    section("OpenCL's atomics", Declared::OnlyByOpenCl, false, opencl::atomics),
];

pub struct Table {
    rows: Vec<Builtin>,
    section: &'static Section,
}

impl Table {
    /// Adds C declarations, separated by `; `, that share a lowering.
    fn add(&mut self, text: impl AsRef<str>, lower: impl for<'b> Fn(&Call<'b>) -> Expr<'b> + Send + Sync + 'static) {
        self.add_for(&[""], text, lower);
    }

    /// The same, once with each of `types` in place of `T`.
    fn add_for(
        &mut self,
        types: &[&str],
        text: impl AsRef<str>,
        lower: impl for<'b> Fn(&Call<'b>) -> Expr<'b> + Send + Sync + 'static,
    ) {
        let lower: Arc<Lowering> = Arc::new(lower);
        for ty in types {
            for declaration in text.as_ref().replace('T', ty).split("; ") {
                let (result, name, parameters) = split_declaration(declaration);
                debug_assert!(has_known_prefix(&name), "{name} needs an entry in PREFIXES");
                self.rows.push(Builtin { name, result, parameters, section: self.section, lower: lower.clone() });
            }
        }
    }
}

/// The result, the name and the parameters of a C declaration.
pub(super) fn split_declaration(text: &str) -> (String, String, Vec<String>) {
    let (head, parameters) = text.trim_end_matches(')').split_once('(').expect("it has parameters");
    let (result, name) = head.rsplit_once(' ').expect("it has a result");
    (result.to_owned(), name.to_owned(), parameters.split_terminator(", ").map(str::to_owned).collect())
}

pub static BUILTINS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let mut table = Table { rows: Vec::new(), section: &SECTIONS[0] };
    for section in SECTIONS {
        table.section = section;
        (section.rows)(&mut table);
    }
    table.rows
});

static BY_NAME: LazyLock<HashMap<&str, Vec<&Builtin>>> = LazyLock::new(|| {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    BUILTINS.iter().for_each(|builtin| by_name.entry(builtin.name.as_str()).or_default().push(builtin));
    by_name
});

/// The rows of one unmangled name.
pub fn overloads(name: &str) -> &'static [&'static Builtin] {
    has_known_prefix(name).then(|| BY_NAME.get(name)).flatten().map_or(&[], Vec::as_slice)
}

impl std::fmt::Display for Builtin {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}({})", self.result, self.name, self.parameters.join(", "))
    }
}
