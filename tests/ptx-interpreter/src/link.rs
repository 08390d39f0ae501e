//! Gives functions, variables and kernel parameters their addresses, and variables their first contents.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use crate::code;
use crate::memory::{DYNAMIC_SHARED_START, Memory, Space, junk};
use crate::syntax::{Function, Initial, Linkage, Unit, Variable};

#[derive(Clone, Copy)]
pub enum Symbol {
    /// Its place among the functions of all the units.
    Function(usize),
    Variable(Space, u64),
}

impl Symbol {
    pub fn address(self) -> u64 {
        match self {
            Symbol::Function(index) => code::address_of_function(index),
            Symbol::Variable(_, address) => address,
        }
    }

    pub fn space(self) -> Option<Space> {
        if let Symbol::Variable(space, _) = self { Some(space) } else { None }
    }
}

/// What one unit's names mean.
#[derive(Default)]
pub struct Symbols<'a> {
    names: HashMap<&'a str, Symbol>,
    /// The variables that a function declares but that are not on the stack, by its name and their number.
    inner: HashMap<(&'a str, usize), Symbol>,
}

impl<'a> Symbols<'a> {
    pub fn get(&self, name: &str) -> Result<Symbol> {
        self.names.get(name).copied().with_context(|| format!("{name} is not defined"))
    }

    pub fn inner(&self, function: &Function<'a>, variable: usize) -> Option<Symbol> {
        self.inner.get(&(function.name, variable)).copied()
    }
}

fn is_dynamic(variable: &Variable) -> bool {
    variable.space == Space::Shared && variable.bytes == 0
}

/// Gives each unit's names, the memory, and where dynamic shared memory starts.
pub fn link<'a>(units: &[Unit<'a>]) -> Result<(Vec<Symbols<'a>>, Memory, Option<u64>)> {
    let (mut memory, mut tables, mut definitions) = (Memory::new(), Vec::new(), Vec::new());
    let mut function_count = 0;
    // Every array of no length starts there. A launch gives it its size.
    let alignment =
        units.iter().flat_map(|unit| &unit.variables).filter(|it| is_dynamic(it)).map(|it| it.alignment).max();
    let dynamic = alignment.map(|alignment| DYNAMIC_SHARED_START + alignment);
    for unit in units {
        let (mut symbols, mut defined) = (Symbols::default(), Vec::new());
        for variable in &unit.variables {
            ensure!(!matches!(variable.space, Space::Local | Space::Param), "{} is outside a function", variable.name);
            let shared = dynamic.filter(|_| is_dynamic(variable)).map(|start| Symbol::Variable(Space::Shared, start));
            defined.push((variable.name, variable.linkage, shared.unwrap_or_else(|| allocate(variable, &mut memory))));
        }
        for function in &unit.functions {
            defined.push((function.name, function.linkage, Symbol::Function(function_count)));
            function_count += 1;
            for (index, variable) in function.variables.iter().enumerate() {
                if variable.space == Space::Shared || (function.is_kernel && index < function.parameter_count) {
                    symbols.inner.insert((function.name, index), allocate(variable, &mut memory));
                }
            }
        }
        tables.push(symbols);
        definitions.push(defined);
    }

    // Later entries replace earlier ones, so weak ones go first and a unit's private ones last.
    let mut exported: Vec<_> = definitions.iter().flatten().filter(|it| it.1 != Linkage::Private).collect();
    exported.sort_by_key(|&&(_, linkage, _)| linkage);
    for ((unit, symbols), defined) in units.iter().zip(&mut tables).zip(&definitions) {
        let private = defined.iter().filter(|it| it.1 == Linkage::Private);
        symbols.names.extend(exported.iter().copied().chain(private).map(|&(name, _, symbol)| (name, symbol)));
        for &(alias, target) in &unit.aliases {
            symbols.names.insert(alias, symbols.get(target)?);
        }
        for (variable, &(_, _, own)) in unit.variables.iter().zip(defined).filter(|(it, _)| !is_dynamic(it)) {
            initialise(variable, own.address(), symbols, &mut memory)?;
        }
    }
    Ok((tables, memory, dynamic))
}

fn allocate(variable: &Variable, memory: &mut Memory) -> Symbol {
    let bytes = if variable.space == Space::Shared { junk(variable.bytes) } else { vec![0; variable.bytes] };
    Symbol::Variable(variable.space, memory[variable.space].allocate(bytes, variable.alignment))
}

fn initialise(variable: &Variable, address: u64, symbols: &Symbols, memory: &mut Memory) -> Result<()> {
    let bytes = memory[variable.space].bytes(address, variable.bytes).expect("it has been allocated");
    for (element, place) in variable.elements.iter().zip(bytes.chunks_mut(variable.element.bytes())) {
        let value = match *element {
            Initial::Literal(literal) => literal.bits(variable.element),
            Initial::Address { symbol, is_generic, offset, mask } => {
                let symbol = symbols.get(symbol)?;
                let address = symbol.address() + symbol.space().filter(|_| is_generic).map_or(0, Space::window);
                (address.wrapping_add(offset) & mask) >> mask.trailing_zeros()
            }
        };
        place.copy_from_slice(&u128::from(value).to_le_bytes()[..place.len()]);
    }
    Ok(())
}
