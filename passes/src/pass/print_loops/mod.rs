//! `print<nvptx-loops>`: what the analyses find in each loop, which is what the optimisations decide by.
//!
//! ```text
//! kernel scale(float*, int): about 5 registers
//!   loop at scale.cu:4:3: trips counted at run time, the same in all threads
//!     load at parameter 1: 4 bytes a trip, 1024 bytes a lane; the loop may write to it
//! ```
//!
//! `opt -load-pass-plugin=libnvptxpasses.so -passes='default<O2>,print<nvptx-loops>' -disable-output`

use crate::analysis::lanes::{LaneStride, Lanes};
use crate::analysis::loops::{self, Trips};
use crate::analysis::pressure::Pressures;
use crate::job::Job;
use crate::llvm::{Function, Inst, Loop, Opcode, Value};

/// With more writers than this in a loop, they are not compared with each of its loads.
const MOST_WRITERS: usize = 64;

pub fn run(job: &mut Job) {
    let mut pressures = Pressures::default();
    for function in job.module.definitions() {
        let analyses = job.analyses(function);
        if analyses.loops().next().is_none() {
            continue;
        }
        let kind = if function.is_kernel() { "kernel " } else { "" };
        job.print(&format!("{kind}{}: about {} registers\n", function.demangled_name(), pressures.of(function).low));
        let lanes = Lanes::of(&analyses);
        analyses.loops().for_each(|it| job.print(&describe_loop(it, &lanes)));
    }
}

fn describe_loop<'a>(it: Loop<'a>, lanes: &Lanes<'a>) -> String {
    let trips = match Trips::of(it) {
        Trips { exact: Some(trips), .. } => format!("{trips} trips"),
        Trips { most: Some(most), .. } => format!("at most {most} trips"),
        Trips { is_countable: true, .. } => "trips counted at run time".to_owned(),
        _ => "trips not known in advance".to_owned(),
    };
    let blocks = it.blocks();
    let mut exiting = blocks.iter().filter(|block| block.successors().any(|next| !it.contains(next)));
    let is_uniform = exiting.all(|block| lanes.is_uniform(block.terminator()));
    let agreement = if is_uniform { "the same in all threads" } else { "differing between threads" };
    let place = it.header.instructions().find_map(|inst| inst.frames().swap_remove(0).location);
    let title = place.map_or_else(|| format!("of depth {}", it.depth()), |place| format!("at {place}"));

    let writers: Vec<_> = it.instructions().filter(|inst| inst.may_write()).take(MOST_WRITERS + 1).collect();
    let is_own = |inst: &Inst| it.analyses.loop_of(inst.block()).is_some_and(|own| own.header == it.header);
    let accesses = it.instructions().filter(is_own).filter_map(|inst| describe_access(it, inst, lanes, &writers));
    format!("  loop {title}: {trips}, {agreement}\n{}", accesses.collect::<String>())
}

fn describe_access<'a>(it: Loop<'a>, access: Inst<'a>, lanes: &Lanes<'a>, writers: &[Inst]) -> Option<String> {
    let pointer = access.accessed_pointer()?;
    let steps = |bytes: Option<i64>| bytes.map_or("a run-time stride".to_owned(), |bytes| format!("{bytes} bytes"));
    let per_trip = loops::stride(it, pointer).map(|stride| steps(stride.as_int()));
    let per_lane = match lanes.stride(pointer) {
        LaneStride::Constant(bytes) => Some(steps(Some(bytes))),
        LaneStride::Uniform => Some(steps(None)),
        LaneStride::Irregular => None,
    };
    let [per_trip, per_lane] = [per_trip, per_lane].map(|it| it.unwrap_or("no fixed stride".to_owned()));
    let may_change =
        || writers.len() > MOST_WRITERS || writers.iter().any(|&writer| it.analyses.may_write_to(writer, access));
    let note = if access.opcode() == Opcode::Load && may_change() { "; the loop may write to it" } else { "" };
    let base = name_of(pointer.pointed_object());
    Some(format!("    {} at {base}: {per_trip} a trip, {per_lane} a lane{note}\n", access.opcode_name()))
}

fn name_of(object: Value) -> String {
    let position = |function: Function| function.parameters().iter().position(|&it| it == object);
    match (object.parameter_of().and_then(position), object.as_global()) {
        (Some(position), _) => format!("parameter {}", position + 1),
        (_, Some(variable)) => variable.demangled_name(),
        _ if object.is_stack_slot() => "the stack".to_owned(),
        _ => "a computed address".to_owned(),
    }
}
