//! `nvptx-print-builtins`: writes `nvptx_builtins.h` to standard output.

use crate::emit::builtins::{self, BUILTINS, Builtin};
use crate::job::Job;
use crate::tables::builtins::Declared;

const TEMPLATE: &str = include_str!("header.h.in");
const WIDTH: usize = 120;

pub fn print_header(_: &mut Job) {
    let sections = BUILTINS.chunk_by(|a, b| a.section.title == b.section.title);
    print!("{}", TEMPLATE.replace("@DECLARATIONS@\n", &sections.map(declare_section).collect::<String>()));
}

fn declare_section(rows: &[Builtin]) -> String {
    let section = rows[0].section;
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for row in rows {
        let head = type_of(row);
        match groups.iter_mut().find(|(known, _)| *known == head) {
            Some((_, names)) => names.push(&row.name),
            None => groups.push((head, vec![&row.name])),
        }
    }
    let lines: String = groups.iter().map(|(head, names)| declare(head, names)).collect();
    match section.declared {
        Declared::Always | Declared::AsInMathH => format!("// {}\n{lines}\n", section.title),
        Declared::InCuda => format!("// {}\n#ifdef __CUDA__\n{lines}#endif\n\n", section.title),
        Declared::Never | Declared::OnlyByOpenCl => String::new(),
    }
}

/// A name with one meaning keeps C linkage.
fn type_of(row: &Builtin) -> String {
    let linkage = if builtins::overloads(&row.name).len() > 1 { "__NVPTX_OVERLOAD" } else { "__NVPTX_FUNCTION" };
    let parameters = if row.parameters.is_empty() { "void".to_owned() } else { row.parameters.join(", ") };
    let attribute = if row.section.declared == Declared::AsInMathH { " __attribute__((nothrow))" } else { "" };
    format!("{linkage}({}({parameters})){attribute}", row.result).replace("bool", "__NVPTX_BOOL")
}

fn declare(head: &str, names: &[&str]) -> String {
    let mut lines = vec![head.to_owned()];
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() + 2 <= WIDTH => *line += &format!(" {name},"),
            _ => lines.push(format!("    {name},")),
        }
    }
    let declaration = format!("{};\n", lines.join("\n").trim_end_matches(','));
    // clang 18 has no such type on this target.
    if head.contains("_Float16") { format!("#if __clang_major__ >= 19\n{declaration}#endif\n") } else { declaration }
}
