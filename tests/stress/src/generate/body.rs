//! Statements: arithmetic and control flow, and the choice among all kinds.

use super::types::{I32, Ty, scalar};
use super::{Value, Writer};

type Statement = fn(&mut Writer);

/// With their weights.
const STATEMENTS: &[(usize, Statement)] = &[
    (4, Writer::arithmetic),
    (2, Writer::conversion),
    (1, Writer::selection),
    (5, Writer::library_call),
    (3, Writer::intrinsic_call),
    (3, Writer::print),
    (3, Writer::atomic),
    (2, Writer::access),
    (2, Writer::helper_call),
    (2, Writer::branch),
    (2, Writer::repetition),
    (1, Writer::dot_product),
];

/// What is seldom written, and may have to be refused.
const ODDITIES: &[&str] = &[
    "%N = alloca i8, i32 %n\n  store volatile ptr %N, ptr %data",
    "%N = call i32 asm \"mov.u32 $0, %laneid;\", \"=r\"()\n  store volatile i32 %N, ptr %data",
    "%N = call i32 asm sideeffect \"redux.sync.add.s32 $0, $1, -1;\", \"=r,r\"(i32 %n)",
    "br label %N\nN:\n  store volatile ptr blockaddress(@SELF, %N), ptr %data",
    "%N = load ptr, ptr %data\n  call void %N(i32 %n)",
    "%N = load volatile { i1, [3 x i24], <3 x half>, {} }, ptr %data\n  store volatile { i1, [3 x i24], <3 x half>, {} } %N, ptr %data",
    "%N = call i64 @llvm.readcyclecounter()\n  store volatile i64 %N, ptr %data",
    "%N = call ptr @llvm.stacksave()\n  call void @llvm.stackrestore(ptr %N)",
    "call void @llvm.nvvm.barrier0()",
    "%N = load <2 x ptr>, ptr %data\n  %N.b = call <2 x float> @llvm.masked.gather(<2 x ptr> align 4 %N, <2 x i1> splat (i1 true), <2 x float> poison)\n  store <2 x float> %N.b, ptr %data",
    "%N = load <3 x half>, ptr %data\n  %N.b = call half @llvm.vector.reduce.fmax(<3 x half> %N)\n  store half %N.b, ptr %data",
    "%N = load <2 x double>, ptr %data\n  %N.b = call { <2 x double>, <2 x double> } @llvm.sincos(<2 x double> %N)\n  store { <2 x double>, <2 x double> } %N.b, ptr %data",
    "%N = load half, ptr %data\n  %N.b = call { half, i32 } @llvm.frexp(half %N)\n  store { half, i32 } %N.b, ptr %data",
    "%N = load i128, ptr %data\n  %N.b = call { i128, i1 } @llvm.smul.with.overflow(i128 %N, i128 %N)\n  store { i128, i1 } %N.b, ptr %data",
    "call void @llvm.memmove(ptr %stack, ptr %data, i32 %n, i1 false)",
    "switch i32 %n, label %N [i32 1, label %N i32 2, label %N.b]\nN.b:\n  unreachable\nN:",
];

impl Writer {
    pub(super) fn statements(&mut self, most: usize) {
        let weighted: Vec<_> = STATEMENTS.iter().flat_map(|&(weight, statement)| vec![statement; weight]).collect();
        for _ in 0..self.rng.usize(1..=most) {
            if self.depth == 0 && self.one_in(20) {
                let oddity = self.pick(ODDITIES).replace('N', &self.fresh("odd"));
                self.line(oddity);
                let next = self.fresh("after");
                self.line(format!("br label %{next}"));
                self.start_block(&next);
            }
            self.pick(&weighted)(self);
        }
    }

