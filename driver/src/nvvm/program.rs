//! What an `nvvmProgram` holds, and the codes of `nvvmResult`.

use crate::protocol::{Failure, Message, Module, Product, Request, Response};
use crate::worker;
use std::ffi::{CStr, c_int};

pub const SUCCESS: c_int = 0;
pub const OUT_OF_MEMORY: c_int = 1;
pub const IR_VERSION_MISMATCH: c_int = 3;
pub const INVALID_INPUT: c_int = 4;
pub const INVALID_PROGRAM: c_int = 5;
pub const INVALID_IR: c_int = 6;
pub const INVALID_OPTION: c_int = 7;
pub const NO_MODULE_IN_PROGRAM: c_int = 8;
pub const COMPILATION: c_int = 9;

/// By code.
pub const RESULT_NAMES: [&CStr; 11] = [
    c"NVVM_SUCCESS",
    c"NVVM_ERROR_OUT_OF_MEMORY",
    c"NVVM_ERROR_PROGRAM_CREATION_FAILURE",
    c"NVVM_ERROR_IR_VERSION_MISMATCH",
    c"NVVM_ERROR_INVALID_INPUT",
    c"NVVM_ERROR_INVALID_PROGRAM",
    c"NVVM_ERROR_INVALID_IR",
    c"NVVM_ERROR_INVALID_OPTION",
    c"NVVM_ERROR_NO_MODULE_IN_PROGRAM",
    c"NVVM_ERROR_COMPILATION",
    c"NVVM_ERROR_CANCELLED",
];

#[derive(Default)]
pub struct Program {
    pub modules: Vec<Module>,
    pub result: Vec<u8>,
    pub log: Vec<u8>,
}

impl Program {
    /// Carries out a request, or takes the refusal of its options. `log` writes the messages down.
    pub fn run(&mut self, request: Result<Request, Response>, log: fn(&[Message]) -> String) -> c_int {
        let only_verifies = request.as_ref().is_ok_and(|request| request.product == Product::Nothing);
        let Response { output, messages } = match request {
            Ok(_) if self.modules.iter().all(|module| module.is_lazy) => Response::failed(
                Failure::NoModule,
                "there is no module to compile",
                "add one that is not a lazy library",
            ),
            Ok(request) => worker::ask(&request, &self.modules),
            Err(refusal) => refusal,
        };
        self.log = log(&messages).into_bytes();
        let code = match output.as_ref() {
            Ok(_) => SUCCESS,
            Err(Failure::BadOption) => INVALID_OPTION,
            Err(Failure::NoModule) => NO_MODULE_IN_PROGRAM,
            Err(Failure::OtherNvvmVersion) => IR_VERSION_MISMATCH,
            Err(_) if only_verifies => INVALID_IR,
            Err(_) => COMPILATION,
        };
        if !only_verifies {
            self.result = output.unwrap_or_default();
        }
        code
    }
}
