//! The one function that the Python package needs beyond libNVVM's. It is no part of the public interface.

use crate::choices::Choices;
use crate::nvvm::{self, Handle, Program};
use crate::own_file::c_strings;
use crate::protocol::{Failure, Message, Product, Response};
use clap::Parser;
use serde_json::{Value, json};
use std::ffi::{OsStr, c_char, c_int};

/// Like `nvvmCompileProgram`, but it takes the command's options, and its log is JSON.
///
/// # Safety
/// As for `nvvmCompileProgram`.
#[unsafe(no_mangle)]
unsafe extern "C" fn nvptxcCompileProgram(program: Handle, count: c_int, options: *const *const c_char) -> c_int {
    let compile = |program: &mut Program| {
        let options = unsafe { c_strings(count, options) }.unwrap_or_default();
        let choices = Choices::try_parse_from([OsStr::new("")].into_iter().chain(options));
        program.run(choices.map(|choices| choices.request(Product::Ptx)).map_err(refusal), as_json)
    };
    unsafe { nvvm::with(program, compile) }
}

fn refusal(error: clap::Error) -> Response {
    let why = std::error::Error::source(&error).map_or_else(|| error.kind().to_string(), ToString::to_string);
    Response::failed(Failure::BadOption, why, "`help(nvptx_passes.compile)` lists the arguments")
}

fn as_json(messages: &[Message]) -> String {
    let one = |message: &Message| json!({ "kind": message.kind.word(), "place": message.place, "message": message.body, "text": message.to_string() });
    messages.iter().map(one).collect::<Value>().to_string()
}
