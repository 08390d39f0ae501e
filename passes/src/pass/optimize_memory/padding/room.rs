//! How much more shared memory a kernel can have for nothing.

use crate::analysis::calls::reachable;
use crate::analysis::references::mentions;
use crate::analysis::suppliers::Supplier;
use crate::job::Job;
use crate::llvm::{Function, Global, Inst, Value};
use crate::tables::address_spaces::SHARED;
use crate::tables::multiprocessors::{MOST_STATIC_SHARED, resident_blocks};

/// The bytes that cost a block of this size neither its launch nor a neighbour. `None` if the kernel may use shared memory whose
/// size the module does not show.
pub fn spare_bytes(job: &Job, kernel: Function, threads: u64) -> Option<u64> {
    let (module, sm, functions) = (job.module, job.target()?.sm.number, reachable([kernel]));
    let is_opaque = |inst: Inst| match (inst.callee(), inst.assembly()) {
        (Some(callee), _) if callee.is_declaration() => {
            matches!(Supplier::of(callee), Supplier::DeviceRuntime | Supplier::OtherUnit)
                || callee.name().contains("smem_size")
        }
        (Some(callee), _) => callee.is_interposable(),
        (_, Some(assembly)) => assembly.text.contains(".shared") || assembly.text.contains("smem_size"),
        _ => inst.is_call(),
    };
    if !kernel.calls().is_empty() || functions.iter().flat_map(|function| function.instructions()).any(is_opaque) {
        return None;
    }
    let is_reached = |user: &Value| user.as_inst().is_none_or(|inst| functions.contains(&inst.function()));
    let is_used = |it: &Global| it.ty().address_space() == Some(SHARED) && mentions(*it).iter().any(is_reached);
    let variables: Vec<_> = module.variables().filter(is_used).collect();
    // ptxas may lay them out in any order.
    let alignment = variables.iter().map(|variable| variable.preferred_alignment()).fold(16, u32::max);
    let size = |it: &Global| module.size_of(it.value_type()).filter(|_| !it.is_declaration());
    let sizes = variables.iter().map(|it| Some(size(it)?.min(MOST_STATIC_SHARED).next_multiple_of(alignment.into())));
    let used: u64 = sizes.sum::<Option<_>>()?;
    let blocks = resident_blocks(sm, threads, used);
    let totals = (used..=MOST_STATIC_SHARED).step_by(alignment as usize);
    let most = totals.take_while(|&total| resident_blocks(sm, threads, total) == blocks).last().unwrap_or(used);
    // Each array that grows may also move the next one to a new boundary.
    Some((most - used).saturating_sub(u64::from(alignment) * variables.len() as u64))
}