    pub(super) fn fast_math(&mut self) -> &'static str {
        self.word("|||||fast|afn|nnan ninf|contract|reassoc arcp nsz")
    }

    fn arithmetic(&mut self) {
        let ty = if self.rng.bool() { self.real_type() } else { self.any_type() };
        let (left, right) = (self.value(ty), self.value(ty).name);
        let operation = match ty.is_real() {
            true => format!("{} {}", self.word("fadd|fsub|fmul|fdiv|fdiv|fdiv|frem"), self.fast_math()),
            false => self.word("add|sub|mul|sdiv|udiv|srem|urem|shl|lshr|ashr|and|xor").into(),
        };
        self.result(ty, format!("{operation} {left}, {right}"));
    }

    fn conversion(&mut self) {
        let from = self.any_type();
        let to = Ty { lanes: from.lanes, ..self.any_type() };
        let operation = match (from.is_real(), to.is_real(), from.bits().cmp(&to.bits())) {
            (true, false, _) => self.word("fptosi|fptoui"),
            (false, true, _) => self.word("sitofp|uitofp"),
            (.., std::cmp::Ordering::Equal) => "bitcast",
            (true, true, order) => {
                if order.is_lt() {
                    "fpext"
                } else {
                    "fptrunc"
                }
            }
            (false, false, order) => {
                if order.is_lt() {
                    self.word("sext|zext")
                } else {
                    "trunc"
                }
            }
        };
        let value = self.value(from);
        self.result(to, format!("{operation} {value} to {to}"));
    }

    fn comparison(&mut self, ty: Ty) -> Value {
        let test =
            self.word(if ty.is_real() { "fcmp olt|fcmp oeq|fcmp uno|fcmp uge" } else { "icmp slt|icmp eq|icmp ugt" });
        let (left, right) = (self.value(ty), self.value(ty).name);
        self.compute(Ty { scalar: "i1", ..ty }, format!("{test} {left}, {right}"))
    }

    fn selection(&mut self) {
        let ty = self.any_type();
        let (condition, left, right) = (self.comparison(ty), self.value(ty), self.value(ty));
        self.result(ty, format!("select {condition}, {left}, {right}"));
    }

    fn helper_call(&mut self) {
        if let Some(helper) = self.rng.choice(&self.helpers).cloned() {
            let arguments: String = helper.parameters.iter().map(|&ty| format!(", {}", self.value(ty))).collect();
            let data = self.generic_pointer();
            self.result(helper.result, format!("call {} @{}({data}, i32 %n{arguments})", helper.result, helper.name));
        }
    }

    /// Writes inner statements, and gives a value of theirs with the block that they end in.
    fn nested(&mut self, ty: Ty) -> (Value, String) {
        let outer = self.values.len();
        self.depth += 1;
        if self.depth < 3 {
            self.statements(2);
        }
        let value = self.value(ty);
        self.depth -= 1;
        self.values.truncate(outer);
        (value, self.block.clone())
    }

    fn branch(&mut self) {
        let ty = scalar(self.any_type().scalar);
        let condition = if self.one_in(3) {
            let query = self.text(b"__CUDA_ARCH");
            let call = self.call(I32, "__nvvm_reflect", &[query], "");
            let (architecture, limit) = (self.temporary(call), self.word("600|700|800|900"));
            format!("i1 {}", self.temporary(format!("icmp sge i32 {architecture}, {limit}")))
        } else {
            self.comparison(ty).to_string()
        };
        let (other, before) = (self.value(ty).name, self.block.clone());
        let (then, join) = (self.fresh("then"), self.fresh("join"));
        self.line(format!("br {condition}, label %{then}, label %{join}"));
        self.start_block(&then);
        let (value, last) = self.nested(ty);
        self.line(format!("br label %{join}"));
        self.start_block(&join);
        self.result(ty, format!("phi {ty} [{}, %{last}], [{other}, %{before}]", value.name));
    }

    /// A loop that carries one value. `step` gives the next from the last and the index.
    fn counted_loop(&mut self, ty: Ty, step: impl FnOnce(&mut Self, &Value, &str) -> Value) {
        let (first, before, count) = (self.value(ty).name, self.block.clone(), self.word("%n|%n|%n|2|8"));
        let [head, latch, exit] = ["head", "latch", "exit"].map(|name| self.fresh(name));
        self.line(format!("br label %{head}"));
        self.start_block(&head);
        let index = self.compute(I32, format!("phi i32 [0, %{before}], [%{head}.index, %{latch}]")).name;
        let carried = self.compute(ty, format!("phi {ty} [{first}, %{before}], [%{head}.next, %{latch}]"));
        let next = step(self, &carried, &index);
        self.line(format!("br label %{latch}"));
        self.start_block(&latch);
        self.line(format!("%{head}.next = bitcast {next} to {ty}"));
        self.line(format!("%{head}.index = add nsw i32 {index}, 1"));
        let again = self.temporary(format!("icmp slt i32 %{head}.index, {count}"));
        self.line(format!("br i1 {again}, label %{head}, label %{exit}"));
        self.start_block(&exit);
        self.keep(&next);
    }

    fn repetition(&mut self) {
        let ty = scalar(self.word("float|double"));
        self.counted_loop(ty, |writer, _, _| writer.nested(ty).0);
    }

    fn dot_product(&mut self) {
        let ty = scalar(self.word("i32|i32|i32|i64|i16"));
        self.counted_loop(ty, |writer, sum, index| {
            let [left, right] = [(); 2].map(|()| {
                let base = writer.pointer();
                let space = super::types::type_of(&base).to_owned();
                let at = writer.temporary(format!("getelementptr inbounds i8, {base}, i32 {index}"));
                let (byte, extension) = (writer.temporary(format!("load i8, {space} {at}")), writer.word("sext|zext"));
                writer.temporary(format!("{extension} i8 {byte} to {ty}"))
            });
            let product = writer.temporary(format!("mul {ty} {left}, {right}"));
            writer.compute(ty, format!("add {sum}, {product}"))
        });
    }
}
