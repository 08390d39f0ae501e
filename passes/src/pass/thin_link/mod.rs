//! Lets a module in ThinLTO find out which library functions another module defines.
//!
//! ThinLTO never shows a module the others, but it imports small functions. So before the link, a module that defines
//! `sinf` also defines an empty witness, and one that uses `sinf` calls that witness. After the link, a witness with a
//! body means that `sinf` is the user's, and it goes under another name while the passes run.

use crate::analysis::builtins::Candidates;
use crate::analysis::math::{Spelling, Symbol};
use crate::analysis::opencl_library;
use crate::analysis::printf_stand_in::{self, STAND_IN};
use crate::emit::c_library;
use crate::job::Job;
use crate::llvm::{Builder, Function, Linkage};
use crate::tables::{stdio, symbols};
use std::collections::HashSet;

const WITNESS: &str = "__nvptx_passes_defines_";
const HIDDEN: &str = "__nvptx_passes_linked_";

/// Before the link.
pub fn announce(job: &mut Job) {
    if !job.stage.thin {
        return;
    }
    let module = job.module;
    let library: Vec<_> = module.functions().filter_map(|it| Some((it, library_name(it)?, users(it)))).collect();
    for (function, name, users) in library {
        let is_lent = function.linkage() == Linkage::AvailableExternally;
        let is_defined = !function.is_declaration() && !is_lent && function.name() == name;
        let Some(witness) = module.declare(&format!("{WITNESS}{name}"), module.void().function(&[])) else { continue };
        job.changed();
        if is_defined && witness.is_declaration() {
            witness.define(|builder, _| builder.i32(0));
            witness.set_linkage(Linkage::WeakODR);
            // It is imported however far down the calls lead to it.
            witness.add_attribute("alwaysinline");
        } else if witness.is_declaration() {
            witness.set_linkage(Linkage::ExternalWeak);
        }
        // The call travels with the function if another module imports that.
        for first in users.into_iter().filter_map(|user| user.instructions().next()) {
            Builder::before(first).call(witness, &[]);
        }
    }
}

/// The name under which the passes would supply or refuse this function, were it undefined.
fn library_name(function: Function) -> Option<String> {
    let name = function.name();
    let is_library = Symbol::by_name(function).is_some_and(|symbol| symbol.spelling != Spelling::Intrinsic)
        || stdio::FUNCTIONS.iter().any(|row| row.name == name)
        || c_library::supplies(&name)
        || Candidates::of(function).is_some()
        || opencl_library::Overload::of(function).is_some()
        || opencl_library::unsupplied(function).is_some()
        || symbols::host_only(&name).is_some();
    if name == STAND_IN { Some("printf".to_owned()) } else { (is_library && !function.is_local()).then_some(name) }
}

/// Any function may get at an address that a constant holds.
fn users(function: Function) -> Vec<Function> {
    let direct: Option<HashSet<_>> = function.users().iter().map(|user| Some(user.as_inst()?.function())).collect();
    function.module().definitions().filter(|user| direct.as_ref().is_none_or(|direct| direct.contains(user))).collect()
}

/// First after the link.
pub fn hide_defined(job: &mut Job) {
    let module = job.module;
    for (witness, name) in with_prefix(job, WITNESS) {
        let is_defined = !witness.is_declaration();
        witness.calls().into_iter().for_each(|call| call.erase());
        witness.erase_if_unused();
        job.changed();
        let function = match name.as_str() {
            "printf" if is_defined => module.declare(&name, printf_stand_in::ty(module)),
            _ => module.function(&name).filter(|_| is_defined),
        };
        let is_elsewhere = |it: &Function| it.is_declaration() || it.linkage() == Linkage::AvailableExternally;
        if let Some(function) = function.filter(is_elsewhere) {
            if name == "printf" {
                printf_stand_in::calls_meant_for(function).into_iter().for_each(|call| call.redirect(function));
            }
            function.set_name(&format!("{HIDDEN}{name}"));
        }
    }
}

/// Last after the link.
pub fn reveal_defined(job: &mut Job) {
    for (function, name) in with_prefix(job, HIDDEN) {
        function.set_name(&name);
        job.changed();
    }
}

fn with_prefix<'m>(job: &Job<'m>, prefix: &str) -> Vec<(Function<'m>, String)> {
    job.module.functions().filter_map(|it| Some((it, it.name().strip_prefix(prefix)?.to_owned()))).collect()
}
