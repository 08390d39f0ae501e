//! Writes docs/math-functions.md.

use super::Outcome;
use super::cases::FORMATS;
use super::table::{ALIASES, FUNCTIONS, MathFunction, Origin, Precision};

const INTRODUCTION: &str = "\
# Math functions

This page is generated on a GPU; the figures are from an H100 with libdevice 12.9:

```sh
ACCURACY_TABLE=$PWD/docs/math-functions.md cargo test -p accuracy rows_meet -- --ignored
```

Figures count units in the last place (ULPs) from the correctly rounded result; the bound is for float / double. For
half and bfloat it is 0 where float's is, and otherwise 1. A function of one float is compared with its double version
on every float (`*`), and MPFR then measures the worst places. Functions of one half or bfloat take every value. All
are also measured against MPFR or MPC on special values and 10,000 seeded draws.

The Bessel functions `j0` to `y1` have their bound below 8. Beyond it, and for `jn` and `yn` (orders up to 20, from 32
to 1,000), the test holds the absolute error to 2.2e-6 / 5e-12. `lgamma` has no bound between -10.25 (for double,
-23.25) and -2.25. A row with no bound is measured on mild arguments only.
[nvptx-remap-libm](passes/remap-libm.md) lists the spellings that all rows share.

| function | other names | from | bound | float | double | half | bfloat |
|---|---|---|---|---|---|---|---|
";

pub fn page(outcomes: &[Outcome]) -> String {
    FUNCTIONS.iter().fold(INTRODUCTION.to_owned(), |page, function| page + &line(function, outcomes))
}

fn line(function: &MathFunction, outcomes: &[Outcome]) -> String {
    let name = match function.origin {
        Origin::Support => format!("`__{}sc3`", function.name),
        Origin::OpenCl => format!("`{}` (OpenCL)", function.name),
        _ => format!("`{}`", function.name),
    };
    let aliases = ALIASES.iter().filter(|(_, row)| *row == function.id).map(|(alias, _)| alias.to_string());
    let names = function.intrinsic.map(str::to_owned).into_iter().chain(function.libdevice_name(Precision::Double));
    let names: Vec<_> = names.chain(aliases).map(|name| format!("`{name}`")).collect();
    let bound = function.bound.map_or("none".to_owned(), |[float, double]| format!("{float} / {double}"));
    let measured = FORMATS.map(|format| {
        let own = || outcomes.iter().filter(|it| it.function == function && it.format == format && !it.absolute);
        let mark = if own().any(|it| it.measured.count > 1 << 24) { "*" } else { "" };
        own().map(|it| it.measured.ulps).max().map_or(String::new(), |ulps| format!("{ulps}{mark}"))
    });
    let supplier = format!("{:?}", function.supplier).to_lowercase();
    format!("| {name} | {} | {supplier} | {bound} | {} |\n", names.join(", "), measured.join(" | "))
}
