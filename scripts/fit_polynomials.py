#!/usr/bin/env python3
"""Writes passes/src/tables/polynomials.rs, the coefficients that nvptx-simplify-math uses. Needs mpmath."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mpmath import mp  # type: ignore[import-untyped,import-not-found,unused-ignore]

Real = Any
NODES = 120
REWEIGHTINGS = 8
BITS = {"float": 24, "double": 53}

mp.prec = 300


@dataclass
class Polynomial:
    name: str
    meaning: str
    low: Real
    high: Real
    target: Callable[[Real], Real]
    weight: Callable[[Real], Real]
    terms: dict[str, int]


def fit(polynomial: Polynomial, terms: int, bits: int) -> list[float]:
    """Near-minimax by Lawson's method. Each coefficient is rounded in turn, and the rest absorb its error."""
    middle, radius = (polynomial.high + polynomial.low) / 2, (polynomial.high - polynomial.low) / 2
    nodes = [middle + radius * mp.cospi((index + mp.mpf(0.5)) / NODES) for index in range(NODES)]
    rows = [[polynomial.weight(x) * x**power for power in range(terms)] for x in nodes]
    remaining = [polynomial.weight(x) * polynomial.target(x) for x in nodes]
    coefficients = []
    for first in range(terms):
        columns = [[row[power] for row in rows] for power in range(first, terms)]
        emphasis = [mp.one] * NODES
        for _ in range(REWEIGHTINGS):
            scaled = [[a * b for a, b in zip(column, emphasis, strict=True)] for column in columns]
            normal = [[mp.fdot(left, right) for right in columns] for left in scaled]
            solution = list(mp.lu_solve(normal, [mp.fdot(left, remaining) for left in scaled]))
            errors = [abs(mp.fdot(row[first:], solution) - goal) for row, goal in zip(rows, remaining, strict=True)]
            worst = max(errors)
            emphasis = [old * (error / worst + 0.01) for old, error in zip(emphasis, errors, strict=True)]
        with mp.workprec(bits):
            rounded = +solution[0]
        coefficients.append(float(rounded))
        remaining = [goal - rounded * row[first] for row, goal in zip(rows, remaining, strict=True)]
    print(f"{polynomial.name}, {bits} bits: error {mp.nstr(max(map(abs, remaining)) * 2**bits, 3)} * 2^-{bits}")
    return coefficients


def of_square(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda z: function(mp.sqrt(z))


def atanh_tail(s: Real) -> Real:
    return 2 * (mp.atanh(s) - s) / s**3


QUOTIENT = (1.0001 * (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)) ** 2
OCTANT = (1.01 * mp.pi / 4) ** 2
POLYNOMIALS = [
    Polynomial(
        "EXP",
        "`exp(r) = 1 + r + r² P(r)` for `|r| ≤ ln(2) / 2`",
        -0.3466,
        0.3466,
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.exp(r),
        {"double": 10},
    ),
    Polynomial(
        "EXP2",
        "`2^f = 1 + f ln(2) + f² P(f)` for `|f| ≤ 0.52`",
        -0.52,
        0.52,
        lambda f: (2**f - 1 - f * mp.ln2) / f**2,
        lambda f: f**2 / 2**f,
        {"float": 5, "double": 10},
    ),
    Polynomial(
        "LOG_DIRECT",
        "`ln(1 + f) = f + f² P(f)` for `|f| ≤ 1/3`",
        -0.33334,
        0.33334,
        lambda f: (mp.log1p(f) - f) / f**2,
        lambda f: abs(f**2 / mp.log1p(f)),
        {"float": 9},
    ),
    Polynomial(
        "LOG",
        "`ln(m) = 2s + s³ P(s²)` for `s = (m - 1) / (m + 1)` and `√½ ≤ m ≤ √2`",
        0,
        QUOTIENT,
        of_square(atanh_tail),
        lambda z: z / 2,
        {"double": 7},
    ),
    Polynomial(
        "LOG2",
        "`log2(m) = 2s / ln(2) + s³ P(s²)` likewise, with an error in proportion to the second term",
        0,
        QUOTIENT,
        of_square(lambda s: atanh_tail(s) / mp.ln2),
        lambda _: 1,
        {"float": 3, "double": 8},
    ),
    Polynomial(
        "SIN",
        "`sin(r) = r + r³ P(r²)` for `|r| ≤ π/4`",
        0,
        OCTANT,
        of_square(lambda r: (mp.sin(r) - r) / r**3),
        of_square(lambda r: r**3 / mp.sin(r)),
        {"float": 3, "double": 6},
    ),
    Polynomial(
        "COS",
        "`cos(r) = 1 - r² / 2 + r⁴ P(r²)` for `|r| ≤ π/4`",
        0,
        OCTANT,
        of_square(lambda r: (mp.cos(r) - 1 + r**2 / 2) / r**4),
        of_square(lambda r: r**4 / mp.cos(r)),
        {"float": 3, "double": 6},
    ),
]

# Name, meaning, value, pieces, and mpmath's rounding mode.
SUMS = [
    ("LN_2", "`ln(2)`", mp.ln2, 2, "n"),
    ("TWO_OVER_LN_2", "`2 / ln(2)`", 2 / mp.ln2, 2, "n"),
    ("HALF_PI", "`π/2` in positive pieces, which keep the sign of a zero", mp.pi / 2, 3, "d"),
]


def pieces(value: Real, count: int, bits: int, rounding: str) -> list[float]:
    found: list[float] = []
    for _ in range(count):
        found.append(float(mp.fadd(value - mp.fsum(found), 0, prec=bits, rounding=rounding)))
    return found


def row(name: str, meaning: str, values: dict[str, list[float]]) -> str:
    fields = "".join(f"    {kind}: &{values.get(kind, [])},\n" for kind in BITS)
    return f"\n/// {meaning}.\n#[rustfmt::skip]\npub const {name}: Constants = Constants {{\n{fields}}};\n"


def main() -> None:
    text = (
        "//! Written by scripts/fit_polynomials.py. A polynomial starts with its constant term, a sum with its largest.\n"
        "#![allow(clippy::approx_constant)]\n\n"
        "pub struct Constants {\n    pub float: &'static [f64],\n    pub double: &'static [f64],\n}\n"
    )
    for each in POLYNOMIALS:
        text += row(each.name, each.meaning, {kind: fit(each, terms, BITS[kind]) for kind, terms in each.terms.items()})
    for name, meaning, value, count, rounding in SUMS:
        text += row(name, meaning, {kind: pieces(value, count, bits, rounding) for kind, bits in BITS.items()})
    (Path(__file__).parent.parent / "passes/src/tables/polynomials.rs").write_text(text)


if __name__ == "__main__":
    main()
