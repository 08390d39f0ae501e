//! An expression and what it should give.

use crate::{Domain, Format, exact};
use fastrand::Rng;
use rug::Float;

/// The arguments `x`, `y`, `z` and `w`.
pub(crate) type Point = [f64; 4];

type Formula = Box<dyn Fn(&Point) -> Float + Sync>;

fn formula<const N: usize>(of: impl Fn([Float; N]) -> Float + Sync + 'static) -> Formula {
    Box::new(move |point| of(std::array::from_fn(|at| exact(point[at]))))
}

pub struct Case {
    pub format: Format,
    pub expression: String,
    pub(crate) reference: Formula,
    pub(crate) domains: Vec<Domain>,
    pub(crate) twin: Option<String>,
    pub(crate) absolute_unit: Option<f64>,
    pub(crate) magnitude: Option<Formula>,
    pub(crate) any_zero: bool,
    points: Vec<Point>,
}

impl Case {
    /// A C expression of `x`, `y`, `z` and `w`, as many as the reference takes. They have the format's type, which is
    /// named `T`.
    pub fn new<const N: usize>(
        format: Format,
        expression: impl Into<String>,
        reference: impl Fn([Float; N]) -> Float + Sync + 'static,
    ) -> Case {
        Case {
            format,
            expression: expression.into(),
            reference: formula(reference),
            domains: vec![Domain::ALL; N],
            twin: None,
            absolute_unit: None,
            magnitude: None,
            any_zero: false,
            points: Vec::new(),
        }
    }

    /// Limits an argument; `x` is 0.
    pub fn domain(mut self, argument: usize, domain: Domain) -> Case {
        self.domains[argument] = domain;
        self
    }

    /// For a float expression of `x` alone: the same in double precision, which a sweep compares it with.
    pub fn twin(self, expression: impl Into<String>) -> Case {
        assert!(self.format == Format::Float && self.domains.len() == 1, "only one float can be swept");
        Case { twin: Some(expression.into()), ..self }
    }

    /// Counts the error in this unit instead of the last place.
    pub fn absolute(self, unit: f64) -> Case {
        Case { absolute_unit: Some(unit), ..self }
    }

    /// Counts the error in the last place of another number, such as the modulus of a complex result.
    pub fn relative_to<const N: usize>(self, magnitude: impl Fn([Float; N]) -> Float + Sync + 'static) -> Case {
        Case { magnitude: Some(formula(magnitude)), ..self }
    }

    /// Leaves the sign of a zero result open.
    pub fn any_zero(self) -> Case {
        Case { any_zero: true, ..self }
    }

    /// Arguments that every sample includes.
    pub fn at(mut self, arguments: &[f64]) -> Case {
        let argument = |at: usize| self.format.round(&exact(arguments.get(at).copied().unwrap_or(0.0)));
        self.points.push(std::array::from_fn(argument));
        self
    }

    pub fn arity(&self) -> usize {
        self.domains.len()
    }

    /// The same expression on `count` sets of constants, among which `x` then chooses.
    pub fn on_constants(self, count: usize) -> Case {
        let (all, mut random) = (self.sample(400), Rng::with_seed(2));
        let points: Vec<_> = (0..count).map(|_| all[random.usize(..all.len())]).collect();
        let literal = |value: f64| format!("__builtin_bit_cast(double, {:#x}ul)", value.to_bits());
        let choice = |point: &Point| {
            let [x, y, z, w] = point.map(literal);
            format!("({{ const T x = {x}, y = {y}, z = {z}, w = {w}; {}; }}), ", self.expression)
        };
        let expression = format!("(double[]){{ {} }}[(int)x]", points.iter().map(choice).collect::<String>());
        let chosen = |formula: Formula| -> Formula {
            let points = points.clone();
            Box::new(move |index| formula(&points[index[0] as usize]))
        };
        Case {
            expression,
            reference: chosen(self.reference),
            magnitude: self.magnitude.map(chosen),
            domains: vec![Domain::integers(0.0, count as f64 - 1.0)],
            twin: None,
            points: Vec::new(),
            ..self
        }
    }

    /// Special values in every pairing, then `count` seeded draws. One 16-bit argument takes all its values instead,
    /// if `count` is enough for that.
    pub(crate) fn sample(&self, count: usize) -> Vec<Point> {
        let (format, mut random) = (self.format, Rng::with_seed(1));
        let specials = |domain: &Domain| -> Vec<f64> {
            let ends = [domain.low, domain.high].map(|end| format.round(&exact(end)));
            format.special_values().into_iter().chain(ends).filter(|&value| domain.contains(value)).collect()
        };
        let specials: Vec<_> = self.domains.iter().map(specials).collect();
        let mut points = self.points.clone();
        for &x in specials.first().unwrap_or(&vec![0.0]) {
            for &y in specials.get(1).unwrap_or(&vec![0.0]) {
                let mut any = |at: usize| specials.get(at).map_or(0.0, |values| values[random.usize(..values.len())]);
                points.push([x, y, any(2), any(3)]);
            }
        }
        let last = format.rank(f64::INFINITY);
        if self.domains.len() == 1 && 2 * last < count as i128 {
            let all = (-last..=last).map(|rank| format.unrank(rank)).filter(|&x| self.domains[0].contains(x));
            points.extend(all.map(|x| [x, 0.0, 0.0, 0.0]));
        } else {
            let mut draw = |at: usize| self.domains.get(at).map_or(0.0, |domain| domain.draw(format, &mut random));
            points.extend((0..count).map(|_| std::array::from_fn(&mut draw)));
        }
        points
    }
}
