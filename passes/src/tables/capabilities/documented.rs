//! What NVIDIA's published tables say and no probe can: LLVM generates no code for sm_1x, and ptxas none below sm_35.
//! The limits on bytes are here too, because they are numbers and not sets of targets.

use super::Requirement;
use crate::target::Target;

pub const DOUBLE: Requirement = Requirement("13+");
/// Generic addressing, recursion, function pointers, and the driver's functions such as `vprintf`.
pub const FERMI: Requirement = Requirement("20+");
/// DWARF's tables of names state their length as a difference of labels.
pub const DEBUG_NAME_TABLES: Requirement = Requirement("10+:7.5+");
pub const MANAGED_MEMORY: Requirement = Requirement("30+:4.0+");

pub const FIRST_GENERATION_THREADS: u64 = 512;
pub const FIRST_GENERATION_LOCAL_BYTES: u64 = 16 << 10;
pub const BARRIERS: i64 = 16;
pub const WARP_THREADS: i64 = 32;
pub const CONSTANT_BYTES: u64 = 64 << 10;

/// Intrinsics that LLVM selects on fewer GPUs than have them, with the older GPUs' part of the requirement.
pub(super) const OLDER_GPUS: [(&str, Requirement); 4] = [
    ("vote.all", Requirement("12-21 30-62:6.0+ 70-75:1.0-6.3")),
    ("vote.any", Requirement("12-21 30-62:6.0+ 70-75:1.0-6.3")),
    ("vote.uni", Requirement("12-21 30-62:6.0+ 70-75:1.0-6.3")),
    ("vote.ballot", Requirement("20-21 30-62:6.0+ 70-75:1.0-6.3")),
];

/// Sizes that a kernel's static shared memory may reach, each with the targets that allow it. Only CUDA 13's ptxas
/// goes past 48 KiB.
pub const SHARED_BYTES: [(u64, Requirement); 4] = [
    (16 << 10, Requirement::ANY),
    (48 << 10, FERMI),
    (99 << 10, Requirement("90a 100a 103a 110a 120a 121a")),
    (227 << 10, Requirement("90a 100a 103a 110a")),
];

/// The same for a kernel's parameters.
pub const PARAMETER_BYTES: [(u64, Requirement); 4] =
    [(256, Requirement::ANY), (4096, FERMI), (4352, Requirement("35+")), (32764, Requirement("70+:8.1+"))];

/// The targets that allow `bytes`.
pub fn requirement_of(sizes: &[(u64, Requirement)], bytes: u64) -> Requirement {
    sizes.iter().find(|(size, _)| bytes <= *size).map_or(Requirement::NEVER, |&(_, requirement)| requirement)
}

/// The most that `target` allows, or that any target does.
pub fn limit_on(sizes: &[(u64, Requirement)], target: Option<Target>) -> u64 {
    sizes
        .iter()
        .filter(|(_, requirement)| target.is_none_or(|target| requirement.allows(target)))
        .map(|&(size, _)| size)
        .max()
        .unwrap_or(0)
}
