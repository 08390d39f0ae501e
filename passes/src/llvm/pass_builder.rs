//! Adds Rust closures to the pipelines that LLVM builds. A panic in one aborts the host.

use super::sys::prelude::*;
use super::{AnalysisManager, c_string};
use inkwell::module::Module;
use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::Once;

// SAFETY: a closure is called with the argument that the shim's function of that name passes, and is dropped once. It lives
// as long as the builder or its pipelines do, which `'p` covers.
unsafe extern "C" {
    fn np_on_extension_points(builder: NonNull<c_void>, extend: RawClosure);
    fn np_on_peephole(builder: NonNull<c_void>, extend: RawClosure);
    fn np_on_pipeline_element(builder: NonNull<c_void>, parse: RawClosure);
    fn np_add_callback(passes: NonNull<c_void>, changes: RawClosure);
    fn np_feed_libm_to_all(passes: NonNull<c_void>, is_wanted: RawClosure);
    fn np_feed_libm(passes: NonNull<c_void>, is_wanted: RawClosure);
    fn np_declare_libm(name: *const c_char, device_name: *const c_char);
}

/// Invariant, or a closure could be left in a builder that outlives what it borrows.
type Lasting<'p> = PhantomData<fn(&'p ()) -> &'p ()>;

/// `llvm::PassBuilder`. Neither it nor the pipelines that it builds outlive `'p`.
pub struct PassBuilder<'p>(NonNull<c_void>, Lasting<'p>);

/// A list of module passes that is being built.
#[repr(transparent)]
pub struct ModulePasses<'p>(NonNull<c_void>, Lasting<'p>);

/// A list of function passes that is being built.
#[repr(transparent)]
pub struct FunctionPasses<'p>(NonNull<c_void>, Lasting<'p>);

/// The places where LLVM's default pipelines take passes. Only the shim makes these.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
#[expect(dead_code)]
pub enum ExtensionPoint {
    Start,
    EarlySimplification,
    OptimizerEarly,
    OptimizerLast,
    /// The two ends of a full LTO link, which has none of the others.
    LinkStart,
    LinkLast,
}

/// `llvm::ThinOrFullLTOPhase`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
#[expect(dead_code)]
pub enum LtoPhase {
    /// There is no LTO, or the extension point is not told.
    None,
    ThinPreLink,
    ThinPostLink,
    FullPreLink,
    FullPostLink,
}

#[repr(C)]
pub struct Extension<'p> {
    pub point: ExtensionPoint,
    pub phase: LtoPhase,
    /// False at `-O0`.
    pub optimize: bool,
    pub passes: ModulePasses<'p>,
}

#[repr(C)]
struct Element<'p> {
    text: *const c_char,
    passes: ModulePasses<'p>,
}

#[repr(C)]
struct Visit {
    module: LLVMModuleRef,
    analyses: NonNull<c_void>,
}

#[repr(C)]
struct RawClosure {
    state: *mut c_void,
    call: unsafe extern "C" fn(*mut c_void, *const c_void) -> bool,
    drop: unsafe extern "C" fn(*mut c_void),
}

impl RawClosure {
    fn new<Argument, F: Fn(&Argument) -> bool>(closure: F) -> RawClosure {
        unsafe extern "C" fn call<A, F: Fn(&A) -> bool>(state: *mut c_void, argument: *const c_void) -> bool {
            unsafe { (*state.cast::<F>())(&*argument.cast()) }
        }
        unsafe extern "C" fn drop<F>(state: *mut c_void) {
            _ = unsafe { Box::<F>::from_raw(state.cast()) };
        }
        RawClosure { state: Box::into_raw(Box::new(closure)).cast(), call: call::<Argument, F>, drop: drop::<F> }
    }

    fn for_effect<Argument>(closure: impl Fn(&Argument)) -> RawClosure {
        RawClosure::new(move |argument| {
            closure(argument);
            true
        })
    }

    fn on_module(closure: impl Fn(&Module) -> bool) -> RawClosure {
        RawClosure::new(move |&module| closure(&*unsafe { borrow(module) }))
    }
}

/// The host keeps its module.
unsafe fn borrow<'a>(module: LLVMModuleRef) -> ManuallyDrop<Module<'a>> {
    ManuallyDrop::new(unsafe { Module::new(module) })
}

impl<'p> PassBuilder<'p> {
    /// # Safety
    ///
    /// `raw` must point to an `llvm::PassBuilder` of the LLVM that this crate was built for. It must outlive the result,
    /// and neither it nor its pipelines may outlive `'p` or be used by another thread.
    pub unsafe fn from_raw(raw: NonNull<c_void>) -> Self {
        PassBuilder(raw, PhantomData)
    }

    pub(crate) fn on_extension_points(&self, extend: impl Fn(&Extension<'p>) + 'p) {
        unsafe { np_on_extension_points(self.0, RawClosure::for_effect(extend)) }
    }

    /// `extend` is called for the place after each run of InstCombine.
    pub(crate) fn on_peephole(&self, extend: impl Fn(&FunctionPasses<'p>) + 'p) {
        unsafe { np_on_peephole(self.0, RawClosure::for_effect(extend)) }
    }

    /// `parse` gets each element of a pipeline string, and says whether it knows it.
    pub(crate) fn on_pipeline_element(&self, parse: impl Fn(&str, &ModulePasses<'p>) -> bool + 'p) {
        let parse = move |it: &Element<'p>| parse(&unsafe { CStr::from_ptr(it.text) }.to_string_lossy(), &it.passes);
        unsafe { np_on_pipeline_element(self.0, RawClosure::new(parse)) }
    }
}

impl<'p> ModulePasses<'p> {
    /// Adds a pass that says whether it changed the module.
    pub fn add(&self, run: impl Fn(&Module, AnalysisManager) -> bool + 'p) {
        let run =
            move |it: &Visit| run(&*unsafe { borrow(it.module) }, unsafe { AnalysisManager::from_raw(it.analyses) });
        unsafe { np_add_callback(self.0, RawClosure::new(run)) }
    }

    /// Adds a pass that makes the declared libm functions available in each function's TargetLibraryInfo.
    pub fn feed_libm(&self, is_wanted: impl Fn(&Module) -> bool + 'p) {
        unsafe { np_feed_libm_to_all(self.0, RawClosure::on_module(is_wanted)) }
    }
}

impl<'p> FunctionPasses<'p> {
    pub fn feed_libm(&self, is_wanted: impl Fn(&Module) -> bool + 'p) {
        unsafe { np_feed_libm(self.0, RawClosure::on_module(is_wanted)) }
    }
}

/// Sets which C functions TargetLibraryInfo is fed, and their names on the device. Only the first call counts.
pub fn declare_libm(names: impl Iterator<Item = (String, String)>) {
    static DECLARED: Once = Once::new();
    DECLARED.call_once(|| {
        for (name, device_name) in names {
            unsafe { np_declare_libm(c_string(&name).as_ptr(), c_string(&device_name).as_ptr()) }
        }
    });
}
