//! The shape of a program: control flow, calls, variables, and kernels' attributes and parameters.

use crate::probes::{Probe, Sign, ir_type, kernel};

const HELPER: &str =
    "define void @probe_helper(ptr addrspace(1) %out) noinline {\nstore i32 1, ptr addrspace(1) %out\nret void\n}\n";

/// A key, the module's other definitions, and the kernel's body.
const PROGRAMS: [(&str, &str, &str); 10] = [
    ("kernel", "", ""),
    ("alloca.dynamic", "", "%slot = alloca i32, i64 %address\nstore ptr %slot, ptr addrspace(1) %out"),
    (
        "alias",
        "@probe_alias = alias void (ptr addrspace(1)), ptr @probe_helper",
        "call void @probe_alias(ptr addrspace(1) %out)",
    ),
    ("call.indirect", "", "%callee = load ptr, ptr addrspace(1) %out\ncall void %callee(ptr addrspace(1) %out)"),
    (
        "call.variadic",
        "define void @probe_variadic(i32 %count, ...) noinline {\nret void\n}",
        "call void (i32, ...) @probe_variadic(i32 1, i64 %address)",
    ),
    (
        "va_arg",
        "declare void @llvm.va_start(ptr)\ndefine i32 @probe_variadic(i32 %count, ...) noinline {\n%list = alloca ptr\n\
         call void @llvm.va_start(ptr %list)\n%first = va_arg ptr %list, i32\nret i32 %first\n}",
        "",
    ),
    (
        "indirectbr",
        "",
        "%zero = icmp eq i64 %address, 0\n%to = select i1 %zero, ptr blockaddress(@probe, %a), ptr blockaddress(@probe, %b)\n\
         indirectbr ptr %to, [label %a, label %b]\na:\nstore i32 0, ptr addrspace(1) %out\nbr label %b\nb:",
    ),
    (
        "asm.i128",
        "",
        "%wide = call i128 asm \"mov.b128 $0, {$1, $1};\", \"=q,l\"(i64 %address)\nstore i128 %wide, ptr addrspace(1) %out",
    ),
    ("initialiser.packed-pointer", "@probe_packed = addrspace(1) global <{i8, ptr}> <{i8 1, ptr @probe_helper}>", ""),
    ("initialiser.kernel-address", "@probe_address = addrspace(1) global ptr @probe", ""),
];

/// An attribute, its value, the annotation that says the same until LLVM 20, and the directive that must come of it.
const KERNEL_ATTRIBUTES: [(&str, &str, &str, &str); 3] = [
    ("cluster_dim", "\"nvvm.cluster_dim\"=\"2,1,1\"", ", !\"cluster_dim_x\", i32 2", ".reqnctapercluster"),
    ("maxclusterrank", "\"nvvm.maxclusterrank\"=\"2\"", ", !\"maxclusterrank\", i32 2", ".maxclusterrank"),
    (
        "blocksareclusters",
        "\"nvvm.blocksareclusters\" \"nvvm.cluster_dim\"=\"2,1,1\" \"nvvm.reqntid\"=\"32\"",
        "",
        ".blocksareclusters",
    ),
];

/// `i24` stands for the integers of up to 64 bits whose width is not a power of two, and `i96` for those up to 128.
const UNUSUAL_TYPES: [&str; 8] = ["i4", "i24", "i96", "i128", "i256", "f128", "ppcf128", "bf16"];

pub fn all() -> Vec<Probe> {
    let program = |(key, definitions, body): (&str, &str, &str)| {
        let helper = if definitions.contains("probe_helper") { HELPER } else { "" };
        Probe::of_ir(key, format!("{helper}{definitions}\n{}", kernel("", body)))
    };
    let mut probes = PROGRAMS.map(program).to_vec();
    for (name, attributes, annotation, directive) in KERNEL_ATTRIBUTES {
        let ir = kernel("", "").replacen(") {", &format!(") {attributes} {{"), 1);
        let ir = format!("{ir}\n!nvvm.annotations = !{{!0}}\n!0 = !{{ptr @probe{annotation}}}\n");
        probes.push(Probe::of_ir(format!("attribute.{name}"), ir).showing(&[Sign::Has(directive)]));
    }
    probes.push(Probe::of_ir("parameters.large", kernel(", ptr byval([32756 x i8]) %large", "")));
    for name in UNUSUAL_TYPES {
        let ty = ir_type(name);
        let keep = format!("store {ty} %value, ptr addrspace(1) %out");
        let load = format!("%value = load {ty}, ptr addrspace(1) %out");
        probes.push(Probe::of_ir(format!("parameter.kernel.{name}"), kernel(&format!(", {ty} %value"), &keep)));
        probes.push(program((
            &format!("parameter.function.{name}"),
            &format!("define {ty} @probe_identity({ty} %x) noinline {{\nret {ty} %x\n}}"),
            &format!("{load}\n%same = call {ty} @probe_identity({ty} %value)\nstore volatile {ty} %same, ptr addrspace(1) %out"),
        )));
        let value = match name {
            "f128" => "0xL00000000000000004000000000000000",
            "ppcf128" => "0xM40000000000000000000000000000000",
            "bf16" => "1.0",
            _ => "1",
        };
        probes.push(program((
            &format!("variable.{name}"),
            &format!("@probe_variable = addrspace(1) global {ty} {value}"),
            "",
        )));
        let table = format!("@probe_table = addrspace(1) global [1 x {ty}] [{ty} {value}]");
        probes.push(program((&format!("initialiser.element.{name}"), &table, "")));
    }
    probes
}
