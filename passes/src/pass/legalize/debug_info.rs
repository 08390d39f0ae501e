//! Changes the debug information that stops ptxas.

use crate::job::Job;

pub fn run(job: &mut Job) {
    for function in job.module.definitions().filter(|function| function.location().is_some()) {
        // ptxas takes the bytes of a signed constant in a variable's location for operations, and may read past them.
        if function.drop_locations_with_constants() {
            job.changed();
        }
    }
    // ptxas fails on a second compile unit, as linked modules have.
    if job.module.merge_debug_units() | job.module.drop_embedded_sources() {
        job.changed();
    }
}
