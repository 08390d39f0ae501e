//! Measures loops with LLVM's scalar evolution.

use super::sys::prelude::*;
use super::{Block, Function, Value};
use std::ffi::c_void;

unsafe extern "C" {
    fn np_evolution_new(function: LLVMValueRef) -> *mut c_void;
    fn np_evolution_free(evolution: *mut c_void);
    fn np_is_widened(evolution: *mut c_void, header: LLVMBasicBlockRef) -> bool;
    fn np_mark_widened(evolution: *mut c_void, header: LLVMBasicBlockRef);
    fn np_measure_loop(
        evolution: *mut c_void,
        header: LLVMBasicBlockRef,
        pointers: *const Value,
        count: usize,
        out: *mut Value,
    ) -> bool;
}

/// An analysis of one function. Drop it before changing the function's blocks.
pub struct Evolution(*mut c_void);

/// Values that are available before a loop. Counts and strides are `i64`.
pub struct Measures {
    /// True at run time if an index wraps, so that the rest does not hold.
    pub wraps: Value,
    pub trips: Value,
    /// Each pointer's first value, and the bytes that it moves in a trip.
    pub walks: Vec<(Value, Value)>,
}

impl Evolution {
    pub fn of(function: Function) -> Evolution {
        assert!(!function.is_declaration());
        Evolution(unsafe { np_evolution_new(function.raw()) })
    }

    /// Whether `header` starts a loop that no vectoriser has taken.
    pub fn is_scalar_loop(&self, header: Block) -> bool {
        !unsafe { np_is_widened(self.0, header.0) }
    }

    pub fn mark_widened(&self, header: Block) {
        assert!(self.is_scalar_loop(header));
        unsafe { np_mark_widened(self.0, header.0) }
    }

    /// Computes the measures in the loop's preheader. `None`, with nothing changed, if one cannot be told.
    pub fn measure(&self, header: Block, pointers: &[Value]) -> Option<Measures> {
        assert!(self.is_scalar_loop(header) && pointers.iter().all(|each| each.ty().address_space().is_some()));
        let mut out = vec![Value(std::ptr::null_mut()); 2 + 2 * pointers.len()];
        unsafe { np_measure_loop(self.0, header.0, pointers.as_ptr(), pointers.len(), out.as_mut_ptr()) }.then(|| {
            Measures { wraps: out[0], trips: out[1], walks: out[2..].chunks(2).map(|two| (two[0], two[1])).collect() }
        })
    }
}

impl Drop for Evolution {
    fn drop(&mut self) {
        unsafe { np_evolution_free(self.0) }
    }
}
