//! Rewrites of loops that several passes share. The passes decide, and these carry it out.

pub mod batches;
pub mod copier;
