//! Splits PTX into words, strings and single marks.

use anyhow::{Context, Result, bail, ensure};

use super::Literal;
use crate::real::Format;

pub struct Tokens<'a> {
    /// It starts with the next token.
    rest: &'a str,
    length: usize,
    pub line: u32,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { rest: text, length: 0, line: 1 };
        tokens.next();
        tokens
    }

    /// The next token, which is empty at the end.
    pub fn peek(&self) -> &'a str {
        &self.rest[..self.length]
    }

    pub fn next(&mut self) -> &'a str {
        let token = self.peek();
        let after = &self.rest[self.length..];
        self.rest = without_blanks(after);
        self.line += after[..after.len() - self.rest.len()].bytes().filter(|&byte| byte == b'\n').count() as u32;
        self.length = token_length(self.rest);
        token
    }

    pub fn take(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.next();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        ensure!(self.take(token), "expected '{token}', not '{}'", self.peek());
        Ok(())
    }

    pub fn skip_past(&mut self, token: &str) -> Result<()> {
        while !self.take(token) {
            ensure!(!self.next().is_empty(), "expected '{token}' before the end");
        }
        Ok(())
    }

    /// For directives that end with no semicolon.
    pub fn skip_line(&mut self) {
        let line = self.line;
        while self.line == line && !self.next().is_empty() {}
    }

    /// Items with commas between them, up to and including `end`.
    pub fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn is_at_literal(&self) -> bool {
        self.peek().starts_with(|first: char| first.is_ascii_digit() || first == '-')
    }

    pub fn literal(&mut self) -> Result<Literal> {
        let (is_negative, word) = (self.take("-"), self.next());
        Ok(match unsigned_literal(word).with_context(|| format!("expected a number, not '{word}'"))? {
            Literal::Integer(value) if is_negative => Literal::Integer(value.wrapping_neg()),
            Literal::Real(format, bits) if is_negative => Literal::Real(format, bits ^ format.sign()),
            literal => literal,
        })
    }

    pub fn integer(&mut self) -> Result<u64> {
        let Literal::Integer(value) = self.literal()? else { bail!("expected an integer") };
        Ok(value)
    }

    /// The `+4` or `-4` after a name, or else 0.
    pub fn offset(&mut self) -> Result<u64> {
        if self.take("+") || self.peek() == "-" { self.integer() } else { Ok(0) }
    }
}

fn without_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        let end = match text.as_bytes() {
            [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

fn token_length(text: &str) -> usize {
    if let Some(string) = text.strip_prefix('"') {
        return string.find('"').map_or(text.len(), |end| end + 2);
    }
    let mut length = 0;
    loop {
        length += match text.as_bytes()[length..] {
            [b':', b':', ..] => 2,
            [b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'%' | b'.', ..] => 1,
            _ if length == 0 => return text.chars().next().map_or(0, char::len_utf8),
            _ => return length,
        };
    }
}

fn unsigned_literal(word: &str) -> Option<Literal> {
    let digits = |from: usize, radix| u64::from_str_radix(word[from..].trim_end_matches('U'), radix).ok();
    Some(match word.as_bytes() {
        [b'0', b'f' | b'F', ..] => Literal::Real(Format::Single, digits(2, 16)?),
        [b'0', b'd' | b'D', ..] => Literal::Real(Format::Double, digits(2, 16)?),
        [b'0', b'x' | b'X', ..] => Literal::Integer(digits(2, 16)?),
        [b'0', b'b' | b'B', ..] => Literal::Integer(digits(2, 2)?),
        _ if word.contains(['.', 'e', 'E']) => Literal::Real(Format::Double, word.parse::<f64>().ok()?.to_bits()),
        [b'0', ..] => Literal::Integer(digits(0, 8)?),
        _ => Literal::Integer(digits(0, 10)?),
    })
}
