//! Turns NVPTX IR, as LLVM prints it, into IR for the host that calls the model for whatever only a GPU has.
//!
//! | in the module                  | the model's function                                    |
//! |--------------------------------|---------------------------------------------------------|
//! | `llvm.nvvm.add.rz.f`           | `nvvm_add_rz_f`                                         |
//! | `vprintf`                      | `model_vprintf`                                         |
//! | `asm "sub.rz.f32 $0, $1, $2;"` | `asm_sub_rz_f32`                                        |
//! | `asm "mov.u32 $0, %laneid;"`   | `asm_mov_u32_laneid`                                    |
//! | `asm` of several instructions  | `asm_` and their opcodes without `mov`s, joined by `__` |

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));)*
    };
}
patterns! {
    INTRINSIC = r"@llvm\.(nvvm\.[\w.]+)";
    ASSEMBLY = r#"asm (?:sideeffect )?"([^"]*)", "[^"]*""#;
    INSTRUCTION = r"(?:^|[;{])[\s{}]*([a-z][\w.]*)([^;]*)";
    LITERAL_OPERAND = r"[\s,]%?(\w+)";
    DEVICE_ATTRIBUTE = r#""target-(?:cpu|features)"="[^"]*""#;
    KERNEL = r#"^define .*void @("[^"]+"|[^(]+)\("#;
    PARAMETER_TYPE = r"^(?:ptr addrspace\(\d+\)|[<\[{].*[>\]}]|\S+)";
}

pub fn to_host(ir: &str) -> String {
    let mut host = String::new();
    let mut additions = BTreeSet::new();
    let (_, annotations) = ir.rsplit_once("\n!nvvm.annotations").unwrap_or_default();
    for line in ir.lines().filter(|line| !line.starts_with("target ")) {
        let mut line = line.to_owned();
        // A line with a string constant holds the user's text and nothing else of interest.
        if !line.contains("] c\"") {
            if line.starts_with("define ") {
                additions.extend(entry_point(&line, annotations));
            }
            if line.starts_with("attributes ") {
                line = DEVICE_ATTRIBUTE.replace_all(&line, "\"host\"").into_owned();
            }
            if line.contains("@llvm.nvvm.") {
                line = INTRINSIC.replace(&line, |name: &Captures| format!("@{}", identifier(&name[1]))).into_owned();
                line = line.replace(" immarg", "");
            }
            if line.contains(" asm ") {
                let call_model = |assembly: &Captures| {
                    let name = assembly_name(&assembly[1]);
                    // A call carries its own type, so the declaration need not match it.
                    additions.insert(format!("declare void @{name}()\n"));
                    format!("@{name}")
                };
                line = ASSEMBLY.replace(&line, call_model).into_owned();
            }
            line =
                line.replace("@vprintf(", "@model_vprintf(").replace(" ptx_kernel ", " ").replace(" ptx_device ", " ");
        }
        host.extend([&line, "\n"]);
    }
    host.extend(additions);
    host
}

fn identifier(dotted: &str) -> String {
    dotted.replace('.', "_")
}

fn assembly_name(template: &str) -> String {
    let template = template.replace("\\0A", " ").replace("\\09", " ");
    let instructions: Vec<_> = INSTRUCTION.captures_iter(&template).collect();
    let name = if let [only] = &instructions[..] {
        let literals = LITERAL_OPERAND.captures_iter(&only[2]).map(|operand| format!("_{}", &operand[1]));
        only[1].to_owned() + &literals.collect::<String>()
    } else {
        let opcodes = instructions.iter().map(|instruction| &instruction[1]);
        opcodes.filter(|opcode| !opcode.starts_with("mov.")).collect::<Vec<_>>().join("__")
    };
    format!("asm_{}", identifier(&name))
}

/// For a kernel's `define` line: `entry.NAME`, which calls it given pointers to its arguments, and `arity.NAME`.
fn entry_point(define: &str, annotations: &str) -> Option<String> {
    let kernel = KERNEL.captures(define)?;
    if !kernel[0].contains(" ptx_kernel ") && !annotations.contains(&format!("@{}, !\"kernel\"", &kernel[1])) {
        return None;
    }
    let name = kernel[1].trim_matches('"');
    let parameters = split_parameters(&define[kernel[0].len()..]);
    let mut body = String::new();
    let mut arguments = Vec::new();
    for (index, parameter) in parameters.iter().enumerate() {
        let (declared, _name) = parameter.rsplit_once(" %")?;
        body += &format!("  %slot{index} = getelementptr ptr, ptr %arguments, i32 {index}\n");
        body += &format!("  %address{index} = load ptr, ptr %slot{index}\n");
        if declared.contains("byval(") {
            arguments.push(format!("{declared} %address{index}"));
        } else {
            let ty = PARAMETER_TYPE.find(declared.split(" \"").next()?)?.as_str();
            body += &format!("  %value{index} = load {ty}, ptr %address{index}\n");
            arguments.push(format!("{declared} %value{index}"));
        }
    }
    let (arity, arguments) = (arguments.len(), arguments.join(", "));
    Some(format!(
        "@\"arity.{name}\" = constant i32 {arity}\n\
         define void @\"entry.{name}\"(ptr %arguments) {{\n{body}  call void @\"{name}\"({arguments})\n  ret void\n}}\n"
    ))
}

/// Splits the text after a parameter list's `(` at its own commas, up to its `)`.
fn split_parameters(text: &str) -> Vec<&str> {
    let (mut parameters, mut start, mut depth) = (Vec::new(), 0, 0);
    for (position, character) in text.char_indices() {
        match character {
            ',' | ')' if depth == 0 => {
                parameters.extend(Some(text[start..position].trim()).filter(|parameter| !parameter.is_empty()));
                start = position + 1;
                if character == ')' {
                    break;
                }
            }
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth -= 1,
            _ => {}
        }
    }
    parameters
}
