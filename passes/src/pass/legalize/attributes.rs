//! Drops functions' attributes that the device cannot honour.

use crate::job::Job;
use crate::tables::capabilities::construct;
use crate::target::denormals;

/// The device has no canary and no second stack, and some compilers ask for them by default.
const STACK_DEFENCES: [&str; 4] = ["ssp", "sspstrong", "sspreq", "safestack"];

/// llc leaves these out for a card that has no clusters.
const CLUSTER_SIZES: [&str; 2] = ["cluster_dim", "maxclusterrank"];

pub fn drop_stack_defences(job: &mut Job) {
    for function in job.module.definitions() {
        for attribute in STACK_DEFENCES.into_iter().filter(|name| function.has_attribute(name)) {
            function.remove_attribute(attribute);
            job.changed();
        }
    }
}

pub fn drop_cluster_sizes(job: &mut Job) {
    for function in job.module.definitions() {
        for name in CLUSTER_SIZES.into_iter().filter(|name| function.attribute(&format!("nvvm.{name}")).is_some()) {
            if job.target().is_some_and(|target| !construct(&format!("attribute.{name}")).allows(target)) {
                function.remove_attribute(&format!("nvvm.{name}"));
                job.changed();
            }
        }
    }
}

/// A mode may allow results to be flushed and yet keep operands. `.ftz` flushes both, so the allowance goes unused.
pub fn drop_flushing_of_results_alone(job: &mut Job) {
    for function in job.module.definitions() {
        if denormals::stated_mode(function).is_some_and(|mode| mode == "preserve-sign,ieee") {
            denormals::set_mode(function, false);
            job.changed();
        }
    }
}
