//! Picks the instructions out of inline assembly.

use std::collections::HashSet;

/// A statement's name, such as `ld.global.u32` or `.reg.b128`, and the text of its operands.
#[derive(Debug, PartialEq)]
pub struct Statement {
    pub mnemonic: String,
    pub operands: String,
}

/// Directives that end with their line.
const LINE_DIRECTIVES: [&str; 6] = [".loc", ".file", ".version", ".target", ".address_size", "#"];

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Drops comments, strings and one-line directives, and writes each of LLVM's `${...}` operands as `$`.
fn plain(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    let skipped = [("//", "\n", "\n"), ("/*", "*/", " "), ("\"", "\"", " "), ("${", "}", "$")];
    while let Some(next) = rest.chars().next() {
        let is_line_directive =
            |name: &&str| rest.strip_prefix(name).is_some_and(|after| *name == "#" || after.starts_with([' ', '\t']));
        let line = LINE_DIRECTIVES.into_iter().find(is_line_directive).map(|name| (name, "\n", "\n"));
        if let Some((open, close, stand_in)) = skipped.into_iter().find(|(open, ..)| rest.starts_with(open)).or(line) {
            rest = rest[open.len()..].split_once(close).map_or("", |(_, after)| after);
            kept += stand_in;
        } else {
            kept.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    kept
}

/// Skips braces, labels and a predicate.
fn start_of_statement(mut text: &str) -> &str {
    let is_name = |c: char| is_word(c) || c == '$' || c == '%';
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '{' || c == '}');
        if let Some(predicate) = text.strip_prefix('@') {
            text = predicate.trim_start_matches([' ', '!']).trim_start_matches(is_name);
        } else if let Some(after) = text.trim_start_matches(is_name).trim_start().strip_prefix(':') {
            text = after;
        } else if let Some((_, body)) =
            text.split_once('{').filter(|(head, _)| head.contains(".func") || head.contains(".entry"))
        {
            text = body;
        } else {
            return text;
        }
    }
}

fn statement(text: &str) -> Option<Statement> {
    let (mut mnemonic, mut rest) = (String::new(), start_of_statement(text));
    // PTX allows space before each modifier.
    while mnemonic.is_empty() || rest.starts_with('.') {
        let end = rest.find(|c: char| !is_word(c) && !".:$".contains(c)).unwrap_or(rest.len());
        if end == 0 {
            return None;
        }
        mnemonic += &rest[..end];
        rest = rest[end..].trim_start();
    }
    Some(Statement { mnemonic, operands: rest.to_owned() })
}

pub fn statements(text: &str) -> Vec<Statement> {
    plain(text).split(';').filter_map(statement).collect()
}

/// Whether it declares a label or a variable outside all braces, so that a second copy in one function is an error.
pub fn declares_unscoped_name(text: &str) -> bool {
    let (mut unscoped, mut depth) = (plain(text), 0);
    unscoped.retain(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth <= 0 && c != '}'
    });
    // `${:uid}` gives each copy names of its own.
    unscoped.split(';').map(str::trim).any(|it| match it.split_once(':') {
        _ if it.starts_with('.') => !it.starts_with(".pragma") && !it.contains('$'),
        label => label.is_some_and(|(name, _)| name.trim_end().chars().all(is_word)),
    })
}

/// The registers and variables that it names and does not declare, without the numbers that they end in.
pub fn outside_names(text: &str) -> Vec<String> {
    fn names(text: &str) -> impl Iterator<Item = &str> {
        let words = text.split(|c| !is_word(c) && !"%$.".contains(c)).filter_map(|word| word.split('.').next());
        let names = words.filter(|word| word.starts_with(|c: char| c != '$' && !c.is_ascii_digit()));
        names.map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()))
    }
    let all = statements(text);
    let introduced = all.iter().map(|it| if it.mnemonic.starts_with('.') { &it.operands } else { &it.mnemonic });
    let own: HashSet<_> = introduced.flat_map(|text| names(text)).collect();
    names(&plain(text)).filter(|name| !own.contains(name)).map(str::to_owned).collect()
}

/// Splits at the commas that are outside all brackets.
fn list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let items = text.split(|c| {
        depth += i32::from("{[(".contains(c)) - i32::from("}])".contains(c));
        c == ',' && depth == 0
    });
    items.map(str::trim).filter(|item| !item.is_empty()).collect()
}

