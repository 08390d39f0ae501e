//! Judges whether two runs ended alike and printed the same.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Serialize;

use crate::run::End;

const RELATIVE_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Agreement {
    Same,
    Close,
    SameSoFar,
    NotKnown,
    Different,
    DifferentEnd,
    DifferentVerdict,
}

impl Agreement {
    pub fn text(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Close => "close",
            Self::SameSoFar => "same so far",
            Self::NotKnown => "not known",
            Self::Different => "different",
            Self::DifferentEnd => "DIFFERENT END",
            Self::DifferentVerdict => "DIFFERENT VERDICT",
        }
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Comparison {
    pub agreement: Agreement,
    /// The reference's side, then this build's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<[String; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
}

#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub end: End,
    pub lines: &'a [String],
}

impl<'a> Output<'a> {
    /// The worst that the program says of its own result, with the line.
    pub fn verdict(self) -> Option<(Verdict, &'a str)> {
        self.lines.iter().rev().filter_map(|line| Some((verdict(line)?, &**line))).max_by_key(|&(verdict, _)| verdict)
    }
}

pub fn compare(reference: Output, other: Output) -> Comparison {
    let differ = |agreement, sides: [&str; 2]| Comparison {
        agreement,
        difference: Some(sides.map(|side| format!("{side:.200}"))),
    };
    let both = [reference, other];
    let is_partial = both.iter().any(|output| output.end.is_stop());
    let common = reference.lines.len().min(other.lines.len());

    // A run that was stopped might have failed later, where the other did.
    let has_passed_all_of = |passed: Output, failed: Output| {
        let failure = failed.lines.iter().position(|line| verdict(line) == Some(Verdict::Fail));
        let passes = |lines: &[String]| lines.iter().filter(|line| verdict(line) == Some(Verdict::Pass)).count();
        failure.is_some_and(|at| {
            let got_as_far = matches!(passed.end, End::Exit(_)) || passes(passed.lines) > passes(&failed.lines[..at]);
            got_as_far && passed.verdict().is_none_or(|(verdict, _)| verdict == Verdict::Pass)
        })
    };
    if has_passed_all_of(reference, other) || has_passed_all_of(other, reference) {
        return differ(Agreement::DifferentVerdict, both.map(|output| output.verdict().map_or("", |(_, line)| line)));
    }
    let has_fault = both.iter().any(|output| output.end.is_fault());
    if reference.end != other.end && (has_fault || !is_partial) {
        return differ(Agreement::DifferentEnd, [&reference.end.to_string(), &other.end.to_string()]);
    }

    let mut agreement = Agreement::Same;
    for (expected, line) in reference.lines.iter().zip(other.lines) {
        match compare_lines(expected, line) {
            Agreement::Different => return differ(Agreement::Different, [expected, line]),
            nearness => agreement = agreement.max(nearness),
        }
    }
    if !is_partial && reference.lines.len() != other.lines.len() {
        return differ(Agreement::Different, both.map(|output| output.lines.get(common).map_or("", |line| line)));
    }
    if is_partial || has_fault {
        let has_evidence =
            !has_fault && other.lines[..common].iter().any(|line| !is_timing(line) || verdict(line).is_some());
        agreement = if has_evidence { Agreement::SameSoFar } else { Agreement::NotKnown };
    }
    Comparison { agreement, difference: None }
}

fn words(line: &str) -> impl Iterator<Item = String> {
    line.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn verdict(line: &str) -> Option<Verdict> {
    const FAIL: [&str; 6] = ["fail", "failed", "fails", "failure", "mismatch", "incorrect"];
    const PASS: [&str; 5] = ["pass", "passed", "success", "correct", "ok"];
    static NONE_FAILED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\b(0|no) (\w+ )?(fail|mismatch|incorrect)|(fail|mismatch|incorrect)\w* ?[:=] ?0($|[,; ])")
            .expect("it is valid")
    });
    let has_any = |list: &[&str]| words(line).any(|word| list.contains(&&*word));
    match (has_any(&FAIL) && !NONE_FAILED.is_match(line), has_any(&PASS)) {
        (true, _) => Some(Verdict::Fail),
        (false, true) if has_any(&["not"]) => Some(Verdict::Fail),
        (false, passed) => passed.then_some(Verdict::Pass),
    }
}

