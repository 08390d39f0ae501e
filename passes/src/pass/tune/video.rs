//! clang's header writes `__vadd4` and its kin as video instructions, which ptxas emulates byte by byte on any recent card. Our own
//! bit logic for them takes a third as long.

use crate::analysis::mangling::static_name;
use crate::analysis::ptx_text;
use crate::emit::builtins::{self, Builtin};
use crate::emit::toolkit::{Call, Device};
use crate::job::{Job, front_end};
use crate::llvm::{Builder, Function, Inst, Signedness};

/// Later cards have no video instruction but `vabsdiff4`.
const FIRST_WITHOUT: u16 = 50;

pub fn run(job: &mut Job) {
    let target = job.target();
    if !front_end::is_offload(job.module) || target.is_none_or(|target| target.sm.number < FIRST_WITHOUT) {
        return;
    }
    let wrappers: Vec<_> = job.module.definitions().filter_map(|it| Some((it, builtin_of(it)?))).collect();
    for (wrapper, builtin) in wrappers {
        for call in wrapper.calls().into_iter().filter(|call| call.call_type() == wrapper.value_type()) {
            if job.may_simplify(call.function()) {
                super::TUNED.rewrote(job, call, || format!("{} becomes bit logic", builtin.name));
                let builder = Builder::before(call);
                let arguments = builder.arguments_of(call);
                let signs = vec![Signedness::Unsigned; arguments.len()];
                let lowering = Call { device: Device { builder, target }, arguments, signs, result: call.ty() };
                call.replace(lowering.as_result((builtin.lower)(&lowering)));
            }
        }
    }
}

fn builtin_of(wrapper: Function) -> Option<&'static Builtin> {
    let name = (wrapper.is_local() && wrapper.has_attribute("alwaysinline")).then(|| wrapper.name())?;
    let &[builtin] = builtins::overloads(static_name(&name).filter(|name| name.starts_with("__v"))?) else {
        return None;
    };
    let word = wrapper.module().int(32);
    let has_its_type = wrapper.value_type() == word.function(&vec![word; builtin.parameters.len()]);
    // A comparison calls the function that sets its bits.
    let callees = wrapper.instructions().filter_map(Inst::callee).filter(|callee| !callee.is_declaration());
    (has_its_type && callees.chain([wrapper]).flat_map(Function::instructions).any(is_video)).then_some(builtin)
}

fn is_video(call: Inst) -> bool {
    call.assembly().is_some_and(|it| ptx_text::statements(&it.text).iter().any(|it| it.mnemonic.starts_with('v')))
}
