//! Calls of printf and its family, as front ends leave them before lowering.

use super::Writer;
use super::types::{DOUBLE, I32, I64, Ty, scalar};

/// Lengths and conversions, and the types that may be passed for them.
const CONVERSIONS: &[(&str, &str)] = &[
    ("d|u|x|hd|hhd|hhu|c|b|o|w16d", "i32|i32|i32|i8|i16|i1|i64"),
    ("ld|llu|zu|jd|td|lx|lb", "i64|i64|i64|i32"),
    ("f|g|e|a|lf|Lf", "double|double|float|half|bfloat"),
    ("s|s|p", "ptr"),
];

impl Writer {
    /// A pointer to a constant string.
    pub(super) fn text(&mut self, bytes: &[u8]) -> String {
        let name = self.fresh("@.text");
        let escape = |&byte: &u8| match byte {
            b' ' | b'#'..=b'Z' | b'_'..=b'z' => char::from(byte).to_string(),
            _ => format!("\\{byte:02X}"),
        };
        let (length, escaped) = (bytes.len() + 1, bytes.iter().map(escape).collect::<String>());
        let space = self.word("0|0|1|4");
        self.definitions +=
            &format!("{name} = private addrspace({space}) constant [{length} x i8] c\"{escaped}\\00\"\n");
        match space {
            "0" => format!("ptr {name}"),
            _ => format!("ptr addrspacecast (ptr addrspace({space}) {name} to ptr)"),
        }
    }

    fn string(&mut self) -> String {
        if self.rng.bool() {
            return self.generic_pointer();
        }
        let text = self.word("|a|100%d|some text\n");
        self.text(text.as_bytes())
    }

    fn directive(&mut self, arguments: &mut Vec<String>) -> String {
        if self.one_in(20) {
            arguments.push(self.value(Ty { scalar: "float", lanes: 4 }).to_string());
            return "%v4hlf".into();
        }
        let (conversions, types) = self.pick(CONVERSIONS);
        let modifiers = [self.word("||||-|0|+#|'"), self.word("|||7|300|*"), self.word("|||.|.3|.300|.*")].concat();
        for _ in modifiers.matches('*') {
            arguments.push(self.value(I32).to_string());
        }
        arguments.push(match self.word(types) {
            "ptr" => self.string(),
            name => self.value(scalar(name)).to_string(),
        });
        format!("%{modifiers}{}", self.word(conversions))
    }

    pub(super) fn print(&mut self) {
        let call = match self.rng.u32(..10) {
            0 => {
                let text = self.string();
                self.call(I32, "puts", &[text], "")
            }
            1 => {
                let character = self.value(I32).to_string();
                self.call(I32, "putchar", &[character], "")
            }
            2 => {
                self.declarations.insert("stdout".into(), "@stdout = external global ptr\n".into());
                let stream = format!("ptr {}", self.temporary("load ptr, ptr @stdout"));
                let arguments = [self.string(), self.value(I64).to_string(), self.value(I64).to_string(), stream];
                self.call(I64, "fwrite", &arguments, "")
            }
            _ => self.printf(),
        };
        let returned = self.temporary(&call);
        if self.one_in(8) {
            self.line(format!("store {} {returned}, ptr %data", if call.contains("@fwrite") { I64 } else { I32 }));
        }
    }

    fn printf(&mut self) -> String {
        let (mut arguments, mut format) = (Vec::new(), String::new());
        for _ in 0..if self.one_in(60) { 34 } else { self.rng.u32(..4) } {
            format += &self.directive(&mut arguments);
            format += self.word("| |%%|é|\n");
        }
        if self.one_in(12) {
            format = "%2$f %1$*3$d %2$a".into();
            arguments = [I32, DOUBLE, I32].map(|ty| self.value(ty).to_string()).into();
        }
        let mut bytes = format.into_bytes();
        if !bytes.is_empty() && self.one_in(25) {
            let at = self.rng.usize(..bytes.len());
            bytes[at] = self.pick(b"%$*n\0\xff9");
        }
        let mut format = self.text(&bytes);
        if self.one_in(6) {
            let (condition, other) = (self.value(scalar("i1")), self.string());
            format = format!("ptr {}", self.temporary(format!("select {condition}, {format}, {other}")));
        }
        arguments.insert(0, format);
        self.declarations.insert("printf".into(), "declare i32 @printf(ptr, ...)\n".into());
        format!("call i32 (ptr, ...) @printf({})", arguments.join(", "))
    }
}
