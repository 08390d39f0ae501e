//! The names inside C++'s and OpenCL's mangled symbols. Only a function outside any namespace or class has one here.

/// The name in `_Z6__dp4aiii`.
pub fn global_name(symbol: &str) -> Option<&str> {
    counted_name(symbol.strip_prefix("_Z")?)
}

/// The name in `_ZL12__iAtomicAddPii`, which is a `static` function.
pub fn static_name(symbol: &str) -> Option<&str> {
    counted_name(symbol.strip_prefix("_ZL")?)
}

fn counted_name(text: &str) -> Option<&str> {
    let (length, rest) = text.split_at(text.find(|character: char| !character.is_ascii_digit())?);
    rest.get(..length.parse().ok()?)
}
