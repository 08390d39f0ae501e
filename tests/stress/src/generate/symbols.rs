//! A module's variables and functions.

use super::types::I32;
use super::{Helper, Value, Writer};

const ATTRIBUTES: &str = "|||||noinline|noinline optnone|strictfp|minsize|sspstrong|\
    \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"|\"no-builtins\"";

impl Writer {
    pub(super) fn symbols(&mut self) {
        for _ in 0..self.rng.u32(..3) {
            self.variable();
        }
        for _ in 0..self.rng.u32(..3).saturating_sub(1) {
            self.helper();
        }
        let name = self.symbol_name();
        let parameters: Vec<_> = (0..self.rng.u32(..3)).map(|_| self.any_type()).collect();
        self.function("ptx_kernel void", &name, &parameters, 5, |_| "void".into());
        if self.one_in(20) {
            self.constructor();
        }
    }

    fn symbol_name(&mut self) -> String {
        let prefix = self.word("s|s|s|s|a.b|1st|é|_Z1f|with space");
        format!("\"{}\"", self.fresh(prefix))
    }

    /// A type and a constant of it.
    fn initialiser(&mut self, depth: u32) -> (String, String) {
        match self.rng.u32(..if depth < 2 { 6 } else { 3 }) {
            0 if !self.variables.is_empty() => {
                let variable = self.pick(&self.variables.clone());
                let (ty, offset) = (super::types::type_of(&variable), self.word("0|8"));
                (ty.into(), format!("getelementptr (i8, {variable}, i64 {offset})"))
            }
            3 => {
                let ((ty, value), count) = (self.initialiser(depth + 1), self.rng.usize(..4));
                (format!("[{count} x {ty}]"), format!("[{}]", vec![format!("{ty} {value}"); count].join(", ")))
            }
            4 | 5 => {
                let fields: Vec<_> = (0..self.rng.u32(..4)).map(|_| self.initialiser(depth + 1)).collect();
                let types: Vec<_> = fields.iter().map(|(ty, _)| ty.as_str()).collect();
                let values: Vec<_> = fields.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
                let (open, close) = if self.one_in(4) { ("<{", "}>") } else { ("{", "}") };
                (format!("{open} {} {close}", types.join(", ")), format!("{open} {} {close}", values.join(", ")))
            }
            _ => {
                let ty = self.any_type();
                (ty.to_string(), self.constant(ty).name)
            }
        }
    }

    fn variable(&mut self) {
        let (name, (ty, value)) = (self.symbol_name(), self.initialiser(0));
        let (space, linkage) = (self.word("0|1|1|1|3|3|4"), self.word("||internal|weak|linkonce_odr"));
        let value = if space == "3" && !self.one_in(20) { "undef" } else { &value };
        self.definitions += &format!("@{name} = {linkage} addrspace({space}) global {ty} {value}, align 16\n");
        let pointer = if space == "0" { "ptr".into() } else { format!("ptr addrspace({space})") };
        self.variables.push(format!("{pointer} @{name}"));
    }

    fn helper(&mut self) {
        let parameters: Vec<_> = (0..self.rng.u32(..3)).map(|_| self.any_type()).collect();
        let mut helper = Helper { name: self.symbol_name(), result: self.any_type(), parameters };
        if self.one_in(8) {
            // It may call itself.
            self.helpers.push(helper.clone());
        }
        let head = format!("{} {}", self.word("|internal|internal|linkonce_odr|weak"), helper.result);
        self.function(&head, &helper.name, &helper.parameters, 2, |writer| writer.value(helper.result).to_string());
        if self.one_in(6) {
            let (alias, types) = (self.symbol_name(), helper.parameters.iter().map(|ty| format!(", {ty}")));
            let ty = format!("{} (ptr, i32{})", helper.result, types.collect::<String>());
            self.definitions += &format!("@{alias} = alias {ty}, ptr @{}\n", helper.name);
            helper.name = alias;
        }
        self.helpers.push(helper);
    }

    fn function(
        &mut self,
        head: &str,
        name: &str,
        types: &[super::Ty],
        most: usize,
        returned: impl Fn(&mut Self) -> String,
    ) {
        self.values = types.iter().map(|&ty| Value { ty, name: self.fresh("%a") }).collect();
        let parameters: String = self.values.iter().map(|value| format!(", {value}")).collect();
        self.values.push(Value { ty: I32, name: "%n".into() });
        self.start_block("entry");
        self.line("%stack = alloca [256 x i8], align 16");
        self.statements(most);
        let returned = returned(self);
        let (attributes, body) = (self.word(ATTRIBUTES), std::mem::take(&mut self.body).replace("SELF", name));
        let mut attributes = attributes.to_owned();
        if body.contains("landingpad") {
            attributes += " personality ptr @__gxx_personality_v0";
            self.declarations.insert("personality".into(), "declare i32 @__gxx_personality_v0(...)\n".into());
        }
        self.definitions += &format!(
            "define {head} @{name}(ptr %data, i32 %n{parameters}) {attributes} {{\n{body}  ret {returned}\n}}\n"
        );
    }

    fn constructor(&mut self) {
        let (ty, at) = (self.any_type(), self.rng.choice(&self.variables).cloned());
        let store = at.map_or(String::new(), |at| format!("store {}, {at}", self.constant(ty)));
        self.definitions += &format!(
            "define internal void @construct() {{\n  {store}\n  ret void\n}}\n\
             @llvm.global_ctors = appending global [1 x {{ i32, ptr, ptr }}] \
             [{{ i32, ptr, ptr }} {{ i32 65535, ptr @construct, ptr null }}]\n"
        );
    }
}
