//! `nvptxc`, as a user runs it.

use gpu_runner::args;
use std::fs;
use std::process::{Command, Stdio};
use tempfile::TempDir;

const WAVE: &str = r#"@format = constant [6 x i8] c"%.3f\0A\00"
declare double @sin(double)
declare i32 @printf(ptr, ...)
define ptx_kernel void @k(double %angle) {
  %sine = call double @sin(double %angle)
  call i32 (ptr, ...) @printf(ptr @format, double %sine)
  ret void
}"#;

const WITH_DEBUG_INFORMATION: &str = include_str!("with_debug_information.ll");

fn running(assembly: &str) -> String {
    format!("\ndefine ptx_kernel void @k() {{\ncall void asm sideeffect \"{assembly}\", \"\"()\nret void\n}}")
}

/// A folder with `in.ll`, which is also standard input.
struct Folder(TempDir);

struct Ran {
    code: i32,
    output: String,
    errors: String,
}

fn with(input: impl AsRef<[u8]>) -> Folder {
    Folder(tempfile::Builder::new().prefix("with spaces").tempdir().unwrap()).and("in.ll", input)
}

impl Folder {
    fn and(self, name: &str, contents: impl AsRef<[u8]>) -> Folder {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }

    fn run_as(&self, arguments: &str, change: impl FnOnce(&mut Command) -> &mut Command) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nvptxc"));
        let input = fs::File::open(self.0.path().join("in.ll")).unwrap();
        let ran =
            change(command.args(arguments.split_whitespace()).current_dir(&self.0).stdin(input)).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: ran.status.code().unwrap(), output: text(ran.stdout), errors: text(ran.stderr) }
    }

    fn run(&self, arguments: &str) -> Ran {
        self.run_as(arguments, |command| command)
    }

    #[track_caller]
    fn accepted(&self, arguments: &str) -> String {
        let Ran { code, output, errors } = self.run(arguments);
        assert_eq!((code, errors.as_str()), (0, ""));
        output
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, expected: i32, start: &str) {
        let Ran { code, output, errors } = self.run(arguments);
        assert!(code == expected && output.is_empty() && errors.starts_with(start), "{arguments}: {code}: {errors}");
        assert!(errors.contains("help"), "{errors}");
    }
}

#[track_caller]
fn assert_prints_the_sine(ptx: &str) {
    let module = ptx_interpreter::Module::load(&[ptx]).unwrap();
    assert_eq!(module.run("k", 1.into(), args![0.5f64], Default::default()).unwrap().unwrap(), "0.479\n");
}

#[test]
fn files_and_streams_give_the_same_ptx() {
    let folder = with(WAVE);
    let ptx = folder.accepted("--sm 90 in.ll");
    assert!(ptx.contains(".version 8.0\n.target sm_90\n"), "{ptx}");
    assert_prints_the_sine(&ptx);
    assert_eq!(folder.accepted("--arch sm_90 - -o -"), ptx);
    assert_eq!(folder.accepted("--sm=9.0 in.ll -o out.ptx"), "");
    assert_eq!(folder.read("out.ptx"), Some(ptx.into_bytes()));
    assert_prints_the_sine(&folder.accepted("--sm 52 -O0 in.ll"));
}

#[test]
fn the_outputs_name_chooses_its_kind() {
    let folder = with(WAVE);
    folder.accepted("--sm 90 in.ll -o out.cubin");
    assert!(folder.read("out.cubin").unwrap().starts_with(b"\x7fELF"));
    folder.accepted("--sm 90 in.ll -o out.ll");
    assert_prints_the_sine(&folder.accepted("--sm 90 out.ll"));
}

#[test]
fn ptxas_is_found_beside_libdevice_or_is_asked_for() {
    let folder = with(WAVE);
    assert_eq!(folder.run_as("--sm 90 in.ll -o out.cubin", |command| command.env("PATH", "")).code, 0);
    folder.assert_refused("--sm 90 in.ll -o other.cubin --ptxas nowhere", 1, "error: cannot run nowhere");
    assert!(folder.run("--sm 90 in.ll -o out.cubin -X -v").errors.contains("registers"));
}

