//! Parses a function's body, and resolves the names that its nested scopes declare.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, bail};

use super::declarations::variable;
use super::tokens::Tokens;
use super::{Function, Instruction, Literal, Operand, Statement};
use crate::types::Type;

#[derive(Default)]
struct Scope<'a> {
    names: HashMap<&'a str, Operand<'a>>,
    /// `%r<5>` declares `%r0` to `%r4`.
    families: HashMap<&'a str, Range<usize>>,
    labels: HashMap<&'a str, usize>,
    first_statement: usize,
}

struct Parser<'a> {
    function: Function<'a>,
    scopes: Vec<Scope<'a>>,
}

/// Parses from after the opening brace.
pub fn parse<'a>(tokens: &mut Tokens<'a>, function: Function<'a>) -> Result<Function<'a>> {
    let parameters = function.variables.iter().enumerate().map(|(at, it)| (it.name, Operand::Variable(at)));
    let mut parser = Parser { scopes: vec![Scope { names: parameters.collect(), ..Scope::default() }], function };
    while !parser.scopes.is_empty() {
        parser.statement(tokens)?;
    }
    Ok(parser.function)
}

impl<'a> Parser<'a> {
    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("parsing ends with the outermost scope")
    }

    fn statement(&mut self, tokens: &mut Tokens<'a>) -> Result<()> {
        match tokens.peek() {
            "" => bail!("{} has no end", self.function.name),
            ".loc" => tokens.skip_line(),
            ".pragma" => tokens.skip_past(";")?,
            ".local" | ".param" | ".shared" => {
                let (variable, index) = (variable(tokens)?, self.function.variables.len());
                self.scope().names.insert(variable.name, Operand::Variable(index));
                self.function.variables.push(variable);
            }
            _ => match (tokens.line, tokens.next()) {
                (_, ";") => {}
                (_, "{") => {
                    self.scopes.push(Scope { first_statement: self.function.statements.len(), ..Scope::default() })
                }
                (_, "}") => self.close_scope(),
                (_, ".reg") => self.registers(tokens.next(), tokens)?,
                // Inline assembly often has no space in `.reg.b32`.
                (_, word) if word.starts_with(".reg.") => self.registers(&word[".reg".len()..], tokens)?,
                (_, name) if tokens.take(":") => self.label(name, tokens)?,
                (line, first) => self.instruction(first, line, tokens)?,
            },
        }
        Ok(())
    }

    /// A branch may come before its label, so labels are resolved last.
    fn close_scope(&mut self) {
        let Some(scope) = self.scopes.pop() else { return };
        let resolve = |operand: &mut Operand| {
            if let Operand::Symbol(name) = operand
                && let Some(&label) = scope.labels.get(name)
            {
                *operand = Operand::Label(label);
            }
        };
        for statement in &mut self.function.statements[scope.first_statement..] {
            let Statement::Instruction(Instruction { opcode: "bra" | "brx", operands, .. }) = statement else {
                continue;
            };
            match operands.last_mut() {
                Some(Operand::List(table)) => table.iter_mut().for_each(resolve),
                target => target.into_iter().for_each(resolve),
            }
        }
    }

    fn registers(&mut self, word: &str, tokens: &mut Tokens<'a>) -> Result<()> {
        let ty = word.strip_prefix('.').and_then(Type::named).with_context(|| format!("'{word}' is not modelled"))?;
        let width = if ty.bits == 128 { 2 } else { 1 };
        tokens.list(";", |tokens| {
            let (name, first) = (tokens.next(), self.function.registers.len());
            let mut count = 1;
            if tokens.take("<") {
                count = tokens.integer()? as usize;
                tokens.expect(">")?;
                self.scope().families.insert(name, first..first + count * width);
            } else {
                self.scope().names.insert(name, register(first, ty));
            }
            self.function.registers.resize(first + count * width, ty);
            Ok(())
        })?;
        Ok(())
    }

    fn label(&mut self, name: &'a str, tokens: &mut Tokens<'a>) -> Result<()> {
        if tokens.take(".branchtargets") {
            let table = tokens.list(";", |tokens| Ok(Operand::Symbol(tokens.next())))?;
            self.scope().names.insert(name, Operand::List(table));
        } else if tokens.take(".callprototype") || tokens.take(".calltargets") {
            tokens.skip_past(";")?;
        } else {
            let label = self.function.label_count;
            self.function.label_count += 1;
            self.scope().labels.insert(name, label);
            self.function.statements.push(Statement::Label(label));
        }
        Ok(())
    }

    fn instruction(&mut self, first: &'a str, line: u32, tokens: &mut Tokens<'a>) -> Result<()> {
        let (guard, mnemonic) = if first == "@" { (Some(self.operand(tokens)?), tokens.next()) } else { (None, first) };
        let mut modifiers: Vec<_> = mnemonic.split('.').collect();
        let opcode = modifiers.remove(0);
        while let Some(more) = tokens.peek().strip_prefix('.') {
            modifiers.extend(more.split('.'));
            tokens.next();
        }
        let operands = tokens.list(";", |tokens| self.operand(tokens)).with_context(|| format!("in {mnemonic}"))?;
        self.function.statements.push(Statement::Instruction(Instruction { guard, opcode, modifiers, operands, line }));
        Ok(())
    }

    fn operand(&self, tokens: &mut Tokens<'a>) -> Result<Operand<'a>> {
        let mut operand = match if tokens.is_at_literal() { None } else { Some(tokens.next()) } {
            None => Operand::Literal(tokens.literal()?),
            Some("{") => Operand::List(tokens.list("}", |tokens| self.operand(tokens))?),
            Some("(") => Operand::List(tokens.list(")", |tokens| self.operand(tokens))?),
            Some("[") => match <[_; 1]>::try_from(tokens.list("]", |tokens| self.operand(tokens))?) {
                Ok([address]) => address,
                Err(parts) => Operand::List(parts),
            },
            Some("!") => match self.lookup(tokens.next()) {
                Operand::Register(predicate) => Operand::Not(predicate),
                _ => bail!("only a register can be negated"),
            },
            Some("_") => Operand::Sink,
            Some("WARP_SZ") => Operand::Literal(Literal::Integer(32)),
            Some(name) => self.lookup(name),
        };
        if matches!(tokens.peek(), "+" | "-") {
            operand = Operand::Offset(Box::new(operand), tokens.offset()?);
        }
        Ok(if tokens.take("|") { Operand::List(vec![operand, self.operand(tokens)?]) } else { operand })
    }

    fn lookup(&self, name: &'a str) -> Operand<'a> {
        let family = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let member = |scope: &Scope| {
            let (registers, number) = (scope.families.get(family)?, name[family.len()..].parse::<usize>().ok()?);
            let ty = *self.function.registers[registers.clone()].first()?;
            let index = registers.start + number * ty.bytes().div_ceil(8).max(1);
            registers.contains(&index).then(|| register(index, ty))
        };
        let found = self.scopes.iter().rev().find_map(|scope| member(scope).or_else(|| scope.names.get(name).cloned()));
        found.unwrap_or(Operand::Symbol(name))
    }
}

fn register(index: usize, ty: Type) -> Operand<'static> {
    match ty.bits {
        128 => Operand::List(vec![Operand::Register(index), Operand::Register(index + 1)]),
        _ => Operand::Register(index),
    }
}
