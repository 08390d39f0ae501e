//! The harness sees the errors that are planted for it.

use accuracy::{Case, Domain, Format, Suite};
use testkit::value_test;

value_test! {
    fn finds_planted_errors(on) {
        let two_up = "__builtin_bit_cast(float, __builtin_bit_cast(int, x) + 2)";
        let cases = [
            Case::new(Format::Float, "x / 3", |[x]| x / 3).twin("x / 3"),
            Case::new(Format::Float, two_up, |[x]| x).domain(0, Domain::between(1.0, 100.0)).twin("x"),
            Case::new(Format::Float, "x + 0.0f", |[x]| x),
            Case::new(Format::Double, "x / y", |[x, y]| x / y),
            Case::new(Format::Half, "(T)(x * y)", |[x, y]| x * y),
        ];
        let suite = Suite::build(&cases, on);
        let (sampled, swept) = (suite.sample(500), suite.sweep());
        assert_eq!(sampled.iter().map(|each| each.ulps).collect::<Vec<_>>(), [0, 2, u64::MAX, 0, 0]);
        assert_eq!(swept.iter().map(|each| each.ulps).collect::<Vec<_>>(), [0, 2]);
        assert!((0.4..=0.5).contains(&sampled[3].error), "{}", sampled[3]);
    }
}
