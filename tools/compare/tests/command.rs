//! The whole command, with the real timer. Compilers, programs, the driver and CUPTI are those in `stand-ins/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        let machine = Self(tempfile::Builder::new().prefix("a space ").tempdir().unwrap());
        let cc = |source, flags: &[&str]| {
            assert!(
                Command::new("cc")
                    .arg(in_tests(source))
                    .args(flags)
                    .current_dir(&machine.0)
                    .status()
                    .unwrap()
                    .success()
            );
        };
        cc("stand-ins/cuda.c", &["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-o", "libcuda.so.1"]);
        cc("stand-ins/program.c", &["libcuda.so.1", "-Wl,-rpath,$ORIGIN", "-o", "program"]);
        fs::create_dir(machine.path("my sources")).unwrap();
        fs::write(machine.path("my sources/main.cu"), "").unwrap();
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_compare"));
        let compiler = in_tests("stand-ins/compiler.sh");
        command.arg("--nvcc").arg(&compiler).arg("--clang").arg(&compiler).arg("--plugin").arg(&compiler);
        command.args([
            "--cupti",
            "libcuda.so.1",
            "--sm",
            "90",
            "--json",
            "report.json",
            "--work",
            "work",
            "--budget",
            "5",
        ]);
        command
            .env("STAND_IN_PROGRAM", self.path("program"))
            .env("STAND_IN_GPU", self.path("gpu"))
            .current_dir(&self.0);
        command
    }

    fn compare(&self, words: &[&str]) -> (Value, String) {
        let output = self.command().args(words).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report = serde_json::from_slice(&fs::read(self.path("report.json")).unwrap()).unwrap();
        (report, String::from_utf8(output.stdout).unwrap())
    }

    /// Each program's name is also its scenario.
    fn compare_list(&self, programs: &[(&str, &str)], words: &[&str]) -> (Value, String) {
        let entry = |(name, rest): &(&str, &str)| {
            format!("[[program]]\nname = '{name}'\nfolder = 'my sources'\narguments = ['{name}']\n{rest}\n")
        };
        fs::write(self.path("list.toml"), programs.iter().map(entry).collect::<String>()).unwrap();
        self.compare(&[&["--list", "list.toml"], words].concat())
    }

    fn refusal(&self, words: &[&str]) -> String {
        let output = self.command().args(words).output().unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }
}

const SOURCES: &str = "sources = ['main.cu']";

#[test]
fn one_program_and_a_named_build() {
    let machine = Machine::new();
    let with = "small=no-tune;max-threads=256";
    let (report, table) = machine.compare(&[
        "--with",
        with,
        "--repeat",
        "2",
        "--chart",
        "c.svg",
        "my sources/main.cu",
        "-DN=3",
        "--",
        "captures",
    ]);
    assert!(fs::read_to_string(machine.path("c.svg")).unwrap().contains("<title>main: 0.80x</title>"));
    let program = &report["programs"][0];
    let plugin = &program["builds"]["plugin"];
    assert_eq!(plugin["speed"], json!({"nvcc": 0.8, "clang": 1.6}));
    assert_eq!(plugin["speed_in_each_run"]["nvcc"], json!([0.8, 0.8]));
    assert_eq!(program["builds"]["small"]["speed"], json!({"nvcc": 2.0, "clang": 4.0}));
    assert_eq!(plugin["output"], json!({"agreement": "same"}));
    assert_eq!(plugin["device_compile_seconds"], 0.25);
    assert_eq!(plugin["lost_block_sizes"], json!([{"kernel": "step(float*)", "from": 1024, "to": 896}]));
    assert_eq!(program["kernels"][0]["launches"], 10);
    let kernel =
        json!({"microseconds": 12.5, "registers": 72, "spill_bytes": 12, "stack_bytes": 16, "largest_block": 896});
    assert_eq!(program["kernels"][0]["builds"]["plugin"], kernel);
    assert_eq!(report["summary"]["plugin"]["device_compile_time"]["total"], 1.25);
    assert!(table.contains("0.800x nvcc's speed, geometric mean of 1\n      1 under 0.95x: main 0.80"), "{table}");
    assert_eq!(fs::read_dir(machine.path("my sources")).unwrap().count(), 1);
}

