//! ptxas starts dynamic shared memory at a multiple of 16 bytes, whatever it is declared as. Told so, llc joins neighbouring
//! accesses into one.

use crate::analysis::address;
use crate::job::Job;
use crate::llvm::{Function, Value, alignment_at};
use crate::tables::address_spaces::SHARED;

const ALIGNMENT: u32 = 16;

pub fn run(job: &mut Job, function: Function) {
    let module = job.module;
    let is_dynamic = |object: Value| {
        let variable = object.as_global().filter(|it| it.ty().address_space() == Some(SHARED) && it.is_declaration());
        variable.is_some_and(|it| module.size_of(it.value_type()) == Some(0))
    };
    for access in function.instructions().filter(|inst| inst.is_plain_access()) {
        let pointer = access.accessed_pointer().expect("it is an access");
        let split = is_dynamic(pointer.pointed_object()).then(|| address::split(module, pointer));
        let Some((base, offset)) = split.filter(|(base, _)| is_dynamic(base.object)) else { continue };
        let alignment = alignment_at(base.index_alignment(module, ALIGNMENT), offset);
        if alignment > access.stated_alignment() {
            super::TUNED
                .rewrote(job, access, || format!("an access to dynamic shared memory is aligned to {alignment} bytes"));
            base.object.align_to(base.object.stated_alignment().max(ALIGNMENT));
            access.align_to(alignment);
        }
    }
}
