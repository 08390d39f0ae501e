"""The installed package, with nothing beside it but what it depends on."""

import concurrent.futures
import ctypes
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import nvptx_passes
import pytest
from nvptx_passes import CompileError, CompileWarning

ROOT = Path(__file__).parents[3]
COMMAND = Path(sys.executable).with_name("nvptxc")

WAVE = """declare double @sin(double)
define ptx_kernel void @wave(ptr %x) {
  %angle = load double, ptr %x
  %sine = call double @sin(double %angle)
  store double %sine, ptr %x
  ret void
}"""


def wave(sm=90):
    return nvptx_passes.compile(WAVE, sm=sm)


def workers():
    children = [pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split()]
    return [int(pid) for pid in children if Path(f"/proc/{pid}/comm").read_text() == "nvptxc\n"]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_first_example_of_the_manual(page, capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1], {})
    printed = capsys.readouterr().out
    assert ".visible .entry" in printed and ".target sm_90" in printed and ".extern" not in printed


def test_every_spelling_gives_the_same_ptx(tmp_path):
    path = tmp_path / "a wave.ll"
    path.write_text(WAVE)
    assert "fma.rn.f64" in wave()
    assert {wave(sm) for sm in (90, "90", "sm_90", "compute_90", (9, 0))} == {wave()}
    assert {nvptx_passes.compile(ir, 90) for ir in (WAVE.encode(), bytearray(WAVE.encode()), path, [WAVE])} == {wave()}
    for command in [COMMAND], [sys.executable, "-m", "nvptx_passes"]:
        assert subprocess.check_output([*command, "--sm", "90", path], text=True) == wave()


def test_arguments_reach_the_compiler():
    assert ".version 8.3" in nvptx_passes.compile(WAVE, 90, ptx=8.3)
    assert ".maxnreg 40" in nvptx_passes.compile(WAVE, 90, parameters=["ftz", "max-registers=40"])
    assert nvptx_passes.compile(WAVE, 90, optimize=False) != wave()
    own_sine = "define double @sin(double %x) { ret double 0.0 }\ndefine void @unused() { ret void }"
    ptx = nvptx_passes.compile(WAVE, 90, libraries=own_sine)
    assert "fma" not in ptx and "unused" not in ptx
    remarks = []
    assert nvptx_passes.compile(WAVE, 90, on_remark=remarks.append) == wave()
    assert any(remark.kind == "remark" and "sin" in remark.message for remark in remarks)


def test_a_cubin_takes_the_wheels_ptxas(tmp_path):
    assert nvptx_passes.compile_cubin(WAVE, 90).startswith(b"\x7fELF")
    subprocess.run([COMMAND, "--sm", "90", "-", "-o", tmp_path / "out.cubin"], input=WAVE, text=True, check=True)
    assert (tmp_path / "out.cubin").read_bytes().startswith(b"\x7fELF")


def test_requirements():
    (kernel,) = nvptx_passes.requirements(WAVE)
    assert (kernel["name"], kernel["parameter_bytes"]) == ("wave", 8)
    assert kernel.keys() == nvptx_passes.KernelRequirements.__annotations__.keys()


def test_an_error_has_its_place_and_a_way_out():
    with pytest.raises(CompileError) as raised:
        nvptx_passes.compile([WAVE, "define void @f() {\n  nonsense\n}"], 90)
    (error,) = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (error.kind, error.file, error.line, error.column) == ("error", "<ir[1]>", 2, 3)
    assert str(raised.value).startswith("<ir[1]>:2:3: error: cannot read the IR") and "help: " in error.message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sm": 91}, "unknown GPU architecture '91'"),
        ({"sm": None}, "no GPU architecture"),
        ({"ptx": 79}, "unknown PTX version"),
        ({"parameters": "quick"}, "unknown parameter 'quick'"),
        ({"libdevice": "/nowhere"}, "cannot read libdevice at '/nowhere'"),
        ({"ir": []}, "no module"),
        ({"ir": b"BC\xc0\xde" + bytes(60)}, "cannot read the IR"),
        ({"ir": 'target triple = "x86_64-linux-gnu"'}, "is for x86_64"),
        ({"ir": "%t = type " + "{" * 1_000_000}, "crashed"),
    ],
)
def test_bad_input_raises(arguments, cause):
    with pytest.raises(CompileError, match=cause):
        nvptx_passes.compile(**{"ir": WAVE, "sm": 90, **arguments})


def test_what_is_no_module_is_named():
    with pytest.raises(ValueError, match="pathlib.Path"):
        nvptx_passes.compile("wave.ll", 90)
    with pytest.raises(TypeError, match="ir is NoneType"):
        nvptx_passes.compile(None, 90)


def test_a_warning_points_at_the_caller():
    with pytest.warns(CompileWarning, match="renamed") as caught:
        nvptx_passes.compile(WAVE.replace("@wave", "@a.wave"), 90)
    assert caught[0].filename == __file__


def test_a_waiting_worker_sees_changes_of_folder_and_variables(tmp_path, monkeypatch):
    wave()
    (tmp_path / "here.bc").write_text("This is no bitcode at all.")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CompileError, match="at 'here.bc': Invalid bitcode"):
        nvptx_passes.compile(WAVE, 90, libdevice="here.bc")
    for name, value in ("NVPTX_PASSES_LIBDEVICE", "/nowhere"), ("NVPTX_PASSES_PARAMETERS", "libdevice=/nowhere"):
        with monkeypatch.context() as variables, pytest.raises(CompileError, match="/nowhere"):
            variables.setenv(name, value)
            wave()


def test_threads_and_forks():
    architectures = [75, 80, 90, 120] * 4
    expected = list(map(wave, architectures))
    with multiprocessing.get_context("fork").Pool(3) as processes:
        in_processes = processes.map_async(wave, architectures)
        with concurrent.futures.ThreadPoolExecutor(4) as threads:
            assert list(threads.map(wave, architectures)) == expected
        assert in_processes.get(60) == expected


def test_a_worker_that_is_killed_in_a_request_is_replaced():
    expected, pids = wave(), workers()
    assert pids

    def signal_workers(number):
        for pid in pids:
            os.kill(pid, number)

    # The request is too long for the socket, so the library is still writing. A host in C would die of SIGPIPE.
    signal_workers(signal.SIGSTOP)
    threading.Timer(0.3, signal_workers, [signal.SIGKILL]).start()
    handler = signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        assert nvptx_passes.compile(WAVE + " " * 10_000_000, 90) == expected
    finally:
        signal.signal(signal.SIGPIPE, handler)


def test_the_library_has_libnvvms_interface():
    major, minor = ctypes.c_int(), ctypes.c_int()
    assert ctypes.CDLL(nvptx_passes.library_path()).nvvmVersion(ctypes.byref(major), ctypes.byref(minor)) == 0
    assert (major.value, minor.value) == (2, 0)


def test_enable_says_how_to_get_numba():
    with pytest.raises(ImportError, match="pip install 'numba-cuda"):
        nvptx_passes.numba.enable()
