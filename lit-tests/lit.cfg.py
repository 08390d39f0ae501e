"""lit's configuration. Tools come from PATH: source scripts/env.sh first."""

import os
import shlex
import subprocess
from pathlib import Path

import lit.formats

config = globals()["config"]
tests = Path(__file__).parent
target = tests.parent / "target"
library = os.environ.get("NVPTX_PASSES_PLUGIN", str(target / "debug/libnvptxpasses.so"))
plugin = shlex.quote(library)
cuda = shlex.quote(str(tests.parent / ".tools/cuda13/nvidia/cu13"))

version, llvm_headers, llvm_libraries = subprocess.check_output(
    ["llvm-config", "--version", "--includedir", "--libdir"], text=True
).splitlines()
llvm = int(version.split(".")[0])
embed = ["clang", "-Wall", "-Werror", "-Qunused-arguments", f"-I{tests.parent}/include", f"-isystem{llvm_headers}"]
# conda's LLVM needs its own libstdc++, which the plugin must then find too.
embed += ["-Wl,--disable-new-dtags"]
for folder in (Path(library).parent, llvm_libraries):
    embed += [f"-L{folder}", f"-Wl,-rpath,{folder}"]
# Older versions read -mllvm before they load a pass plugin.
load = f"-fpass-plugin={plugin}" + (f" -fplugin={plugin}" if llvm < 22 else "")

config.name = "nvptx-passes"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".c", ".cpp", ".cu", ".cl", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(target / f"lit/llvm{llvm}")
# For `REQUIRES:` and `%if`.
config.available_features |= {f"since-llvm{major}" for major in range(18, llvm + 1)}
config.environment["NVPTX_PASSES_LIBDEVICE"] = os.environ["NVPTX_PASSES_LIBDEVICE"]
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={plugin}"),
    ("%clang", f"clang --target=nvptx64-nvidia-cuda -march=sm_90 --cuda-feature=+ptx80 {load}"),
    (
        "%cuda",
        f"clang++ --cuda-path={cuda} -Wno-unknown-cuda-version --cuda-device-only --cuda-gpu-arch=sm_90"
        f" -idirafter {shlex.quote(str(tests.parent))}/tests/kit/include {load}",
    ),
    ("%embed", shlex.join([*embed, "-lnvptxpasses", f"-lLLVM-{llvm}"])),
    ("%plugin", plugin),
    ("%libdevice", shlex.quote(os.environ["NVPTX_PASSES_LIBDEVICE"])),
]
# lit leaves its own paths unquoted.
config.substitutions += [(name, f"'{name}'") for name in ("%s", "%t", "%S")]
