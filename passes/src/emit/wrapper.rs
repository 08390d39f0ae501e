//! Gives an address to a function that has none on the device, because its calls are lowered or the driver serves them.

use crate::llvm::{Function, Inst};

/// Makes the declaration `wrapper` pass its arguments on to `callee`, and sends `direct_calls` straight there.
pub fn forward<'m>(wrapper: Function<'m>, callee: Function<'m>, direct_calls: impl IntoIterator<Item = Inst<'m>>) {
    direct_calls.into_iter().for_each(|call| call.redirect(callee));
    // A definition may not have a declaration's debug information.
    wrapper.clear_metadata();
    wrapper.define(|builder, parameters| builder.call(callee, parameters));
}

/// Adds a wrapper of this name, which takes over every use of `function` but `direct_calls`.
pub fn wrap<'m>(function: Function<'m>, name: &str, direct_calls: Vec<Inst<'m>>) {
    let wrapper = function.module().add_function(name, function.value_type());
    function.replace_uses(wrapper);
    forward(wrapper, function, direct_calls);
}
