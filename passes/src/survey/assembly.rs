//! Inline assembly. What the table does not know is left to ptxas.

use super::calls::NO_SUCH_FORM;
use super::{Advice, Need, Survey, ptx_text};
use crate::llvm::{Inst, Value};
use crate::tables::capabilities::{self, Requirement, documented};

const NOT_PTX: Advice = Advice {
    problem: "is not one of NVPTX's, so this is assembly for another processor",
    help: "write it in PTX, with the constraints b, h, r, l, q, f, d or n",
};
/// The letters that NVPTX or LLVM itself gives a meaning, and those that qualify a constraint.
const CONSTRAINT_CHARACTERS: &str = "bchrlNqfdnimXsEFoVgp0123456789=+&*%!|";

fn needs_of_text(text: &str) -> Vec<(String, Requirement)> {
    let mut needs = Vec::new();
    for statement in ptx_text::statements(text) {
        let mnemonic = &statement.mnemonic;
        let mut requirements = match mnemonic.as_str() {
            ".reg.b128" => vec![capabilities::construct("asm.i128")],
            _ if mnemonic.starts_with('.') => continue,
            _ => capabilities::instruction(mnemonic, statement.operand_count()),
        };
        // For sm_10 to sm_12, ptxas computes with floats instead.
        requirements.extend(mnemonic.split('.').any(|word| word == "f64").then_some(documented::DOUBLE));
        needs.extend(
            requirements.into_iter().map(|requirement| (format!("{mnemonic} in inline assembly"), requirement)),
        );
        for register in statement.registers() {
            needs.extend(
                capabilities::instruction(register, 0)
                    .into_iter()
                    .map(|it| (format!("{register} in inline assembly"), it)),
            );
        }
    }
    needs
}

impl Survey<'_> {
    /// Returns whether `called` is inline assembly.
    pub(super) fn inline_assembly(&mut self, call: Inst, called: Value) -> bool {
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
        for (what, requirement) in self.assembly.entry(called).or_insert_with(|| needs_of_text(&assembly.text)).clone()
        {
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
