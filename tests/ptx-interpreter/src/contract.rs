//! Fuses a `mul` into an `add` or `sub` where neither names a rounding, as ptxas may.
//!
//! ```text
//! mul.f32 p, a, b;         x = a;   y = b;  mul.f32 p, a, b;
//! neg.f32 q, p;       =>   z = -x;  w = y;  neg.f32 q, p;
//! add.f32 d, q, c;         fma.rn.f32 d, z, w, c;
//! ```
//!
//! The factors are copied because their registers may change before the sum. ptxas itself fuses in fewer places, but
//! the PTX ISA does not say which.

use std::collections::HashMap;

use crate::syntax::{Function, Instruction, Literal, Operand, Statement};
use crate::types::Type;

/// A register's value that is a product, perhaps copied or with another sign since.
#[derive(Clone, Copy)]
struct Product {
    ty: Type,
    flushes: bool,
    /// The first of the two registers that hold its factors.
    factors: usize,
}

struct Fuser<'f, 'a> {
    statements: &'f [Statement<'a>],
    registers: &'f mut Vec<Type>,
    /// The statements that write each register.
    writers: Vec<Vec<usize>>,
    /// What each statement that has been looked at gives.
    products: HashMap<usize, Option<Product>>,
    /// What to put before a statement.
    additions: HashMap<usize, Vec<Instruction<'a>>>,
}

pub fn fuse(function: &mut Function) {
    let mut writers = vec![Vec::new(); function.registers.len()];
    for (at, instruction) in instructions(&function.statements) {
        // The first operand is an address or an index in these, and otherwise what is written.
        let written = instruction.operands.first().filter(|_| !matches!(instruction.opcode, "st" | "red" | "brx"));
        for operand in written.map_or(&[][..], Operand::elements) {
            if let Operand::Register(register) = operand {
                writers[*register].push(at);
            }
        }
    }
    let (statements, registers) = (&function.statements, &mut function.registers);
    let mut fuser = Fuser { statements, registers, writers, products: HashMap::new(), additions: HashMap::new() };
    let mut sums: HashMap<_, _> =
        instructions(statements).filter_map(|(at, sum)| Some((at, fuser.sum(at, sum)?))).collect();
    let mut additions = fuser.additions;
    for (at, statement) in std::mem::take(&mut function.statements).into_iter().enumerate() {
        function.statements.extend(additions.remove(&at).into_iter().flatten().map(Statement::Instruction));
        function.statements.push(sums.remove(&at).map_or(statement, Statement::Instruction));
    }
}

fn instructions<'f, 'a>(statements: &'f [Statement<'a>]) -> impl Iterator<Item = (usize, &'f Instruction<'a>)> {
    statements.iter().enumerate().filter_map(|(at, statement)| match statement {
        Statement::Instruction(instruction) => Some((at, instruction)),
        Statement::Label(_) => None,
    })
}

/// The floating-point type of an instruction that has no modifiers but these, and whether it has `.ftz`.
fn form(instruction: &Instruction, allowed: &[&str]) -> Option<(Type, bool)> {
    let (ty, others) = instruction.modifiers.split_last()?;
    let ty = Type::named(ty).filter(|ty| ty.format().is_some())?;
    others.iter().all(|modifier| allowed.contains(modifier)).then(|| (ty, others.contains(&"ftz")))
}

fn signs(ty: Type) -> u64 {
    ty.each([], |[]| 1 << (ty.bits - 1))
}

impl<'a> Fuser<'_, 'a> {
    /// The `fma` that takes the place of a sum. Of two products, ptxas fuses the first.
    fn sum(&mut self, at: usize, sum: &Instruction<'a>) -> Option<Instruction<'a>> {
        let ("add" | "sub", [result, left, right]) = (sum.opcode, &sum.operands[..]) else { return None };
        let wanted = form(sum, &["ftz", "sat"])?;
        let mut factors =
            |operand| self.read(at, operand).filter(|it| (it.ty, it.flushes) == wanted).map(|it| it.factors);
        let (factors, addend, is_left) =
            factors(left).map(|it| (it, right, true)).or_else(|| factors(right).map(|it| (it, left, false)))?;
        let mut operands =
            vec![result.clone(), Operand::Register(factors), Operand::Register(factors + 1), addend.clone()];
        if sum.opcode == "sub" {
            let (negated, place) = (self.new_registers(1), if is_left { 3 } else { 1 });
            let operand = std::mem::replace(&mut operands[place], Operand::Register(negated));
            self.copy(at, negated, &operand, wanted.0, ("xor", signs(wanted.0)));
        }
        let modifiers = ["rn"].into_iter().chain(sum.modifiers.iter().copied()).collect();
        Some(Instruction { opcode: "fma", modifiers, operands, ..sum.clone() })
    }

    /// The product that an operand holds, if only one statement can have written it.
    fn read(&mut self, at: usize, operand: &Operand) -> Option<Product> {
        let Operand::Register(register) = operand else { return None };
        let writer = match self.writers[*register][..] {
            [only] => only,
            ref several => {
                let last = *several.iter().rfind(|&&writer| writer < at)?;
                let is_straight = !self.statements[last..at].iter().any(|it| matches!(it, Statement::Label(_)));
                is_straight.then_some(last)?
            }
        };
        if let Some(&known) = self.products.get(&writer) {
            return known;
        }
        // This ends a cycle of copies.
        self.products.insert(writer, None);
        let product = self.written_by(writer);
        self.products.insert(writer, product);
        product
    }

    fn written_by(&mut self, at: usize) -> Option<Product> {
        let Statement::Instruction(writer @ Instruction { guard: None, .. }) = &self.statements[at] else {
            return None;
        };
        let keep = ("xor", 0);
        let (product, from, changes) = match (writer.opcode, &writer.operands[..]) {
            ("mul", [_, a, b]) => {
                let (ty, flushes) = form(writer, &["ftz"])?;
                (Product { ty, flushes, factors: 0 }, [a.clone(), b.clone()], [keep; 2])
            }
            ("mov" | "neg" | "abs", [Operand::Register(_), source]) => {
                let product = self.read(at, source)?;
                let changes = match writer.opcode {
                    "mov" => [keep; 2],
                    _ if form(writer, &["ftz"])?.0 != product.ty => return None,
                    "neg" => [("xor", signs(product.ty)), keep],
                    _ => [("and", !signs(product.ty)); 2],
                };
                (product, [product.factors, product.factors + 1].map(Operand::Register), changes)
            }
            _ => return None,
        };
        let factors = self.new_registers(2);
        for factor in 0..2 {
            self.copy(at, factors + factor, &from[factor], product.ty, changes[factor]);
        }
        Some(Product { factors, ..product })
    }

    fn new_registers(&mut self, count: usize) -> usize {
        self.registers.extend(std::iter::repeat_n(Type::U64, count));
        self.registers.len() - count
    }

    /// Before a statement, copies a number with a logical operation applied to its bits.
    fn copy(&mut self, at: usize, to: usize, from: &Operand<'a>, ty: Type, (opcode, bits): (&'a str, u64)) {
        let integer = |bits| Operand::Literal(Literal::Integer(bits));
        let from = if let Operand::Literal(literal) = from { integer(literal.bits(ty)) } else { from.clone() };
        let operands = vec![Operand::Register(to), from, integer(bits)];
        let copy = Instruction { guard: None, opcode, modifiers: vec!["b64"], operands, line: 0 };
        self.additions.entry(at).or_default().push(copy);
    }
}
