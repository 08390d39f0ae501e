//! States the alignment of variables that have none. The optimiser takes a large one to be aligned to 16 bytes and
//! widens accesses to it, while the back end gives it only its type's alignment.

use crate::job::Job;

pub fn run(job: &mut Job) {
    let module = job.module;
    for variable in module.variables().filter(|it| !it.is_declaration() && it.stated_alignment() == 0) {
        let preferred = variable.preferred_alignment();
        if Some(preferred) > module.align_of(variable.value_type()) && !variable.name().starts_with("llvm.") {
            variable.align_to(preferred);
            job.changed();
        }
    }
}
