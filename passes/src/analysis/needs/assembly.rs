//! Inline assembly. What the table does not know is left to ptxas.

use super::calls::NO_SUCH_FORM;
use super::{Advice, Need, Survey, run_time};
use crate::analysis::ptx_text::{self, Shape};
use crate::llvm::{Inst, Value};
use crate::tables::capabilities::{self, Requirement, documented};

const NOT_PTX: Advice = Advice {
    problem: "is not one of NVPTX's, so this is assembly for another processor",
    help: "write it in PTX, with the constraints b, h, r, l, q, f, d or n",
};
const NOT_CONSTANT: Advice = Advice {
    problem: "is not an integer constant",
    help: "pass a constant, inline and unroll until it is one, or take it in a register with the constraint r",
};
const BRACKETED_TWICE: Advice = Advice {
    problem: "stands in brackets, which that constraint adds itself",
    help: "remove the brackets, or pass the address with the constraint l",
};
/// The letters that NVPTX or LLVM itself gives a meaning, and those that qualify a constraint.
const CONSTRAINT_CHARACTERS: &str = "bchrlNqfdnimXsEFoVgp0123456789=+&*%!|";

fn needs_of_text(text: &str) -> Vec<(String, Requirement)> {
    let mut needs = Vec::new();
    for statement in ptx_text::statements(text) {
        let mnemonic = &statement.mnemonic;
        let count = format!("/{}", statement.operand_count());
        let mut requirements = match mnemonic.as_str() {
            ".reg.b128" => vec![capabilities::construct("asm.i128")],
            _ if mnemonic.starts_with('.') => continue,
            _ => capabilities::instruction(mnemonic, std::slice::from_ref(&count)),
        };
        // For sm_10 to sm_12, ptxas computes with floats instead.
        requirements.extend(mnemonic.split('.').any(|word| word == "f64").then_some(documented::DOUBLE));
        if let Some(Shape { key, title }) = statement.shape() {
            let mut added = capabilities::instruction(mnemonic, &[count, key]);
            added.retain(|requirement| !requirements.contains(requirement));
            needs.extend(added.into_iter().map(|it| (format!("{mnemonic} with {title} in inline assembly"), it)));
        }
        needs.extend(
            requirements.into_iter().map(|requirement| (format!("{mnemonic} in inline assembly"), requirement)),
        );
        for register in statement.registers() {
            needs.extend(
                capabilities::instruction(register, &[])
                    .into_iter()
                    .map(|it| (format!("{register} in inline assembly"), it)),
            );
        }
    }
    needs
}

/// The constraint and the argument of each of `$0`, `$1` and so on. A result has no argument.
fn bound_operands<'m>(call: Inst<'m>, constraints: &'m str) -> Vec<(&'m str, Option<Value<'m>>)> {
    let mut arguments = call.arguments().into_iter();
    let operands = constraints.split(',').filter(|constraint| !constraint.starts_with(['~', '!']));
    let is_result = |constraint: &str| constraint.starts_with('=') && !constraint.contains('*');
    operands.map(|constraint| (constraint, if is_result(constraint) { None } else { arguments.next() })).collect()
}

fn breaks_constraint(constraint: &str, argument: Value) -> bool {
    match constraint {
        "n" | "i" if run_time::varies(argument) => true,
        "n" => argument.is_undefined() || argument.as_global().is_some() || argument.as_real().is_some(),
        _ => false,
    }
}

impl<'m> Survey<'m> {
    /// Returns whether `called` is inline assembly.
    pub(super) fn inline_assembly(&mut self, call: Inst<'m>, called: Value<'m>) -> bool {
        let Some(assembly) = called.as_inline_assembly() else { return false };
        let mut operands = assembly.constraints.split(',').filter(|constraint| !constraint.starts_with('~'));
        if let Some(foreign) =
            operands.find(|constraint| !constraint.chars().all(|c| CONSTRAINT_CHARACTERS.contains(c)))
        {
            self.refuse(call, NOT_PTX, format!("the inline assembly's constraint '{foreign}'"));
            return true;
        }
        if assembly.constraints.split(',').any(|constraint| constraint.trim_start_matches(['=', '+', '&']) == "q") {
            self.need(call, capabilities::construct("asm.i128"), NOT_PTX, || {
                "a 128-bit operand of inline assembly".into()
            });
        }
        let operands = bound_operands(call, &assembly.constraints);
        for (number, &(constraint, argument)) in operands.iter().enumerate() {
            if constraint.ends_with("*m") && assembly.text.contains(&format!("[${number}]")) {
                self.refuse(call, BRACKETED_TWICE, format!("the inline assembly's 'm' operand ${number}"));
            }
            if argument.is_some_and(|argument| breaks_constraint(constraint, argument)) {
                self.refuse(call, NOT_CONSTANT, format!("the inline assembly's '{constraint}' operand ${number}"));
            }
        }
        let text = ptx_text::with_constants(&assembly.text, |number| {
            operands.get(number).filter(|(constraint, _)| ["n", "i"].contains(constraint))?.1?.as_int()
        });
        for (what, requirement) in self.assembly.entry(text).or_insert_with_key(|text| needs_of_text(text)).clone() {
            self.need(call, requirement, NO_SUCH_FORM, || what);
        }
        true
    }

    pub(super) fn top_level_assembly(&mut self) {
        let needs = needs_of_text(&self.module.top_level_assembly())
            .into_iter()
            .filter(|&(_, requirement)| (self.matters)(requirement));
        self.needs.extend(needs.map(|(what, requirement)| Need { at: None, what, requirement, advice: NO_SUCH_FORM }));
    }
}
