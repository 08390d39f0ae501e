//! `libnvptxc.so`, through the functions of `nvvm.h`.
#![allow(unsafe_code)]

mod beside_libnvvm;
mod host;
mod library;
mod linking;

use gpu_runner::Arg;

const COMPILATION: i32 = 9;

/// A module as libNVVM wants it. `@k(float*)` is a kernel.
fn module(body: &str) -> String {
    let kernel = "!nvvm.annotations = !{!90}\n!90 = !{void (float*)* @k, !\"kernel\", i32 1}";
    format!(
        "target triple = \"nvptx64-nvidia-cuda\"\n\
         target datalayout = \"e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-\
         f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64\"\n\
         {body}\n!nvvmir.version = !{{!91}}\n!91 = !{{i32 2, i32 0, i32 3, i32 2}}\n{}",
        if body.contains("define void @k(") { kernel } else { "" }
    )
}

/// A kernel that loads `%x`, `%y` and `%z`, and stores `%r` in place of the first.
fn kernel(declarations: &str, code: &str) -> String {
    module(&format!(
        "{declarations}
         define void @k(float* %p) {{
           %q = getelementptr float, float* %p, i64 1
           %s = getelementptr float, float* %p, i64 2
           %x = load float, float* %p
           %y = load float, float* %q
           %z = load float, float* %s
           {code}
           store float %r, float* %p
           ret void
         }}"
    ))
}

fn call_of(name: &str) -> String {
    kernel(&format!("declare float @{name}(float)"), &format!("%r = call float @{name}(float %x)"))
}

fn value(ptx: &str, mut operands: [f32; 3]) -> f32 {
    let arguments: &mut [Arg] = gpu_runner::args![&mut operands];
    ptx_interpreter::Module::load(&[ptx]).unwrap().run("k", 1.into(), arguments, Default::default()).unwrap().unwrap();
    operands[0]
}