fn integer(text: &str) -> Option<u64> {
    let text = text.trim_end_matches('U').to_ascii_lowercase();
    let prefixed = [("0x", 16), ("0b", 2), ("0", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((text.strip_prefix(prefix).filter(|digits| !digits.is_empty())?, radix)));
    let (digits, radix) = prefixed.unwrap_or((&text, 10));
    u64::from_str_radix(digits, radix).ok()
}

/// Writes the values of LLVM's operands, `$1` or `${1}`, in their places where `value_of` knows them.
pub fn with_constants(text: &str, value_of: impl Fn(usize) -> Option<i64>) -> String {
    let substitute = |piece: &str| {
        let end = piece.find(|c: char| !c.is_ascii_digit()).unwrap_or(piece.len());
        let (number, rest) = piece.strip_prefix('{').and_then(|it| it.split_once('}')).unwrap_or(piece.split_at(end));
        Some(format!("{}{rest}", value_of(number.parse().ok()?)?))
    };
    let mut pieces = text.split('$');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| done + &substitute(piece).unwrap_or_else(|| format!("${piece}")))
}

/// A fact about a statement's operands that can change which targets have it.
pub struct Shape {
    /// Its word in the instruction table's keys.
    pub key: String,
    pub title: String,
}

impl Statement {
    pub fn operand_count(&self) -> usize {
        list(&self.operands).len()
    }

    pub fn shape(&self) -> Option<Shape> {
        let operands = list(&self.operands);
        let has = |modifier| self.mnemonic.split('.').any(|word| word == modifier);
        let (key, title) = match self.mnemonic.split('.').next()? {
            // A texture and a sampler that are both named, as in OpenCL, need nothing.
            "tex" | "tld4" => match list(operands.get(1)?.strip_prefix('[')?.strip_suffix(']')?)[..] {
                [texture, sampler, _] if [texture, sampler].iter().any(|it| it.starts_with(['$', '%'])) => {
                    ("/sampler".into(), "a separate sampler".into())
                }
                _ => return None,
            },
            "tensormap" => {
                let value = integer(operands.last()?)?;
                (format!("/last={value}"), format!("the value {value}"))
            }
            // The scale follows the result, the two matrices, a sparse one's metadata, a descriptor and a predicate.
            "tcgen05" if has("mma") && !has("ws") && !has("block_scale") => {
                let scalars = operands.iter().filter(|operand| !operand.starts_with('{')).count();
                (scalars > 5 + usize::from(has("sp"))).then(|| ("/scaled".into(), "a scale".into()))?
            }
            _ => return None,
        };
        Some(Shape { key, title })
    }

    /// The operands that start with `%`, among them the special registers.
    pub fn registers(&self) -> impl Iterator<Item = &str> {
        self.operands.split(|c: char| !is_word(c) && c != '%').filter(|word| word.starts_with('%'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mnemonics(text: &str) -> Vec<String> {
        statements(text).into_iter().map(|statement| statement.mnemonic).collect()
    }

    #[test]
    fn sees_through_braces_labels_and_predicates() {
        let text = "{\n.reg .pred p;\nAGAIN_${:uid}: @!p ld.shared::cta .u32 $0, [$1];\n{ @$2 bra AGAIN; } exit; }";
        assert_eq!(mnemonics(text), [".reg.pred", "ld.shared::cta.u32", "bra", "exit"]);
    }

    #[test]
    fn ignores_comments_and_strings() {
        let text = "// redux; é\n/* match; */ .pragma \"a;wgmma\";\n.loc 1 2 3\nadd.s32 $0, $0, 1; /* open";
        assert_eq!(mnemonics(text), [".pragma", "add.s32"]);
    }

    #[test]
    fn writes_constant_operands_in() {
        let value_of = |number| (number == 1).then_some(13);
        assert_eq!(with_constants("a $0, $1, ${1}, $10, ${:uid};", value_of), "a $0, 13, 13, $10, ${:uid};");
    }

    #[test]
    fn reads_integers_as_ptx_does() {
        assert_eq!(["13", "0xD", "015", "0b1101U"].map(integer), [Some(13); 4]);
        assert_eq!(["0", "%r1"].map(integer), [Some(0), None]);
    }

    #[test]
    fn counts_operands_and_finds_registers() {
        let found = statements("tex {a, b}, [t, {x, y}], %clusterid.x");
        assert_eq!(found[0].operand_count(), 3);
        assert_eq!(found[0].registers().collect::<Vec<_>>(), ["%clusterid"]);
    }
}
