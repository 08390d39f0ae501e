//! libclc has no functions on halves for this target. These stand in for them, on its other functions.

use super::header::Overload;

fn width_of(ty: &str) -> &str {
    &ty[ty.trim_end_matches(|character: char| character.is_ascii_digit()).len()..]
}

/// A value in another type of its width, by the compiler's own conversion.
fn converted(value: &str, to: &str) -> String {
    if width_of(to).is_empty() { format!("({to}){value}") } else { format!("__builtin_convertvector({value}, {to})") }
}

/// The definition of `own_NAME`, if the overload is one that libclc lacks.
pub fn stand_in(Overload { result, name, parameters }: &Overload) -> Option<String> {
    let is_storage = name.starts_with('v') && name.contains("_half");
    if is_storage || !parameters.iter().chain([result]).any(|ty| ty.contains("half")) {
        return None;
    }
    let only_moves = ["select", "shuffle", "vload", "vstore"].iter().any(|word| name.contains(word));
    let argument = |(ty, value): (&String, char)| match ty.contains("half") {
        false => value.to_string(),
        true if ty.contains('*') => format!("({}){value}", ty.replace("half", "short")),
        true if only_moves => format!("as_{}({value})", ty.replace("half", "short")),
        true => converted(&value.to_string(), &ty.replace("half", "float")),
    };
    let arguments = parameters.iter().zip('a'..).map(argument).collect::<Vec<_>>().join(", ");
    let call = format!("{name}({arguments})");
    let body = match name.strip_prefix("convert_half") {
        Some(ending) => format!(
            "{result} h; vstore_half{ending}(convert_double{}({arguments}), 0, (half *)&h); return h",
            width_of(result)
        ),
        None if !result.contains("half") => format!("return {call}"),
        None if only_moves => format!("return as_{result}({call})"),
        None => format!("return {}", converted(&call, result)),
    };
    let list: Vec<_> = parameters.iter().zip('a'..).map(|(ty, value)| format!("{ty} {value}")).collect();
    Some(format!("__attribute__((overloadable)) {result} own_{name}({}) {{ {body}; }}\n", list.join(", ")))
}
