//! Programs of several modules.

use crate::library::{OURS, libdevice};
use crate::{COMPILATION, call_of, kernel, module, value};

fn adding(linkage: &str, name: &str, amount: f32, inner: Option<&str>) -> String {
    let (declaration, call) = match inner {
        Some(inner) => (format!("declare float @{inner}(float)"), format!("call float @{inner}(float %x)")),
        None => (String::new(), "fadd float %x, 0.0".to_owned()),
    };
    module(&format!(
        "{declaration}\ndefine {linkage} float @{name}(float %x) noinline {{
           %y = {call}\n%r = fadd float %y, {amount:?}\nret float %r }}"
    ))
}

#[test]
fn the_order_of_modules_does_not_matter() {
    let modules = [
        call_of("outer"),
        adding("linkonce_odr", "outer", 10.0, Some("inner")),
        adding("linkonce_odr", "inner", 100.0, None),
    ];
    for order in [[0, 1, 2], [2, 1, 0], [0, 2, 1], [1, 2, 0]] {
        let ptx = order.iter().fold(OURS.program(), |program, &at| program.with(&modules[at])).ptx("");
        assert_eq!(value(&ptx, [1.0; 3]), 111.0, "{order:?}");
    }
}

#[test]
fn a_lazy_module_gives_only_what_is_used_and_exports_nothing() {
    for options in ["", "-opt=0"] {
        let program = OURS.program().with_lazy(adding("", "inner", 100.0, None)).with(call_of("outer"));
        let ptx = program
            .with_lazy(adding("", "outer", 10.0, Some("inner")))
            .with_lazy(adding("", "unused", 0.0, None))
            .ptx(options);
        assert_eq!(value(&ptx, [1.0; 3]), 111.0);
        assert!(!ptx.contains("unused") && !ptx.contains(".visible .func") && !ptx.contains(".weak"), "{ptx}");
    }
}

#[test]
fn a_programs_own_definition_wins_over_a_lazy_one() {
    for linkage in ["", "weak", "linkonce_odr"] {
        let program = OURS.program().with_lazy(adding("", "f", 10.0, None)).with(call_of("f"));
        assert_eq!(value(&program.with(adding(linkage, "f", 100.0, None)).ptx(""), [1.0; 3]), 101.0);
    }
}

#[test]
fn a_libdevice_among_the_modules_is_the_one_that_is_used() {
    let (ir, nowhere) = (call_of("__nv_erff"), "-nvptx-passes=libdevice=/nowhere");
    for program in [OURS.program().with(&ir).with_lazy(libdevice()), OURS.program().with(libdevice()).with(&ir)] {
        let ptx = program.ptx(nowhere);
        assert!((value(&ptx, [0.5; 3]) - 0.520_499_9).abs() < 2e-7 && !ptx.contains("__nv_sinf"));
    }
    let program = OURS.program().with(&ir);
    assert_eq!(program.compile(nowhere), COMPILATION);
    assert!(program.log().contains("cannot read libdevice at '/nowhere'") && program.log().contains("pip install"));
}

#[test]
fn a_lazy_module_may_replace_one_function_of_libdevice() {
    let program = OURS.program().with(call_of("__nv_erff")).with_lazy(adding("", "__nv_erff", 10.0, None));
    assert_eq!(value(&program.with_lazy(libdevice()).ptx(""), [1.0; 3]), 11.0);
}

#[test]
fn void_may_be_declared_as_a_pointer() {
    let code = "%unused = call i8* @__nv_sincosf(float %x, float* %q, float* %s)\n%r = load float, float* %s";
    let ir = kernel("declare i8* @__nv_sincosf(float, float*, float*)", code);
    for options in ["", "-opt=0"] {
        let ptx = OURS.program().with(&ir).with_lazy(libdevice()).ptx(options);
        assert!((value(&ptx, [0.5; 3]) - 0.5f32.cos()).abs() < 2e-7);
    }
}

#[test]
fn a_limit_on_registers_reaches_the_kernel() {
    assert!(OURS.program().with(call_of("llvm.fabs.f32")).ptx("-maxreg=40").contains(".maxnreg 40"));
}
