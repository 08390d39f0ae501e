//! `nvptx-resolve-arch`: answers reflect queries and removes the paths that the target does not take, even in
//! `optnone` code.
//!
//! ```llvm
//!   %arch = call i32 @__nvvm_reflect(ptr @__CUDA_ARCH)  ; before
//!   %new = icmp sge i32 %arch, 800
//!   br i1 %new, label %fast, label %portable
//!
//!   br label %portable                                  ; after, for sm_75; %fast and what only it used are gone
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-resolve-arch<sm=75>'`

use crate::analysis::guards::{self, Guards};
use crate::analysis::references::{self, References};
use crate::analysis::reflect;
use crate::job::Job;
use crate::llvm::{Function, Global, Inst, Linkage, Module, Opcode, Value};

/// What the target settles in one function.
#[derive(Default)]
struct Settled<'m> {
    conditions: Vec<(Inst<'m>, Value<'m>)>,
    /// Each `select`, and whether it gives its first choice.
    selects: Vec<(Inst<'m>, bool)>,
}

pub fn run(job: &mut Job) {
    let module = job.module;
    let Some(target) = job.target().filter(|_| guards::exist(module)) else { return };
    let guards = Guards::on(module, target);

    let queries = reflect::queries(module);
    let answers: Vec<_> = queries.iter().map(|query| guards.constant(query.call.function(), *query.call)).collect();
    for (query, answer) in queries.iter().zip(&answers) {
        match answer {
            Some(answer) => job.rewrote(query.call, || format!("the reflect query is {answer} on {}", target.sm)),
            None if guards.rule_out(query.call.block()) => {}
            None => job.error(query.call, reflect::NAME_IS_NOT_CONSTANT, reflect::NAME_HELP),
        }
    }
    let evaluated = module.definitions().filter(|&function| guards.outcome(function).is_some());
    let settled: Vec<_> = evaluated.map(|function| (function, settle(function, &guards))).collect();

    job.changed();
    for (function, settled) in &settled {
        // Another module's calls could pass other arguments to the copy that a link picks.
        if guards.specialised.contains(function) && !(settled.conditions.is_empty() && settled.selects.is_empty()) {
            function.set_linkage(Linkage::Internal);
        }
        rewrite(settled);
    }
    // A query with no answer goes too: LLVM's own reflect pass would abort on it before the error is shown.
    for (query, answer) in queries.iter().zip(answers) {
        query.call.replace(answer.unwrap_or(query.call.ty().zero()));
    }
    for (function, _) in settled {
        function.remove_paths_not_taken();
    }
    remove_unused(module);
}

fn settle<'m>(function: Function<'m>, guards: &Guards<'m>) -> Settled<'m> {
    let mut settled = Settled::default();
    for inst in function.instructions() {
        let condition = inst.choice_condition().and_then(|condition| guards.constant(function, condition));
        match condition.filter(|constant| constant.ty().int_width().is_some()) {
            Some(_) if inst.opcode() == Opcode::Select => {
                settled.selects.extend(guards.selected(inst).map(|chosen| (inst, chosen == inst.operand(1))));
            }
            Some(constant) => settled.conditions.push((inst, constant)),
            None => {}
        }
    }
    settled
}

fn rewrite(settled: &Settled) {
    for &(branch, constant) in &settled.conditions {
        branch.set_operand(0, constant);
    }
    for &(select, is_first) in &settled.selects {
        let chosen = select.operand(if is_first { 1 } else { 2 });
        // Only a select that cannot be reached can choose itself.
        if chosen != *select {
            select.replace(chosen);
        }
    }
}

/// The back end compiles even the helpers that nothing calls any more, and fails on what they hold.
fn remove_unused(module: Module) {
    let used = Guards::default().reach(&References::of(module, |_| true), references::roots(module));
    let is_ours_to_drop =
        |symbol: &Global| !symbol.is_declaration() || reflect::FUNCTIONS.contains(&symbol.name().as_str());
    let unused: Vec<Global> =
        module.symbols().filter(|symbol| !used.contains(symbol)).filter(is_ours_to_drop).collect();
    module.erase_together(&unused);
}
