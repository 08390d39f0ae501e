//! Before the optimiser: every spelling becomes an intrinsic or a pure C function.

use super::redirect;
use crate::job::Job;
use crate::math::{self, Callee, Spelling};
use crate::{call_graph, libdevice};

pub fn raise(job: &mut Job) {
    honour_definitions(job);
    let mut callees = math::callees(job.module);
    callees.retain(|callee| callee.spelling != Spelling::Intrinsic || callee.function.folds_by_name);
    keep_prelinked_without_libdevice(job, &mut callees);
    for callee in callees {
        let mut calls = callee.calls();
        calls.retain(|call| !call.is_opaque());
        if calls.is_empty() {
            continue;
        }
        let Some(canonical) = math::canonical_callee(job.module, callee.function, callee.precision) else { continue };
        job.changed();
        calls.into_iter().for_each(|call| redirect(job, call, canonical));
        callee.symbol.erase_if_unused();
    }
}

/// Keeps LLVM from taking a user's `sinf` for the library's, and gives it back the calls that the front end has
/// turned into `llvm.sin`, as a linker would on any other target.
fn honour_definitions(job: &mut Job) {
    let exported = job.module.definitions().filter(|definition| !definition.is_local());
    let redefined: Vec<_> = exported.filter_map(|symbol| Some((symbol, Callee::redefined_by(symbol)?))).collect();
    if redefined.is_empty() {
        return;
    }
    // Inside those definitions an intrinsic means the library's function; anything else would recurse.
    let implementation = call_graph::reachable(redefined.iter().map(|&(symbol, _)| symbol));
    let intrinsics = math::callees(job.module).into_iter().filter(|callee| callee.spelling == Spelling::Intrinsic);
    for callee in intrinsics.filter(|callee| !callee.function.native) {
        let Some(&(own, _)) = redefined.iter().find(|(_, row)| *row == (callee.function, callee.precision)) else {
            continue;
        };
        for call in callee.calls().into_iter().filter(|call| !implementation.contains(&call.inst.function())) {
            redirect(job, call, own);
        }
    }
    for (symbol, _) in redefined {
        symbol.add_attribute("nobuiltin");
        job.changed();
    }
}

/// Raising gives up the copies that clang's CUDA mode linked, so they stay when there is nothing to link in their place.
fn keep_prelinked_without_libdevice(job: &mut Job, callees: &mut Vec<Callee>) {
    let needs_libdevice = |callee: &Callee| !callee.symbol.is_declaration() && !callee.function.native;
    let Some(first) = callees.iter().find(|callee| needs_libdevice(callee)) else { return };
    if libdevice::find(job.options).is_err() {
        job.warning(
            first.symbol,
            "math calls are left unoptimised, because libdevice was not found",
            libdevice::help(),
        );
        callees.retain(|callee| !needs_libdevice(callee));
    }
}