#[test]
fn a_cubin_is_a_whole_program_unless_a_link_follows() {
    let folder = with("declare void @f()\ndefine ptx_kernel void @k() {\ncall void @f()\nret void\n}")
        .and("library.ll", "define void @f() { ret void }");
    folder.assert_refused("--sm 90 in.ll -o out.cubin", 1, "in.ll:2: error: f is undefined");
    assert_eq!(folder.read("out.cubin"), None);
    folder.accepted("--sm 90 in.ll -o out.cubin -X -c");
    folder.accepted("--sm 90 in.ll --library library.ll -o out.cubin");
}

#[test]
fn the_module_may_name_the_architecture() {
    let named = with(r#"define ptx_kernel void @k() "target-cpu"="sm_100" { ret void }"#);
    assert!(named.accepted("in.ll").contains(".version 8.6\n.target sm_100\n"));
    assert!(named.accepted("in.ll --sm 35").contains(".version 6.5\n.target sm_35\n"));
    with(WAVE).assert_refused("in.ll", 2, "error: no GPU architecture is given");
}

#[test]
fn ptx_is_as_new_as_the_code_needs() {
    let large_parameter = with("define ptx_kernel void @k(ptr byval([8000 x i8]) %p) { ret void }");
    assert!(large_parameter.accepted("--sm 90 in.ll").contains(".version 8.1\n"));
    large_parameter.assert_refused("--sm 90 --ptx 80 in.ll", 1, "in.ll:1: error: 8000 bytes of kernel parameters");
    let fence = "llvm.nvvm.fence.proxy.tensormap_generic.release.gpu";
    let fencing =
        with(format!("declare void @{fence}()\ndefine ptx_kernel void @k() {{\ncall void @{fence}()\nret void\n}}"));
    assert!(fencing.accepted("--sm 90 in.ll").contains(".version 8.3\n"));
}

#[test]
fn bad_input_is_named_with_its_line() {
    let cases = [
        (
            "define void @f() {\n  nonsense\n}".to_owned(),
            "in.ll:2:3: error: cannot read the IR: expected instruction opcode\n  nonsense",
        ),
        ("\ntarget triple = \"x86_64-linux-gnu\"".to_owned(), "in.ll:2: error: the module is for x86_64-linux-gnu"),
        (
            "define i32 @f() {\n%x = add i32 %x, 1\nret i32 %x\n}".to_owned(),
            "in.ll:2: error: the module is not valid IR",
        ),
        (running("wgmma.fence.sync.aligned;"), "in.ll:2: error: wgmma"),
    ];
    for (input, start) in cases {
        with(input).assert_refused("--sm 75 in.ll -o out.ptx", 1, start);
    }
    with(b"BC\xC0\xDE").assert_refused("--sm 90 -", 1, "<stdin>: error: cannot read the IR");
    with(WAVE).assert_refused("--sm 90 in.ll in.ll", 1, "in.ll:1: error: format is defined in an earlier module too");
}

#[test]
fn short_pointers_are_taken_unless_they_are_kept_in_memory() {
    let storing_to = |place: &str| {
        with(format!(
            "target datalayout = \"e-p3:32:32-i64:64\"
             @tile = addrspace(3) global i32 undef
             define ptx_kernel void @k(ptr %out) {{
               %variable = alloca ptr addrspace(3)
               store ptr addrspace(3) @tile, ptr {place}
               ret void
             }}"
        ))
    };
    storing_to("%variable").accepted("--sm 90 in.ll");
    storing_to("%out").assert_refused("--sm 90 in.ll", 1, "in.ll:3: error: k keeps ptr addrspace(3) in memory");
}

#[test]
fn another_layout_is_taken_unless_it_moves_a_field() {
    let module = |text: &str| with(format!("target datalayout = \"e-i64:64\"\n%Moved = type {{ i64, i128 }}\n{text}"));
    let kernel = |parameter: &str, body: &str| format!("define ptx_kernel void @k({parameter}) {{ {body} ret void }}");
    for text in [
        kernel("ptr %p", "%at = getelementptr { i128, i64, i64 }, ptr %p, i64 1, i32 1  store i128 1, ptr %at"),
        kernel("", "%own = alloca %Moved  store %Moved zeroinitializer, ptr %own"),
        "define internal %Moved @k(%Moved %in_registers) { ret %Moved %in_registers }".to_owned(),
    ] {
        module(&text).accepted("--sm 90 in.ll");
    }
    for (text, ty) in [
        (kernel("ptr %p", "%at = getelementptr %Moved, ptr %p, i64 0, i32 1  store i8 1, ptr %at"), "%Moved"),
        (kernel("ptr %p", "store { i128, i8 } zeroinitializer, ptr %p"), "{ i128, i8 }"),
        (kernel("ptr %p", "store { i64, i128, i64 } zeroinitializer, ptr %p"), "{ i64, i128, i64 }"),
        (kernel("%Moved %value", ""), "%Moved"),
        (kernel("ptr byval(%Moved) %copy", ""), "%Moved"),
        ("@k = addrspace(1) global [2 x %Moved] zeroinitializer".to_owned(), "[2 x %Moved]"),
    ] {
        module(&text).assert_refused("--sm 90 in.ll", 1, &format!("in.ll:3: error: k keeps {ty} in memory"));
    }
}

#[test]
fn mistakes_in_the_command_are_named() {
    let folder = with(WAVE);
    for (arguments, code, start) in [
        ("--sm 90 in.ll --fast", 2, "error: unexpected argument '--fast'"),
        ("--sm 91 in.ll", 2, "error: invalid value '91'"),
        ("--sm 130 in.ll", 2, "error: sm_130 is newer than this compiler"),
        ("--sm 90 --ptx 9.9 in.ll", 2, "error: PTX 9.9 is newer than this compiler"),
        ("--sm 90 in.ll -p quick", 2, "error: unknown parameter 'quick'"),
        ("--sm 90 in.ll -o ./in.ll", 2, "error: the output would replace the input"),
        ("--sm 90 missing.ll", 1, "error: cannot read missing.ll"),
        ("--sm 90 in.ll -o no/folder.ptx", 1, "error: cannot write no/folder.ptx"),
        ("--sm 90 in.ll --libdevice nowhere", 1, "error: cannot read libdevice at 'nowhere'"),
    ] {
        folder.assert_refused(arguments, code, start);
    }
    assert!(
        folder.accepted("--help").contains("Usage: nvptxc") && folder.accepted("--version").starts_with("nvptxc 0.")
    );
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let folder = with("nonsense");
    assert!(!folder.run("--sm 90 in.ll").errors.contains('\x1b'));
    assert!(folder.run("--sm 90 in.ll --color always").errors.contains("\x1b[31merror:"));
}

#[test]
fn a_reader_may_stop_early() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = with(WAVE).run_as("--sm 90 in.ll", |command| command.stdout(Stdio::from(writer)));
    assert_eq!((ran.code, ran.errors.as_str()), (0, ""));
}

