//! Who will define a function that the module only declares.

use super::math;
use crate::emit::c_library;
use crate::llvm::Function;
use crate::tables::{stdio, symbols};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Supplier {
    /// The back end: it is an intrinsic.
    BackEnd,
    /// ptxas and the driver, as for `vprintf` and `malloc`.
    Driver,
    /// They too, but for dynamic parallelism, cooperative groups and clusters, so it may hold a barrier.
    DeviceRuntime,
    /// libdevice, or our own math.
    Math,
    /// Our `printf` and C library, unless the user links others.
    CLibrary,
    OtherUnit,
}

impl Supplier {
    pub fn of(declaration: Function) -> Supplier {
        match declaration.name().as_str() {
            name if name.starts_with("llvm.") => Supplier::BackEnd,
            name if symbols::DRIVER_FUNCTIONS.contains(&name) => Supplier::Driver,
            name if symbols::is_supplied(name) => Supplier::DeviceRuntime,
            name if name.starts_with("__nv_") || math::Symbol::of(declaration).is_some() => Supplier::Math,
            name if name.starts_with("__nv")
                || stdio::FUNCTIONS.iter().any(|row| row.name == name)
                || c_library::supplies(name) =>
            {
                Supplier::CLibrary
            }
            _ => Supplier::OtherUnit,
        }
    }
}
