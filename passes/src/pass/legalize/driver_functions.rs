//! ptxas cannot take the address of a function that the driver supplies, as a deleter does of `free`.

use crate::emit::wrapper;
use crate::job::Job;
use crate::tables::symbols::DRIVER_FUNCTIONS;

pub fn wrap(job: &mut Job) {
    let module = job.module;
    for declared in DRIVER_FUNCTIONS.into_iter().filter_map(|name| module.function(name)) {
        if declared.is_declaration() && !declared.value_type().is_variadic() && declared.is_address_taken() {
            job.changed();
            wrapper::wrap(declared, &format!("__nvptx_{}", declared.name()), declared.calls());
        }
    }
}
