//! `nvptx-link-libdevice`: supplies the `__nv_*` functions that a module calls.
//!
//! Each is taken from libdevice, specialised to the target and to its caller's denormal mode and `afn` flag, optimised once in a
//! module of its own, and then inlined. libdevice is opened only if a function is needed.
//!
//! ```llvm
//! %r = call float @__nv_sqrtf(float %x)       ; before
//! %r = call float @llvm.nvvm.sqrt.rn.f(float %x)  ; after
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='nvptx-link-libdevice<sm=90>'`

use crate::analysis::{math, reflect};
use crate::diagnostic::Diagnostic;
use crate::emit::math::steps;
use crate::job::Job;
use crate::job::libdevice::{self, Libdevice, PREFIX};
use crate::llvm::{Function, Inst, Linkage, Module, Scope, Value};
use crate::target::denormals;
use std::collections::{BTreeMap, HashSet};

/// Enough to drop the paths that reflect queries rule out and to fold NVVM's intrinsics into LLVM's.
const CLEAN_UP: &str = "sroa,instsimplify,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg";

/// What a function is specialised to, beside the target.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Mode {
    flush_to_zero: bool,
    /// Whether the float divisions and roots inside it may be approximate.
    approximate: bool,
}

impl Mode {
    fn of(call: Inst) -> Mode {
        Mode { flush_to_zero: denormals::library_flushes(call.function()), approximate: math::may_approximate(call) }
    }
}

/// A function to supply, in one mode.
struct Need<'m> {
    declaration: Function<'m>,
    mode: Mode,
    calls: Vec<Inst<'m>>,
}

pub fn run(job: &mut Job) {
    let declared = job.module.functions().filter(|function| function.is_declaration() && function.is_used());
    let needs: Vec<_> = declared.filter(|function| function.name().starts_with(PREFIX)).flat_map(needs_of).collect();
    if needs.is_empty() {
        return;
    }
    match extract_each_mode(job, needs) {
        Ok(extracts) => link(job, extracts),
        Err(diagnostic) => job.report(*diagnostic),
    }
}

fn needs_of(declaration: Function) -> Vec<Need> {
    let (calls, mut by_mode) = (declaration.calls(), BTreeMap::<_, Vec<_>>::new());
    if declaration.users().len() > calls.len() {
        by_mode.insert(Mode::default(), Vec::new());
    }
    calls.into_iter().for_each(|call| by_mode.entry(Mode::of(call)).or_default().push(call));
    by_mode.into_iter().map(|(mode, calls)| Need { declaration, mode, calls }).collect()
}

impl<'m> Need<'m> {
    fn linked_name(&self) -> String {
        let Mode { flush_to_zero, approximate } = self.mode;
        self.declaration.name() + if flush_to_zero { "_ftz" } else { "" } + if approximate { "_afn" } else { "" }
    }
}

/// Definitions ready to link, and the needs they meet.
type Extract<'m> = (inkwell::module::Module<'m>, Vec<Need<'m>>);

fn extract_each_mode<'m>(job: &mut Job<'m>, needs: Vec<Need<'m>>) -> Result<Vec<Extract<'m>>, Box<Diagnostic>> {
    let libdevice = Libdevice::read(job.options)?;
    let mut by_mode = BTreeMap::<_, Vec<_>>::new();
    needs.into_iter().for_each(|need| by_mode.entry(need.mode).or_default().push(need));
    // The default mode comes last, since its definitions replace the declarations that the others' calls still use.
    by_mode.into_values().rev().map(|needs| extract(job, &libdevice, needs)).collect()
}

fn extract<'m>(
    job: &mut Job<'m>,
    libdevice: &Libdevice,
    mut needs: Vec<Need<'m>>,
) -> Result<Extract<'m>, Box<Diagnostic>> {
    let mode = needs[0].mode;
    let library = job.module.load_library(&libdevice.bitcode).map_err(|why| libdevice.unreadable(&why))?;
    let scope = Scope::open(&library);
    if scope.module().definitions().all(|function| !function.name().starts_with(PREFIX)) {
        return Err(libdevice.unreadable("it defines no __nv_ function"));
    }
    needs.retain(|need| is_supplied(job, need, scope.module().function(&need.declaration.name())));
    drop(scope);

    let owner = job.module.scratch();
    let scope = Scope::open(&owner);
    let extract = scope.module();
    for need in &needs {
        extract.add_function(&need.declaration.name(), need.declaration.value_type());
    }
    let is_linked = extract.link_needed(library);
    extract.erase_named_metadata();
    if !is_linked || owner.verify().is_err() {
        return Err(libdevice.unreadable("its bitcode is damaged"));
    }
    specialise(job, extract, mode);
    for need in &needs {
        extract.function(&need.declaration.name()).expect("it was linked").set_name(&need.linked_name());
    }
    drop(scope);
    Ok((owner, needs))
}

/// A name that libdevice lacks is an ordinary undefined symbol; one with another type is an error.
fn is_supplied(job: &mut Job, need: &Need, definition: Option<Function>) -> bool {
    let Some(definition) = definition.filter(|function| !function.is_declaration()) else { return false };
    let expected = definition.value_type();
    let odd_call = need.calls.iter().find(|call| call.call_type() != expected);
    let (at, found) = match odd_call {
        Some(&call) => (call.into(), call.call_type()),
        None => (Value::from(need.declaration), need.declaration.value_type()),
    };
    if found != expected {
        let message = format!("{} is used as '{found}', but libdevice defines it as '{expected}'", definition.name());
        job.error(at, message, "declare it with libdevice's type");
    }
    found == expected
}

fn specialise(job: &Job, extract: Module, Mode { flush_to_zero, approximate }: Mode) {
    for query in reflect::queries(extract) {
        let answer = match &*query.name.unwrap_or_default() {
            b"__CUDA_PREC_SQRT" | b"__CUDA_PREC_DIV" if approximate => 0,
            name => reflect::answer(name, job.target(), flush_to_zero),
        };
        query.call.replace(query.call.ty().int(answer));
    }
    let definitions: Vec<_> = extract.definitions().collect();
    for function in &definitions {
        function.remove_attribute("alwaysinline");
        if flush_to_zero {
            denormals::set_mode(*function, true);
        }
        if approximate {
            steps::approximate_divisions_of(*function);
        }
    }
    job.run_function_passes(&definitions, CLEAN_UP);
    definitions.into_iter().for_each(|function| _ = steps::fix_steps_of(function));
}

fn link(job: &mut Job, extracts: Vec<Extract>) {
    let module = job.module;
    for (extract, needs) in extracts {
        job.changed();
        let names: HashSet<_> = needs.iter().map(Need::linked_name).collect();
        for need in needs.iter().filter(|need| need.mode != Mode::default()) {
            let specialised = module.add_function(&need.linked_name(), need.declaration.value_type());
            need.calls.iter().for_each(|call| call.set_callee(specialised));
            need.declaration.erase_if_unused();
        }
        if !module.link_needed(extract) {
            return job.report(Diagnostic::error("libdevice could not be linked", libdevice::help()));
        }
        let linked: Vec<_> = module.definitions().filter(|function| names.contains(&function.name())).collect();
        linked.iter().for_each(|function| function.set_linkage(Linkage::Internal));
        inline(job, needs.iter().flat_map(|need| &need.calls).copied().collect());
        for function in linked {
            function.erase_if_unused();
        }
    }
}

fn inline(job: &Job, calls: HashSet<Inst>) {
    let callers: HashSet<_> = calls.iter().map(|call| call.function()).collect();
    for caller in
        job.module.definitions().filter(|function| callers.contains(function) && job.may_inline_into(*function))
    {
        let in_order: Vec<_> = caller.instructions().filter(|inst| calls.contains(inst)).collect();
        steps::honour_nan_and_infinity(caller);
        for call in in_order.into_iter().rev() {
            call.inline();
        }
    }
}
