//! Keeps a kernel launchable with every block size that it had without us.
//!
//! A block of 1,024 threads allows 64 registers each, and one of 512 allows 128. Before math is rewritten, each kernel
//! gets the first of those limits that it may have met. Rewrites hold back as it nears that limit, and last ptxas is
//! told to keep to it.

use crate::job::Job;
use crate::llvm::{Function, Inst};
use crate::pressure::Pressures;
use crate::tables::symbols;
use std::collections::{HashMap, HashSet};

const REGISTERS_IN_A_BLOCK: u32 = 65_536;
const MOST_THREADS: u32 = 1024;
const LIMITS: [u32; 2] = [64, 128];

fn knob(name: &str, default: u32) -> u32 { std::env::var(name).map_or(default, |it| it.parse().unwrap()) }

/// Function attributes, which last from the step that sets them to [`enforce_limits`].
const CHANGED: &str = "nvptx-changed";
const LIMIT: &str = "nvptx-register-limit";
const ROOM: &str = "nvptx-register-room";

/// How many more registers a function's code may take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Room {
    /// None: only rewrites that need no slow path.
    None,
    /// A few: no rewrite that keeps several operations' values at once.
    Little,
    Plenty,
}

impl Room {
    const NAMES: [(Room, &str); 2] = [(Room::None, "none"), (Room::Little, "little")];

    pub fn of(function: Function) -> Room {
        let name = function.attribute(ROOM);
        Room::NAMES.iter().find(|(_, known)| name.as_deref() == Some(known)).map_or(Room::Plenty, |&(room, _)| room)
    }
}

/// Notes that this function's code, and so its callers', will differ from stock clang's in what it keeps in registers.
pub fn note_change(job: &Job, function: Function) {
    let mut pending = if job.is_alone || !job.optimize { Vec::new() } else { vec![function] };
    while let Some(changed) = pending.pop() {
        if changed.attribute(CHANGED).is_none() {
            changed.set_attribute(CHANGED, "");
            pending.extend(changed.calls().into_iter().map(Inst::function));
        }
    }
}

/// Gives each kernel that has math its limit, and each function the room that it has under its kernels' limits.
pub fn plan(job: &mut Job) {
    let functions: Vec<_> = job.module.definitions().filter(|&it| job.may_simplify(it)).collect();
    if !functions.iter().any(|&it| may_change(it)) {
        return;
    }
    let (mut pressures, unbound) = (Pressures::default(), reaching_other_units(job));
    let mut by_room = HashMap::<_, Vec<_>>::new();
    for &root in functions.iter().filter(|it| it.is_kernel() || !it.is_local()) {
        if !may_change(root) && !root.instructions().filter_map(Inst::callee).any(|it| !it.is_declaration()) {
            continue;
        }
        let pressure = pressures.of(root);
        if knob("K_SHOW", 0) == 1 { eprintln!("P {} {pressure}", root.name()); }
        let stated = stated_limit(root);
        let limit = stated.or_else(|| LIMITS.into_iter().find(|&limit| pressure + knob("K_FIT", 2) <= limit));
        let is_enforced = stated.is_some() || (root.is_kernel() && !unbound.contains(&root));
        // The estimate is sometimes too high, so a kernel just past a limit may yet have met it.
        let is_just_past = stated.is_none() && LIMITS.iter().any(|&it| (it + 1..it + knob("K_PAST", 10)).contains(&(pressure + knob("K_FIT", 2))));
        let spare = limit.map_or(u32::MAX, |limit| limit.saturating_sub(pressure + if is_enforced { 0 } else { knob("K_SLACK", 20) }));
        let room = match spare {
            _ if is_just_past || spare < knob("K_NONE", 10) => Room::None,
            _ if spare < knob("K_LITTLE", 24) => Room::Little,
            _ => Room::Plenty,
        };
        by_room.entry(room).or_default().push(root);
        if let Some(limit) = limit.filter(|_| is_enforced && stated.is_none() && !is_just_past) {
            root.set_attribute(LIMIT, &limit.to_string());
        }
        job.changed();
    }
    for (room, name) in Room::NAMES.into_iter().rev() {
        for function in crate::call_graph::reachable(by_room.remove(&room).unwrap_or_default()) {
            if !function.is_declaration() {
                function.set_attribute(ROOM, name);
            }
        }
    }
}

fn may_change(function: Function) -> bool {
    let is_math = |inst: Inst| inst.opcode() == crate::llvm::Opcode::FDiv || crate::math::Call::of(*inst).is_some();
    function.attribute(CHANGED).is_some() || function.instructions().any(is_math)
}

/// What the kernel's own launch bounds leave each thread.
fn stated_limit(kernel: Function) -> Option<u32> {
    let product = |name| {
        let numbers = kernel.launch_property(name)?;
        numbers.split(',').try_fold(1u32, |product, number| product.checked_mul(number.trim().parse().ok()?))
    };
    let threads = product("maxntid").or_else(|| product("reqntid"));
    let by_threads = threads.map(|threads| REGISTERS_IN_A_BLOCK / threads.saturating_mul(product("minctasm").unwrap_or(1)).max(1));
    product("maxnreg").into_iter().chain(by_threads).min()
}

/// The functions that may lead to code from another unit. The linker refuses a limit that such code does not meet.
fn reaching_other_units(job: &Job) -> HashSet<Function> {
    let is_elsewhere = |function: &Function| match function.is_declaration() {
        true => {
            let name = function.name();
            !function.is_intrinsic() && !symbols::is_supplied(&name) && !name.starts_with("__nv_") && crate::math::Symbol::of(*function).is_none()
        }
        false => !function.is_local() && function.is_discardable() || function.is_interposable(),
    };
    if job.sees_whole_program() {
        return HashSet::new();
    }
    let is_indirect = |inst: &Inst| inst.callee().is_none() && inst.called_value().is_some_and(|it| it.as_inline_assembly().is_none());
    let mut pending: Vec<_> = job.module.functions().filter(is_elsewhere).flat_map(Function::calls).collect();
    pending.extend(job.module.definitions().flat_map(Function::instructions).filter(is_indirect));
    let mut found = HashSet::new();
    while let Some(call) = pending.pop() {
        if found.insert(call.function()) {
            pending.extend(call.function().calls());
        }
    }
    found
}

/// Tells ptxas the limit of each kernel that has changed and may now pass it.
pub fn enforce_limits(job: &mut Job) {
    let mut pressures = Pressures::default();
    for function in job.module.definitions() {
        let limit = function.attribute(LIMIT).and_then(|limit| limit.parse::<u32>().ok());
        if knob("K_SHOW", 0) == 1 && function.is_kernel() { eprintln!("Q {} {}", function.name(), pressures.of(function)); }
        let is_at_risk = |&limit: &u32| function.attribute(CHANGED).is_some() && pressures.of(function) * 100 >= limit * knob("K_RISK", 40);
        if let Some(limit) = limit.filter(is_at_risk) {
            // A limit on threads leaves ptxas its usual thrift, but only the greatest one forbids no launch.
            match REGISTERS_IN_A_BLOCK / limit {
                MOST_THREADS if knob("K_NTID", 0) == 1 => function.set_launch_property("maxntid", MOST_THREADS),
                _ => function.set_launch_property("maxnreg", limit),
            }
            let first = function.instructions().next().expect("it has a body");
            job.rewrote(first, || format!("the kernel is held to {limit} registers, so that it keeps its block sizes"));
        }
        for attribute in [CHANGED, LIMIT, ROOM].into_iter().filter(|name| function.attribute(name).is_some()) {
            function.remove_attribute(attribute);
            job.changed();
        }
    }
}
