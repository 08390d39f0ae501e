//! ptxas starts dynamic shared memory at a multiple of 16 bytes, whatever it is declared as. Told so, llc joins neighbouring
//! accesses into one.
//!
//! ptxas joins those to a static array by itself, but only if it places the array. The arrays of NVVM IR are placed by a linker.

use crate::analysis::address;
use crate::job::{Job, front_end};
use crate::llvm::{Function, Global, Value, alignment_at};
use crate::tables::address_spaces::SHARED;

const ALIGNMENT: u32 = 16;

pub fn run(job: &mut Job, function: Function) {
    let module = job.module;
    let is_shared = |variable: &Global| variable.ty().address_space() == Some(SHARED);
    let size = |variable: Global| module.size_of(variable.value_type());
    // Otherwise the gaps between them might take more memory than a block has.
    let may_align_static = front_end::is_nvvm_ir(module)
        && module.variables().filter(is_shared).all(|it| size(it).is_some_and(|size| size % u64::from(ALIGNMENT) == 0));
    let can_be_aligned = |object: Value| {
        object.as_global().filter(is_shared).is_some_and(|variable| match variable.is_declaration() {
            true => size(variable) == Some(0),
            false => {
                may_align_static && (variable.is_local() || !variable.is_discardable() && !variable.is_interposable())
            }
        })
    };
    for access in function.instructions().filter(|inst| inst.is_plain_access()) {
        let pointer = access.accessed_pointer().expect("it is an access");
        let split = can_be_aligned(pointer.pointed_object()).then(|| address::split(module, pointer));
        let Some((base, offset)) = split.filter(|(base, _)| can_be_aligned(base.object)) else { continue };
        let alignment = alignment_at(base.index_alignment(module, ALIGNMENT), offset);
        if alignment > access.stated_alignment() {
            super::TUNED.rewrote(job, access, || format!("an access to shared memory is aligned to {alignment} bytes"));
            base.object.align_to(base.object.stated_alignment().max(ALIGNMENT));
            access.align_to(alignment);
        }
    }
}
