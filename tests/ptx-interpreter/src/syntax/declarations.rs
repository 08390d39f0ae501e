//! Parses what stands outside function bodies, and variables wherever they stand.

use anyhow::{Context, Result, bail, ensure};

use super::tokens::Tokens;
use super::{Function, Initial, Linkage, Unit, Variable, body};
use crate::memory::Space;
use crate::types::Type;

pub fn parse(text: &str) -> Result<Unit<'_>> {
    let (mut tokens, mut unit) = (Tokens::new(text), Unit::default());
    while !tokens.peek().is_empty() {
        declaration(&mut tokens, &mut unit).with_context(|| format!("line {}", tokens.line))?;
    }
    Ok(unit)
}

fn declaration<'a>(tokens: &mut Tokens<'a>, unit: &mut Unit<'a>) -> Result<()> {
    let linkage = match tokens.peek() {
        ".visible" => Linkage::Visible,
        ".weak" | ".common" => Linkage::Weak,
        _ => Linkage::Private,
    };
    let is_extern = tokens.peek() == ".extern";
    if is_extern || linkage != Linkage::Private {
        tokens.next();
    }
    match tokens.peek() {
        ".version" | ".target" | ".file" => tokens.skip_line(),
        ".address_size" => {
            tokens.next();
            ensure!(tokens.integer()? == 64, "only 64-bit addresses are modelled");
        }
        ".section" => tokens.skip_past("}")?,
        ".pragma" => tokens.skip_past(";")?,
        ".alias" => {
            tokens.next();
            let [alias, target] = tokens.list(";", |tokens| Ok(tokens.next()))?[..] else {
                bail!("expected two names")
            };
            unit.aliases.push((alias, target));
        }
        ".entry" | ".func" => unit.functions.extend(function(tokens, linkage)?),
        _ => {
            let variable = Variable { linkage, ..variable(tokens)? };
            tokens.expect(";")?;
            // An array of no length stands for dynamic shared memory.
            if !is_extern || (variable.space == Space::Shared && variable.bytes == 0) {
                unit.variables.push(variable);
            }
        }
    }
    Ok(())
}

/// Gives nothing for a prototype.
fn function<'a>(tokens: &mut Tokens<'a>, linkage: Linkage) -> Result<Option<Function<'a>>> {
    let parameters = |tokens: &mut Tokens<'a>| if tokens.take("(") { tokens.list(")", variable) } else { Ok(vec![]) };
    let is_kernel = tokens.next() == ".entry";
    let (mut variables, name, parameters) = (parameters(tokens)?, tokens.next(), parameters(tokens)?);
    let (result_count, parameter_count) = (variables.len(), parameters.len());
    variables.extend(parameters);
    loop {
        match tokens.next() {
            ";" | "" => return Ok(None),
            ".pragma" => tokens.skip_past(";")?,
            "{" => break,
            // Such as `.maxntid 32` and `.noreturn`.
            _ => {}
        }
    }
    let head = Function { name, linkage, is_kernel, variables, result_count, parameter_count, ..Function::default() };
    body::parse(tokens, head).map(Some)
}

pub fn variable<'a>(tokens: &mut Tokens<'a>) -> Result<Variable<'a>> {
    let word = tokens.next();
    let space = word.strip_prefix('.').and_then(Space::named).with_context(|| format!("'{word}' is not modelled"))?;
    let (mut element, mut alignment, mut is_pointer) = (None, None, false);
    while let Some(word) = tokens.peek().strip_prefix('.') {
        tokens.next();
        match word {
            // What follows `.ptr` describes the memory that a parameter points to.
            "ptr" => is_pointer = true,
            "align" => alignment = Some(tokens.integer()?).filter(|_| !is_pointer).or(alignment),
            "attribute" => tokens.skip_past(")")?,
            _ if is_pointer => {}
            _ => element = Some(Type::named(word).with_context(|| format!("'.{word}' is not modelled"))?),
        }
    }
    let (element, name) = (element.context("a variable has no type")?, tokens.next());
    let mut count = 1;
    while tokens.take("[") {
        count *= if tokens.peek() == "]" { 0 } else { tokens.integer()? as usize };
        tokens.expect("]")?;
    }
    let elements = match tokens.take("=") {
        true if tokens.take("{") => tokens.list("}", initial)?,
        true => vec![initial(tokens)?],
        false => Vec::new(),
    };
    let (bytes, alignment) = (count.max(elements.len()) * element.bytes(), alignment.unwrap_or(element.bytes() as u64));
    Ok(Variable { name, linkage: Linkage::Private, space, element, bytes, alignment, elements })
}

fn initial<'a>(tokens: &mut Tokens<'a>) -> Result<Initial<'a>> {
    if !tokens.is_at_literal() {
        return address(tokens, u64::MAX);
    }
    let literal = tokens.literal()?;
    if !tokens.take("(") {
        return Ok(Initial::Literal(literal));
    }
    let byte = address(tokens, literal.bits(Type::U64))?;
    tokens.expect(")")?;
    Ok(byte)
}

fn address<'a>(tokens: &mut Tokens<'a>, mask: u64) -> Result<Initial<'a>> {
    let mut symbol = tokens.next();
    let is_generic = symbol == "generic" && tokens.take("(");
    if is_generic {
        symbol = tokens.next();
        tokens.expect(")")?;
    }
    Ok(Initial::Address { symbol, is_generic, offset: tokens.offset()?, mask })
}
