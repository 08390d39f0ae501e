//! One module as text or bitcode, and how it is read.

use crate::{Context, Diagnostic, LLVM_VERSION, NVVM_IR_VERSION, Severity, layout, log};
use nvptx_passes::Location;
use nvptx_passes::inkwell::debug_info::debug_metadata_version;
use nvptx_passes::inkwell::memory_buffer::MemoryBuffer;
use nvptx_passes::inkwell::module::Module;
use nvptx_passes::inkwell::targets::TargetMachine;
use nvptx_passes::inkwell::values::BasicMetadataValueEnum;
use std::sync::Mutex;

/// What LLVM calls the text in its messages.
const BUFFER: &str = "<input>";
const LONGEST_QUOTE: usize = 300;
/// How bitcode starts, bare and in its wrapper.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

#[derive(Clone, Debug)]
pub struct Input {
    /// The file that diagnostics name.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Whether it is a library: only what the other modules use is kept of it, and that is not exported.
    pub is_lazy: bool,
}

impl Input {
    pub(crate) fn unnamed(ir: &[u8]) -> Input {
        Input { name: BUFFER.to_owned(), bytes: ir.to_vec(), is_lazy: false }
    }

    fn is_bitcode(&self) -> bool {
        BITCODE_MAGIC.iter().any(|magic| self.bytes.starts_with(magic))
    }

    /// A caller gives the same one to each compilation, and looking into it takes a millisecond.
    pub(crate) fn is_libdevice(&self) -> bool {
        static LAST: Mutex<Vec<u8>> = Mutex::new(Vec::new());
        let last = || LAST.lock().expect("nothing panics while it is held");
        if !self.is_bitcode() || *last() == self.bytes {
            return self.is_bitcode();
        }
        nvptx_passes::is_libdevice(&self.bytes).then(|| last().clone_from(&self.bytes)).is_some()
    }