fn is_timing(line: &str) -> bool {
    const WORDS: [&str; 19] = [
        "s",
        "ms",
        "us",
        "µs",
        "ns",
        "sec",
        "secs",
        "msec",
        "usec",
        "took",
        "elapsed",
        "duration",
        "latency",
        "rate",
        "fps",
        "gbps",
        "cycles",
        "perf",
        "performance",
    ];
    const STEMS: [&str; 7] = ["time", "timing", "second", "flop", "bandwidth", "throughput", "speed"];
    words(&line.replace("'s", "")).any(|word| WORDS.contains(&&*word) || STEMS.iter().any(|stem| word.contains(stem)))
}

fn compare_lines(expected: &str, line: &str) -> Agreement {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?").expect("it is valid"));
    if expected == line {
        return Agreement::Same;
    }
    let text = |line| NUMBER.replace_all(line, "#").split_whitespace().collect::<String>();
    if text(expected) != text(line) {
        return Agreement::Different;
    }
    if is_timing(line) {
        return Agreement::Same;
    }
    let mut numbers = NUMBER.find_iter(expected).zip(NUMBER.find_iter(line));
    if numbers.all(|(a, b)| are_close(a.as_str(), b.as_str())) { Agreement::Close } else { Agreement::Different }
}

/// Compilers contract and round differently, which excuses fractions but not integers.
fn are_close(a: &str, b: &str) -> bool {
    let is_fraction = [a, b].iter().any(|number| number.contains(['.', 'e', 'E']));
    let (Ok(x), Ok(y)) = (a.parse::<f64>(), b.parse::<f64>()) else { return false };
    a == b || (is_fraction && (x - y).abs() <= RELATIVE_TOLERANCE * x.abs().max(y.abs()))
}

#[test]
fn each_kind_of_agreement() {
    use Agreement::*;
    const DONE: End = End::Exit(0);
    for (reference, other, expected) in [
        ((DONE, "Average time: 1.5 (us)\nPASS"), (DONE, "Average time:  12.25 (us)\nPASS"), Same),
        ((DONE, "312.5 GB/s"), (DONE, "99 GB/s"), Same),
        ((DONE, "sum 1.00001"), (DONE, "sum 1.00002"), Close),
        ((DONE, "sum 1.1"), (DONE, "sum 1.2"), Different),
        ((DONE, "sum 1.1"), (DONE, "sum nan"), Different),
        ((DONE, "checksum 100000"), (DONE, "checksum 100001"), Different),
        ((DONE, "a"), (DONE, "a\nb"), Different),
        ((DONE, "FAIL"), (DONE, "FAIL"), Same),
        ((DONE, "PASS"), (End::Exit(1), "Test FAILED"), DifferentVerdict),
        ((DONE, "0 mismatch found"), (DONE, "3 mismatch found"), DifferentVerdict),
        ((DONE, "results correct"), (DONE, "results not correct"), DifferentVerdict),
        ((DONE, ""), (End::Exit(1), ""), DifferentEnd),
        ((End::Budget, ""), (End::Signal(11), ""), DifferentEnd),
        ((End::Budget, ""), (DONE, "PASS"), NotKnown),
        ((End::Budget, "took 3 ms"), (End::Budget, "took 4 ms"), NotKnown),
        ((End::Budget, "PASS"), (End::Budget, "PASS\nFAIL"), SameSoFar),
        ((End::Budget, "PASS"), (End::Budget, "FAIL"), DifferentVerdict),
    ] {
        let [a, b] = [reference.1, other.1].map(|text| text.lines().map(String::from).collect::<Vec<_>>());
        let found = compare(Output { end: reference.0, lines: &a }, Output { end: other.0, lines: &b });
        assert_eq!(found.agreement, expected, "{reference:?} and {other:?}");
    }
}
