//! Carries out one request.

use super::ptxas;
use crate::protocol::{Failure, Message, Module, Product, Request, Response};
use nvptx_compiler::{Compiled, Emit, Input, OptimizationLevel, Options, Refusal, Settings};

pub fn respond(request: &Request, modules: Vec<Module>) -> Response {
    let settings = match settings_for(request) {
        Ok(settings) => settings,
        Err(why) => {
            return Response::failed(Failure::BadOption, why, "separate parameters with ';', as in ftz;no-tune");
        }
    };
    let inputs = modules.into_iter().map(|Module { name, bytes, is_lazy }| Input { name, bytes, is_lazy });
    let Compiled { output, diagnostics, remarks, target } =
        nvptx_compiler::link_and_compile(inputs.collect(), &settings);
    let mut messages: Vec<_> = remarks.into_iter().map(Message::from).collect();
    messages.extend(diagnostics.into_iter().map(Message::from));
    let output =
        output.map_err(failure_of).and_then(|text| match target.filter(|_| request.product == Product::Cubin) {
            Some(target) => ptxas::assemble(&text, target.sm, request, &settings.options, &mut messages),
            None => Ok(text.into_bytes()),
        });
    Response { output, messages }
}

fn settings_for(request: &Request) -> Result<Settings, String> {
    let inherited = std::env::var_os("NVPTX_PASSES_PARAMETERS").unwrap_or_default();
    let mut options: Options = format!("{};{}", inherited.to_string_lossy(), request.parameters.join(";")).parse()?;
    options.libdevice = request.libdevice.as_ref().map(Into::into).or(options.libdevice);
    options.keep_remarks = request.wants_remarks;
    options.whole_program |= request.product == Product::Cubin && !ptxas::leaves_link(&request.ptxas_arguments);
    Ok(Settings {
        options,
        level: if request.optimize { OptimizationLevel::Aggressive } else { OptimizationLevel::None },
        emit: match request.product {
            Product::Ptx | Product::Cubin => Emit::Ptx,
            Product::Ir => Emit::Ir,
            Product::Requirements => Emit::Requirements,
            Product::Nothing => Emit::Nothing,
        },
        checks_nvvm_version: request.checks_nvvm_version,
        ..Settings::default()
    })
}

fn failure_of(refusal: Refusal) -> Failure {
    match refusal {
        Refusal::InvalidIr => Failure::InvalidIr,
        Refusal::OtherNvvmVersion => Failure::OtherNvvmVersion,
        Refusal::NoTarget => Failure::BadOption,
        Refusal::Unsupported => Failure::Unsupported,
        Refusal::Stopped => Failure::Stopped,
    }
}