    /// Parses and verifies the module, and gives it the machine's layout.
    pub(crate) fn read<'c>(
        &self,
        context: &'c Context,
        machine: &TargetMachine,
    ) -> Result<Module<'c>, Box<Diagnostic>> {
        let target_data = machine.get_target_data();
        let layout = target_data.get_data_layout();
        // The parser takes each alignment that the text leaves out from the layout, so it must know that first.
        let added_line =
            if self.is_bitcode() { String::new() } else { format!("target datalayout = {:?}\n", layout.as_str()) };
        // The lexer expects a NUL just past the end. The buffer only borrows, since inkwell never frees it on LLVM 22.
        let terminated = [added_line.as_bytes(), &self.bytes, b"\0"].concat();
        let buffer = MemoryBuffer::create_from_memory_range(&terminated[..terminated.len() - 1], BUFFER);
        let module = context.create_module_from_ir(buffer).map_err(|why| self.syntax_error(&why.to_string_lossy()))?;

        match module.get_triple().as_str().to_string_lossy().as_ref() {
            "" => module.set_triple(&machine.get_triple()),
            triple if triple.split('-').next() == Some("nvptx64") => {}
            triple => {
                let message = format!("the module is for {triple}, not for a 64-bit NVIDIA GPU");
                let place = self.place_of(|line| line.starts_with("target triple"));
                return Err(located(place, message, "compile the source for nvptx64-nvidia-cuda"));
            }
        }
        self.verify(&module)?;
        if let Some((symbol, ty)) = layout::first_conflict(&module, &target_data) {
            let name = symbol.get_name().to_string_lossy();
            let message = format!(
                "{} keeps {ty} in memory, which the module's data layout arranges otherwise than the GPU's",
                nvptx_passes::demangle(&name)
            );
            let help =
                format!("make the IR for the layout {:?}; with clang, leave out -fcuda-short-ptr", layout.as_str());
            return Err(located(self.place_of_definition(&name), message, help));
        }
        module.set_data_layout(&layout);
        Ok(module)
    }

    /// As in LLVM's tools, debug information that is out of date or broken is dropped with a warning.
    fn verify(&self, module: &Module) -> Result<(), Box<Diagnostic>> {
        let warn = |message: String| {
            let mut warning = located(self.place(0, 0), message, "correct the front end, or compile without it");
            warning.severity = Severity::Warning;
            log::record(*warning);
        };
        let (version, known) = (module.get_debug_metadata_version(), debug_metadata_version());
        if version != known && module.strip_debug_info() {
            warn(format!("the debug information is dropped: its \"Debug Info Version\" is {version}, not {known}"));
        }
        let Some(fault) = fault_of(module) else { return Ok(()) };
        module.strip_debug_info();
        let Some(fault) = fault_of(module) else {
            warn(format!("the debug information is dropped: {}", fault.lines().next().unwrap_or_default()));
            return Ok(());
        };
        // The verifier quotes the instructions at fault after its first line.
        let quoted = fault.lines().skip(1).map(str::trim).filter(|quoted| !quoted.is_empty());
        let mut places = quoted
            .map(|quoted| self.place_of(|line| line.starts_with(quoted.split(", align").next().unwrap_or(quoted))));
        let place = places.find(|place| place.line != 0).unwrap_or(self.place(0, 0));
        Err(Box::new(invalid(&fault, Some(place))))
    }

    /// A module that states no version passes, since it may be any front end's.
    pub(crate) fn check_nvvm_version(&self, module: &Module) -> Result<(), Box<Diagnostic>> {
        let number = |value: &BasicMetadataValueEnum| match value {
            BasicMetadataValueEnum::IntValue(number) => number.get_zero_extended_constant(),
            _ => None,
        };
        for node in module.get_global_metadata("nvvmir.version") {
            let stated: Vec<_> = node.get_node_values().iter().flatten().filter_map(number).collect();
            let known = NVVM_IR_VERSION.map(u64::from);
            for ((stated, known), what) in
                stated.chunks_exact(2).zip(known.chunks(2)).zip(["NVVM IR", "NVVM debug information"])
            {
                if stated[0] != known[0] || stated[1] > known[1] {
                    let message = format!(
                        "the module states version {}.{} of {what}, but the compiler reads {}.{}",
                        stated[0], stated[1], known[0], known[1]
                    );
                    let place = self.place_of(|line| line.starts_with("!nvvmir.version"));
                    return Err(located(place, message, "write what nvvmIRVersion gives into !nvvmir.version"));
                }
            }
        }
        Ok(())
    }

    /// LLVM writes `BUFFER:LINE:COLUMN: error: WHY` and then the line itself, or for bitcode `BUFFER: error: WHY`.
    fn syntax_error(&self, text: &str) -> Box<Diagnostic> {
        let (place, why) = text.split_once(": error: ").unwrap_or(("", text));
        let mut numbers = place.split(':').skip(1).map(|number| number.parse::<u32>().unwrap_or(0));
        let line_without_ours = numbers.next().unwrap_or(0).saturating_sub(1);
        let help = match self.is_bitcode() {
            true => format!("give intact bitcode from LLVM {LLVM_VERSION} or older; from a newer LLVM, try text"),
            false => format!("give text or bitcode that LLVM {LLVM_VERSION} can read"),
        };
        // A front end's text is often in no file, so the line is quoted.
        let lines = why
            .lines()
            .take(2)
            .map(|line| line.trim().chars().filter(|it| !it.is_control()).take(LONGEST_QUOTE).collect::<String>());
        let message = format!("cannot read the IR: {}", lines.collect::<Vec<_>>().join("\n  ").trim_end());
        located(self.place(line_without_ours, numbers.next().unwrap_or(0)), message, help)
    }

    /// Where the text defines a function or a variable.
    pub(crate) fn place_of_definition(&self, symbol: &str) -> Location {
        let spellings = [format!("@{symbol}"), format!("@\"{symbol}\"")];
        self.place_of(|line| {
            let from_name = if line.starts_with("define") { &line[line.find('@').unwrap_or(0)..] } else { line };
            spellings
                .iter()
                .filter_map(|name| from_name.strip_prefix(name))
                .any(|rest| rest.starts_with(['(', ' ', '=']))
        })
    }

    /// The only line of the text that fits, or else the whole file.
    fn place_of(&self, fits: impl Fn(&str) -> bool) -> Location {
        let text = if self.is_bitcode() { "".into() } else { String::from_utf8_lossy(&self.bytes) };
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| fits(line.trim_start()));
        self.place(lines.next().filter(|_| lines.next().is_none()).map_or(0, |(number, _)| number), 0)
    }

    pub(crate) fn place(&self, line: u32, column: u32) -> Location {
        Location { file: self.name.clone(), directory: String::new(), line, column }
    }
}

pub(crate) fn fault_of(module: &Module) -> Option<String> {
    module.verify().err().map(|why| why.to_string_lossy().trim_end().to_owned())
}

pub(crate) fn invalid(fault: &str, place: Option<Location>) -> Diagnostic {
    let mut error = Diagnostic::error(
        format!("the module is not valid IR: {fault}"),
        "correct the front end or the pass that wrote it",
    );
    error.location = place;
    error
}

pub(crate) fn located(place: Location, message: String, help: impl Into<String>) -> Box<Diagnostic> {
    let mut error = Diagnostic::error(message, help);
    error.location = Some(place);
    Box::new(error)
}