#[test]
fn programs_take_turns_and_break_down_alone() {
    let programs = [
        ("by shell", r#"build = '"$COMPILER" main.cu -o "$OUTPUT" 2>/dev/null'"#),
        ("fails", SOURCES),
        ("crashes", SOURCES),
        ("faults", SOURCES),
        ("missing", "sources = ['absent.cu']"),
    ];
    let (report, table) = Machine::new().compare_list(&programs, &[]);
    let plugin = |index: usize| &report["programs"][index]["builds"]["plugin"];
    assert_eq!(report["programs"][0]["kernels"][0]["builds"]["plugin"]["registers"], 72);
    assert_eq!(plugin(1)["output"], json!({"agreement": "different_verdict", "difference": ["PASS", "FAIL"]}));
    assert_eq!(plugin(2)["output"], json!({"agreement": "different_end", "difference": ["exit 0", "signal 9"]}));
    assert_eq!(plugin(3)["end"], "CUDA error 700");
    assert_eq!(plugin(4)["problem"], "the build failed: error: no such file: absent.cu");
    assert_eq!(report["summary"]["clang"]["speed"]["nvcc"]["programs"], 4);
    assert_eq!(report["summary"]["clang"]["problems"], json!(["missing"]));
    let speed = json!({"programs": 2, "geometric_mean": 1.6, "slow": []});
    assert_eq!(report["summary"]["plugin"]["speed"]["clang"], speed);
    assert!(table.contains("! DIFFERENT VERDICT: fails"), "{table}");
}

#[test]
fn a_hung_kernel_is_stopped() {
    let (report, _) =
        Machine::new().compare_list(&[("hangs", SOURCES)], &["--builds", "plugin", "--kernel-limit", "0.3"]);
    assert_eq!(report["programs"][0]["builds"]["plugin"]["end"], "kernel limit");
}

#[test]
fn slow_set_up_costs_one_wall_limit() {
    let (report, _) = Machine::new().compare_list(&[("sleeps", SOURCES)], &["--wall", "0.3"]);
    let builds = &report["programs"][0]["builds"];
    assert_eq!(builds["nvcc"]["problem"], "wall limit, with no kernel timed");
    assert_eq!(builds["plugin"]["problem"], "not run: the first build reached the wall limit before any kernel");
}

#[test]
fn the_budget_hides_a_verdict_until_programs_run_to_their_end() {
    let machine = Machine::new();
    let plugin = |words: &[&str]| {
        let words = [&["--budget", "0.1", "--builds", "clang,plugin", "--only", "long"], words].concat();
        machine.compare_list(&[("sleeps", SOURCES), ("long", SOURCES)], &words).0["programs"][0]["builds"]["plugin"]
            .take()
    };
    let stopped = plugin(&[]);
    assert_eq!([&stopped["end"], &stopped["output"]["agreement"]], ["budget", "not_known"]);
    assert_eq!(stopped["speed"], json!({"clang": 1.6}));
    let ended = plugin(&["--to-end"]);
    assert_eq!([&ended["end"], &ended["output"]["agreement"]], ["exit 0", "different_verdict"]);
}

#[test]
fn the_time_limit_keeps_what_was_measured() {
    let programs = [("quick", SOURCES), ("stuck", "sources = ['main.cu']\nflags = ['-DHANG']")];
    let (report, _) = Machine::new().compare_list(&programs, &["--time-limit", "3", "--builds", "plugin"]);
    assert_eq!(report["cut_short"], true);
    assert_eq!(report["programs"][0]["builds"]["plugin"]["microseconds"], 12.5);
    assert_eq!(report["programs"][1]["builds"]["plugin"]["problem"], "not run: time ran out");
}

#[test]
fn mistakes_are_named() {
    let machine = Machine::new();
    let source = "my sources/main.cu";
    for (words, message) in [
        (&["--cupti", source, source][..], "kernels cannot be timed: cannot load"),
        (&["--only", "other", source], "no program is named other"),
        (&["--builds", "gcc", source], "gcc is not nvcc, clang, plugin or a named build"),
        (&["--with", "clang=sm=90", source], "the name clang is taken"),
        (&["--list", "absent.toml"], "cannot read absent.toml"),
        (&[source, "--repeat", "2"], "--repeat must come before the first source"),
        (&["absent.cu"], "nothing was built"),
    ] {
        let refusal = machine.refusal(words);
        assert!(refusal.contains(message), "{refusal}");
    }
}

/// `kernels.cu` with the real compilers.
fn compare_real_program(words: &[&str]) -> Value {
    let json = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_compare"));
    command.arg("--nvcc").arg(in_tests("../../../.tools/cuda13/nvidia/cu13/bin/nvcc")).arg("--json").arg(json.path());
    command.args(std::env::var_os("NVPTX_PASSES_PLUGIN").into_iter().flat_map(|file| ["--plugin".into(), file]));
    command.args([
        "--nvcc-flags",
        "--extended-lambda",
        "--clang-flags",
        "--no-offload-new-driver -idirafter ../../../tests/kit/include",
    ]);
    let output = command.args(words).arg("kernels.cu").current_dir(in_tests("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_reader::<_, Value>(json).unwrap()["programs"][0].take()
}

#[test]
fn real_compilers_build_with_no_gpu() {
    let program = compare_real_program(&["--build-only", "--sm", "90"]);
    for build in ["nvcc", "clang", "plugin"] {
        assert_eq!(program["builds"][build]["problem"], Value::Null);
    }
    assert!(program["builds"]["plugin"]["device_compile_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
#[ignore = "needs a GPU"]
fn a_real_program_on_the_gpu() {
    let program =
        compare_real_program(&["--budget", "5", "--cupti", "../../../.tools/cupti/nvidia/cu13/lib/libcupti.so.13"]);
    let plugin = &program["builds"]["plugin"];
    assert_eq!([&plugin["verdict"], &plugin["output"]["agreement"]], ["pass", "same"]);
    assert!((0.5..2.0).contains(&plugin["speed"]["nvcc"].as_f64().unwrap()), "{plugin}");
    let [apply, fill] = [0, 1].map(|index| &program["kernels"][index]);
    assert_eq!([&apply["launches"], &fill["launches"]], [10, 1]);
    assert_eq!([&apply["builds"]["plugin"]["largest_block"], &fill["builds"]["plugin"]["largest_block"]], [1024, 128]);
}