#[test]
fn remarks_go_to_standard_error() {
    let Ran { code, output, errors } = with(WAVE).run("--sm 90 in.ll --remarks");
    assert!(code == 0 && errors.contains("remark: in k: ") && errors.contains("[nvptx-lower-printf]"), "{errors}");
    assert_prints_the_sine(&output);
}

#[test]
fn requirements_are_told_even_for_a_target_that_lacks_them() {
    let folder = with(running("wgmma.fence.sync.aligned;"));
    for arguments in ["--requirements in.ll", "--sm 75 --emit requirements in.ll"] {
        assert!(folder.accepted(arguments).starts_with("kernel k\n  runs on: sm_90a\n"));
    }
    let report: serde_json::Value = serde_json::from_str(&folder.accepted("--json in.ll")).unwrap();
    assert_eq!(report["kernels"][0]["lowest_ptx"], "8.0");
}

#[test]
fn modules_with_debug_information_link_to_a_cubin() {
    for kind in ["FullDebug", "LineTablesOnly", "DebugDirectivesOnly"] {
        let second = WITH_DEBUG_INFORMATION.replace("first", "second").replace("FullDebug", kind);
        let folder = with(WITH_DEBUG_INFORMATION).and("second.ll", second);
        folder.accepted("--sm 90 -O0 second.ll in.ll -o out.cubin -X -c");
        let ptx = folder.accepted("--sm 90 -O0 second.ll in.ll");
        assert!(ptx.contains("first.py\"") && ptx.contains("second.py\""), "{ptx}");
    }
}

#[test]
fn broken_debug_information_is_dropped_with_a_warning() {
    for (good, broken) in [(", unit: !0", ""), ("i32 3}", "i32 1}")] {
        let Ran { code, output, errors } = with(WITH_DEBUG_INFORMATION.replace(good, broken)).run("--sm 90 in.ll");
        assert!(code == 0 && errors.starts_with("in.ll: warning: the debug information is dropped"), "{errors}");
        assert!(output.contains("first") && !output.contains(".loc\t"), "{output}");
    }
}
