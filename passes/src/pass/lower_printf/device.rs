//! Calls the device's `vprintf`: the argument buffer, the format's constant and the stack that both need.

use crate::llvm::{Builder, Expr, Function, Module, Type, Value};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;

/// Marks the calls that this pass makes, so that another run neither changes them nor warns again.
pub const LOWERED: &str = "nvptx-lowered-printf";

pub fn vprintf_type(module: Module) -> Type {
    module.int(32).function(&[module.pointer(0); 2])
}

pub fn assertfail_type(module: Module) -> Type {
    let pointer = module.pointer(0);
    module.void().function(&[pointer, pointer, module.int(32), pointer, module.int(module.word_bits())])
}

pub fn call_vprintf<'b>(vprintf: Function, format: Expr<'b>, buffer: Expr<'b>) -> Expr<'b> {
    let status = format.builder.call(vprintf, &[generic(format), generic(buffer)]);
    let call = status.value.as_inst().expect("a call is an instruction");
    call.tag(LOWERED);
    if vprintf.is_declaration() {
        call.mark_as_output(false);
    }
    status
}

pub fn generic(pointer: Expr) -> Expr {
    pointer.convert(pointer.builder.module().pointer(0))
}

/// What the module's calls share.
pub struct Device<'m> {
    vprintf: Function<'m>,
    strings: RefCell<HashMap<Vec<u8>, Value<'m>>>,
}

impl<'b> Device<'b> {
    pub fn new(vprintf: Function) -> Device {
        Device { vprintf, strings: RefCell::default() }
    }

    pub fn string(&self, builder: &'b Builder, text: &[u8]) -> Expr<'b> {
        let module = builder.module();
        let add = || module.add_constant("printf_text", module.terminated_text(text), 0).into();
        builder.expr(*self.strings.borrow_mut().entry(text.to_vec()).or_insert_with(add))
    }

    pub fn print_list(&self, format: Expr<'b>, list: Expr<'b>) -> Expr<'b> {
        call_vprintf(self.vprintf, format, list)
    }

    pub fn print(&self, buffer: &StackArea<'b>, format: Expr<'b>, arguments: &[Expr<'b>]) -> Expr<'b> {
        self.print_list(format, buffer.pack(format.builder, arguments))
    }
}

/// One slot in a function's entry block, which each call uses afresh. It is as large as the hungriest needs.
#[derive(Default)]
pub struct StackArea<'m> {
    placeholder: Cell<Option<Value<'m>>>,
    used: Cell<u64>,
    size: Cell<u64>,
}

impl<'b> StackArea<'b> {
    pub fn rewind(&self) {
        self.used.set(0);
    }

    pub fn take(&self, builder: &'b Builder, size: u64, align: u64) -> Expr<'b> {
        let start = self.placeholder.get().unwrap_or_else(|| builder.stack_slot(builder.module().int(8), 8).value);
        self.placeholder.set(Some(start));
        let offset = self.used.get().next_multiple_of(align);
        self.used.set(offset + size);
        self.size.set(self.size.get().max(offset + size));
        let start = generic(builder.expr(start));
        if offset == 0 { start } else { start.offset(builder.i64(offset as i64)) }
    }

    /// Fills it with promoted arguments, each aligned to its size, and gives their address.
    pub fn pack(&self, builder: &'b Builder, arguments: &[Expr<'b>]) -> Expr<'b> {
        let module = builder.module();
        self.rewind();
        let mut start = None;
        for &argument in arguments {
            let size = module.size_of(argument.ty()).expect("a promoted argument has a size");
            let place = self.take(builder, size, size);
            place.store(argument);
            start.get_or_insert(place);
        }
        start.unwrap_or(builder.expr(module.pointer(0).zero()))
    }

    /// Gives the slot its size, now that it is known.
    pub fn finish(self, name: &str) {
        let Some(placeholder) = self.placeholder.get().and_then(Value::as_inst) else { return };
        let builder = Builder::before(placeholder);
        let slot = builder.stack_slot(builder.module().int(8).array(self.size.get()), 8);
        slot.value.set_name(name);
        placeholder.replace(slot);
    }
}
