//! Special registers.

use crate::lanes::{Lanes, WARP_SIZE};

type Reader = fn(&Lanes, usize, usize) -> u64;

/// How to read the register for a lane. The card has one multiprocessor, and launches have no clusters.
pub fn special_register(name: &str) -> Option<impl Fn(&Lanes, usize) -> u64 + use<>> {
    let (name, axis) = name.strip_prefix('%').map(|name| name.split_once('.').unwrap_or((name, "x")))?;
    let axis = ["x", "y", "z"].iter().position(|known| *known == axis)?;
    let read: Reader = match name {
        "tid" => |lanes, lane, axis| lanes.thread(lane)[axis].into(),
        "ntid" => |lanes, _, axis| lanes.device.grid.threads[axis].into(),
        "ctaid" | "clusterid" => |lanes, _, axis| lanes.device.block[axis].into(),
        "nctaid" | "nclusterid" => |lanes, _, axis| lanes.device.grid.blocks[axis].into(),
        "laneid" => |_, lane, _| lane as u64,
        "warpid" => |lanes, _, _| u64::from(lanes.own.first_thread) / WARP_SIZE as u64,
        "nwarpid" => |_, _, _| 64,
        "lanemask_eq" => |_, lane, _| 1 << lane,
        "lanemask_lt" => |_, lane, _| (1 << lane) - 1,
        "lanemask_le" => |_, lane, _| (2 << lane) - 1,
        "lanemask_ge" => |_, lane, _| !0 << lane,
        "lanemask_gt" => |_, lane, _| !1 << lane,
        "clock" | "clock64" | "globaltimer" => |lanes, _, _| lanes.device.clock,
        "dynamic_smem_size" => |lanes, _, _| lanes.device.shared_bytes.into(),
        "smid" | "cluster_ctaid" | "cluster_ctarank" | "is_explicit_cluster" => |_, _, _| 0,
        "nsmid" | "gridid" | "cluster_nctaid" | "cluster_nctarank" => |_, _, _| 1,
        _ => return None,
    };
    Some(move |lanes: &Lanes, lane| read(lanes, lane, axis))
}
