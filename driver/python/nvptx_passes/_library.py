"""Calls libnvptxc.so. Python's other threads run while it works."""

import functools
import os
from collections.abc import Sequence
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Literal, NamedTuple

# maturin writes this module from the library's source.
_bindings = import_module(".nvptxc", __package__)
ffi, lib = _bindings.ffi, _bindings.lib

LIBDEVICE_VARIABLE = "NVPTX_PASSES_LIBDEVICE"


class Input(NamedTuple):
    name: str
    ir: bytes
    is_lazy: bool


class Outcome(NamedTuple):
    code: int
    result: bytes
    log: str


def library_path() -> Path:
    """The library, which has libNVVM's C interface."""
    return Path(__file__).resolve().parent / "nvptxc" / "libnvptxc.so"


@functools.cache
def wheels_libdevice() -> Path | None:
    """The one in NVIDIA's wheel, unless this package was installed without its dependencies."""
    try:
        wheel = metadata.distribution("nvidia-cuda-nvcc-cu12")
    except metadata.PackageNotFoundError:
        return None
    return Path(str(wheel.locate_file("nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc")))


def call_with_words(function: Any, *leading: object, words: Sequence[str]) -> int:
    """Passes the words last, as a count and an array of C strings."""
    strings = [ffi.new("char[]", os.fsencode(word)) for word in words]
    return int(function(*leading, len(strings), strings))


def run(
    function: Literal["nvvmCompileProgram", "nvptxcCompileProgram"], inputs: Sequence[Input], options: Sequence[str]
) -> Outcome:
    program = ffi.new("Handle *")

    def fetch(what: str) -> bytes:
        size = ffi.new("uintptr_t *")
        getattr(lib, f"nvvmGet{what}Size")(program[0], size)
        buffer = ffi.new("uint8_t[]", size[0])
        getattr(lib, f"nvvmGet{what}")(program[0], buffer)
        return bytes(ffi.buffer(buffer, size[0] - 1))

    lib.nvvmCreateProgram(program)
    try:
        for name, ir, is_lazy in inputs:
            add = lib.nvvmLazyAddModuleToProgram if is_lazy else lib.nvvmAddModuleToProgram
            if add(program[0], ffi.from_buffer("uint8_t[]", ir), len(ir), os.fsencode(name)):
                raise MemoryError(f"there is no memory for a copy of {name}")
        code = call_with_words(getattr(lib, function), program[0], words=options)
        return Outcome(code, fetch("CompiledResult"), fetch("ProgramLog").decode())
    finally:
        lib.nvvmDestroyProgram(program)
