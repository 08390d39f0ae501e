"""lit's configuration. Tools come from PATH: source scripts/env.sh first."""

import os
import shlex
from pathlib import Path

import lit.formats

config = globals()["config"]
tests = Path(__file__).parent
target = tests.parent / "target"
plugin = shlex.quote(os.environ.get("NVPTX_PASSES_PLUGIN", str(target / "debug/libnvptxpasses.so")))
cuda = shlex.quote(str(tests.parent / ".tools/cuda13/nvidia/cu13"))

config.name = "nvptx-passes"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".c", ".cpp", ".cu", ".cl", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(target / "lit")
config.environment["NVPTX_PASSES_LIBDEVICE"] = os.environ["NVPTX_PASSES_LIBDEVICE"]
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={plugin}"),
    ("%clang", f"clang --target=nvptx64-nvidia-cuda -march=sm_90 --cuda-feature=+ptx80 -fpass-plugin={plugin}"),
    (
        "%cuda",
        f"clang++ --cuda-path={cuda} -Wno-unknown-cuda-version --cuda-device-only --cuda-gpu-arch=sm_90"
        f" -fpass-plugin={plugin}",
    ),
    ("%plugin", plugin),
    ("%libdevice", shlex.quote(os.environ["NVPTX_PASSES_LIBDEVICE"])),
]
# lit leaves its own paths unquoted.
config.substitutions += [(name, f"'{name}'") for name in ("%s", "%t", "%S")]
