//! Reads several modules, and links them into one.

use crate::input::located;
use crate::{Context, Diagnostic, Input, Refusal, Settings, log, machine};
use nvptx_passes::inkwell::module::{Linkage, Module};
use nvptx_passes::inkwell::passes::PassBuilderOptions;
use nvptx_passes::inkwell::values::GlobalValue;
use nvptx_passes::inkwell::{DLLStorageClass, GlobalVisibility};
use std::collections::HashMap;

/// What a definition is to be once all modules are linked. A later variant wins over an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Internal,
    LinkOnce,
    LinkOnceOdr,
    AsWritten,
}

/// LLVM's linker drops a `linkonce` definition that nothing uses yet, which would make the modules' order matter. So each
/// one is weak while they are linked, and so is all of a lazy module.
pub fn read_and_link<'c>(context: &'c Context, inputs: &[Input], settings: &Settings) -> Result<Module<'c>, Refusal> {
    let machine = machine::any();
    let read = |input: &Input| {
        let module = input.read(context, &machine).map_err(log::refuse(Refusal::InvalidIr))?;
        if settings.checks_nvvm_version {
            input.check_nvvm_version(&module).map_err(log::refuse(Refusal::OtherNvvmVersion))?;
        }
        Ok(module)
    };
    let mut modules: Vec<_> = inputs.iter().map(|input| (input, read(input))).collect();
    modules.sort_by_key(|(input, _)| input.is_lazy);
    let modules = modules.into_iter().map(|(input, module)| Ok((input, module?))).collect::<Result<Vec<_>, _>>()?;

    let mut fates = HashMap::new();
    let mut whole: Option<Module> = None;
    for (input, module) in modules {
        weaken(&module, input.is_lazy, &mut fates);
        match &whole {
            None => whole = Some(module),
            Some(whole) => {
                // The linker warns of triples that differ only in their vendor.
                module.set_triple(&whole.get_triple());
                let linked = whole.link_in_module(module);
                linked
                    .map_err(|why| link_error(input, &why.to_string_lossy()))
                    .map_err(log::refuse(Refusal::InvalidIr))?
            }
        }
    }
    let nothing = || Box::new(Diagnostic::error("there is no module to compile", "give one besides libdevice"));
    let whole = whole.ok_or_else(nothing).map_err(log::refuse(Refusal::InvalidIr))?;
    definitions(&whole).for_each(|symbol| settle(symbol, fates.get(symbol.get_name().to_bytes())));
    if inputs.len() > 1 {
        whole.run_passes("globaldce", &machine, PassBuilderOptions::create()).expect("LLVM has this pass");
    }
    Ok(whole)
}

fn definitions<'c>(module: &Module<'c>) -> impl Iterator<Item = GlobalValue<'c>> {
    let functions = module.get_functions().map(|function| function.as_global_value());
    functions.chain(module.get_globals()).filter(|symbol| !symbol.is_declaration())
}

fn weaken(module: &Module, is_lazy: bool, fates: &mut HashMap<Vec<u8>, Fate>) {
    for symbol in definitions(module) {
        let (fate, meanwhile) = match symbol.get_linkage() {
            Linkage::Internal | Linkage::Private | Linkage::Appending | Linkage::AvailableExternally => continue,
            _ if is_lazy => (Fate::Internal, Linkage::WeakAny),
            Linkage::LinkOnceAny => (Fate::LinkOnce, Linkage::WeakAny),
            Linkage::LinkOnceODR => (Fate::LinkOnceOdr, Linkage::WeakODR),
            written => (Fate::AsWritten, written),
        };
        symbol.set_linkage(meanwhile);
        let known = fates.entry(symbol.get_name().to_bytes().to_vec()).or_insert(fate);
        *known = fate.max(*known);
    }
}

fn settle(symbol: GlobalValue, fate: Option<&Fate>) {
    // A local symbol may have the name of another module's exported one.
    match fate.filter(|_| matches!(symbol.get_linkage(), Linkage::WeakAny | Linkage::WeakODR)) {
        Some(Fate::Internal) => {
            symbol.set_visibility(GlobalVisibility::Default);
            symbol.set_dll_storage_class(DLLStorageClass::Default);
            symbol.set_linkage(Linkage::Internal);
        }
        Some(Fate::LinkOnce) => symbol.set_linkage(Linkage::LinkOnceAny),
        Some(Fate::LinkOnceOdr) => symbol.set_linkage(Linkage::LinkOnceODR),
        Some(Fate::AsWritten) | None => {}
    }
}

/// LLVM writes `Linking globals named 'f': symbol multiply defined!`.
fn link_error(input: &Input, why: &str) -> Box<Diagnostic> {
    let twice =
        why.strip_prefix("Linking globals named '").and_then(|rest| rest.strip_suffix("': symbol multiply defined!"));
    match twice {
        Some(symbol) => located(
            input.place_of_definition(symbol),
            format!("{} is defined in an earlier module too", nvptx_passes::demangle(symbol)),
            "keep one definition, or give all of them the linkage linkonce_odr",
        ),
        None => located(
            input.place(0, 0),
            format!("the module cannot be linked to the earlier ones: {}", why.trim_end()),
            "make all the modules with the same front end and flags",
        ),
    }
}
