//! The types that OpenCL's generic functions are declared for, and the functions that are not supplied.

use super::builtins::Scalar::{self, Double, Float, Half, Signed, Unsigned};
use super::ptx_words::Rounding;

/// Each element type with its name, the integers first.
pub const ELEMENTS: [(&str, Scalar); 11] = [
    ("char", Signed(8)),
    ("uchar", Unsigned(8)),
    ("short", Signed(16)),
    ("ushort", Unsigned(16)),
    ("int", Signed(32)),
    ("uint", Unsigned(32)),
    ("long", Signed(64)),
    ("ulong", Unsigned(64)),
    ("half", Half),
    ("float", Float),
    ("double", Double),
];

/// Which of those a function is declared for.
pub type Elements = fn(Scalar) -> bool;

pub const NUMBERS: Elements = |_| true;
pub const INTEGERS: Elements = |it| matches!(it, Signed(_) | Unsigned(_));
pub const SIGNED: Elements = |it| matches!(it, Signed(_));
pub const WORDS: Elements = |it| matches!(it, Signed(32) | Unsigned(32));
pub const BELOW_LONG: Elements = |it| matches!(it, Signed(..64) | Unsigned(..64));
pub const REALS: Elements = |it| !INTEGERS(it);
pub const FLOATS: Elements = |it| it == Float;
pub const ABOVE_HALF: Elements = |it| matches!(it, Float | Double);

pub const WIDTHS: &[u32] = &[1, 2, 3, 4, 8, 16];
pub const POINT_WIDTHS: &[u32] = &[1, 2, 3, 4];
pub const SHUFFLE_WIDTHS: &[u32] = &[2, 4, 8, 16];

/// How a name ends, and the rounding that it asks for.
pub const ROUNDINGS: [(&str, Option<Rounding>); 5] = [
    ("", None),
    ("_rte", Some(Rounding::Nearest)),
    ("_rtz", Some(Rounding::TowardZero)),
    ("_rtp", Some(Rounding::Up)),
    ("_rtn", Some(Rounding::Down)),
];

/// A feature beyond OpenCL C 1.2.
pub struct Unsupplied {
    pub feature: &'static str,
    pub help: &'static str,
    /// One that ends in `*` is a prefix. One that starts with `__` is clang's C name for the function.
    names: &'static str,
}

const UNSUPPLIED: &[Unsupplied] = &[
    Unsupplied {
        feature: "OpenCL 2's pipes",
        help: "pass the data in a global buffer, with an atomic counter for its end",
        names: "__read_pipe* __write_pipe* __reserve_read_pipe __reserve_write_pipe __commit_read_pipe \
                __commit_write_pipe __work_group_reserve_* __work_group_commit_* __sub_group_reserve_* \
                __sub_group_commit_* __get_pipe_* is_valid_reserve_id",
    },
    Unsupplied {
        feature: "OpenCL 2's launches from the device",
        help: "launch the kernel from the host",
        names: "__enqueue_kernel* __get_kernel_* enqueue_marker get_default_queue ndrange_1D ndrange_2D ndrange_3D \
                create_user_event retain_event release_event is_valid_event set_user_event_status \
                capture_event_profiling_info",
    },
    Unsupplied {
        feature: "OpenCL 2's work-group functions",
        help: "exchange the values through local memory, with barriers",
        names: "work_group_all work_group_any work_group_broadcast work_group_reduce_* work_group_scan_*",
    },
    Unsupplied {
        feature: "OpenCL 2's atomics",
        help: "use atomic_add and the other atomics of OpenCL 1.2, with mem_fence",
        names: "atomic_init atomic_load atomic_store atomic_exchange atomic_compare_exchange_strong \
                atomic_compare_exchange_weak atomic_fetch_add atomic_fetch_sub atomic_fetch_and atomic_fetch_or \
                atomic_fetch_xor atomic_fetch_min atomic_fetch_max atomic_flag_test_and_set atomic_flag_clear \
                atomic_work_item_fence",
    },
    Unsupplied {
        feature: "OpenCL 2's tests of generic pointers",
        help: "give the pointer's type its address space",
        names: "__to_global __to_local __to_private get_fence",
    },
    Unsupplied {
        feature: "OpenCL's sub-groups",
        help: "exchange the values through local memory, or declare CUDA's warp functions, such as __shfl_sync",
        names: "sub_group_* intel_sub_group_* get_sub_group_* get_max_sub_group_size get_num_sub_groups \
                get_enqueued_num_sub_groups",
    },
    Unsupplied {
        feature: "OpenCL's integer dot products",
        help: "write the sum of the products, which becomes dp4a",
        names: "dot_acc_sat dot_acc_sat_4x8packed_* dot_4x8packed_*",
    },
];

/// The feature that a function belongs to, by its name with no mangling.
pub fn unsupplied(name: &str) -> Option<&'static Unsupplied> {
    let name = name.strip_suffix("_explicit").unwrap_or(name);
    let matches = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix));
    UNSUPPLIED.iter().find(|row| row.names.split_whitespace().any(matches))
}

/// What clang appends to a function's name in its C name, from the last to the first.
pub const C_NAME_ENDINGS: [&str; 8] = ["_2", "_4", "_ro", "_wo", "_impl", "_varargs", "_events", "_basic"];
