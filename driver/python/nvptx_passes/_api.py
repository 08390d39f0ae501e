"""From IR to PTX, to a cubin, or to what each kernel needs."""

import json
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypedDict, runtime_checkable

from . import _library
from ._diagnostics import CompileError, CompileWarning, Diagnostic


@runtime_checkable
class PrintableModule(Protocol):
    """A module whose `str()` is its IR, as llvmlite's are."""

    @property
    def triple(self) -> str: ...


Module = str | bytes | bytearray | memoryview | os.PathLike[str] | PrintableModule
"""IR as text, as bitcode, as the path of a file with either, or as llvmlite's module."""

Modules = Module | Sequence[Module]
Architecture = int | str | tuple[int, int]
AnyPath = str | os.PathLike[str]


class KernelRequirements(TypedDict):
    """One kernel of `nvptxc --requirements --json`."""

    name: str
    demangled_name: str
    runs_on: str
    targets: list[dict[str, str]]
    lowest_ptx: str | None
    shared_bytes: int
    constant_bytes: int
    parameter_bytes: int
    features: list[dict[str, Any]]


def compile(
    ir: Modules,
    sm: Architecture | None = None,
    *,
    ptx: int | float | str | None = None,
    libraries: Modules = (),
    optimize: bool = True,
    parameters: str | Sequence[str] = (),
    libdevice: AnyPath | None = None,
    on_remark: Callable[[Diagnostic], object] | None = None,
) -> str:
    """Links one or more modules and compiles them to PTX. Several threads may do so at once.

    Args:
        ir: A module, or a list of them. A `str` is the IR itself; name a file with a `pathlib.Path`.
        sm: The architecture: 90, "90a", "sm_90" or (9, 0). By default, the one that the modules name.
        ptx: The PTX version: 80 or "8.0". By default, the oldest from 8.0 on that has all that the code uses.
        libraries: Modules of which only what the others use is kept.
        optimize: With False, the code is only made to compile.
        parameters: The passes' parameters, such as ["fma", "max-threads=256"].
        libdevice: NVIDIA's libdevice.10.bc. By default, NVPTX_PASSES_LIBDEVICE or the one in NVIDIA's wheel.
        on_remark: Is called for each rewrite, and for each that was nearly made.

    Raises:
        CompileError: The input or an option is refused.
    """
    options = _options(sm, ptx, optimize, parameters, libdevice)
    return _run(ir, libraries, options, on_remark).decode()


def compile_cubin(
    ir: Modules,
    sm: Architecture | None = None,
    *,
    ptx: int | float | str | None = None,
    libraries: Modules = (),
    optimize: bool = True,
    parameters: str | Sequence[str] = (),
    libdevice: AnyPath | None = None,
    on_remark: Callable[[Diagnostic], object] | None = None,
    ptxas: AnyPath | None = None,
    ptxas_arguments: Sequence[str] = (),
) -> bytes:
    """Like `compile`, and then ptxas makes machine code.

    Args:
        ptxas: The assembler. By default, the one on PATH, or else the one beside libdevice.
        ptxas_arguments: Such as ["-c"], for code that is still to be linked.
    """
    options = [*_options(sm, ptx, optimize, parameters, libdevice), "--emit=cubin"]
    options += [f"--ptxas-argument={argument}" for argument in ptxas_arguments]
    if ptxas is not None:
        options.append(f"--ptxas={os.fspath(ptxas)}")
    return _run(ir, libraries, options, on_remark)


def requirements(ir: Modules, sm: Architecture | None = None) -> list[KernelRequirements]:
    """The architectures that each kernel runs on: as it is written, or with `sm`, after the passes."""
    report = _run(ir, (), [*_options(sm, None, True, (), None), "--json"], None)
    kernels: list[KernelRequirements] = json.loads(report)["kernels"]
    return kernels


def _options(
    sm: Architecture | None, ptx: object, optimize: bool, parameters: str | Sequence[str], libdevice: AnyPath | None
) -> list[str]:
    listed = parameters if isinstance(parameters, str) else ";".join(parameters)
    is_named = os.environ.get(_library.LIBDEVICE_VARIABLE) or "libdevice=" in listed + os.environ.get(
        "NVPTX_PASSES_PARAMETERS", ""
    )
    if libdevice is None and not is_named:
        libdevice = _library.wheels_libdevice()
    values = {
        "sm": "".join(map(str, sm)) if isinstance(sm, tuple) else sm,
        "ptx": ptx,
        "parameters": listed,
        "libdevice": libdevice and os.fspath(libdevice),
    }
    return ["-O3" if optimize else "-O0", *(f"--{name}={value}" for name, value in values.items() if value is not None)]


def _run(
    ir: Modules, libraries: Modules, options: list[str], on_remark: Callable[[Diagnostic], object] | None
) -> bytes:
    inputs = [*_inputs(ir, "ir", is_lazy=False), *_inputs(libraries, "libraries", is_lazy=True)]
    code, result, log = _library.run("nvptxcCompileProgram", inputs, options + ["--remarks"] * bool(on_remark))
    problems = []
    for diagnostic in map(_diagnostic, json.loads(log)):
        if diagnostic.kind in ("error", "warning"):
            problems.append(diagnostic)
        elif on_remark:
            on_remark(diagnostic)
    if code:
        raise CompileError(problems)
    for warning in problems:
        warnings.warn(str(warning), CompileWarning, stacklevel=3)
    return result


def _inputs(modules: object, name: str, is_lazy: bool) -> list[_library.Input]:
    if isinstance(modules, str) and modules.endswith((".ll", ".bc")) and "\n" not in modules:
        raise ValueError(f"{name} is the text {modules!r}, which is not IR; name a file with pathlib.Path")
    if isinstance(modules, str):
        return [_library.Input(f"<{name}>", modules.encode(), is_lazy)]
    if isinstance(modules, bytes | bytearray | memoryview):
        return [_library.Input(f"<{name}>", bytes(modules), is_lazy)]
    if isinstance(modules, os.PathLike):
        return [_library.Input(os.fspath(modules), Path(modules).read_bytes(), is_lazy)]
    if isinstance(modules, PrintableModule):
        return _inputs(str(modules), name, is_lazy)
    if isinstance(modules, Sequence):
        return [each for index, module in enumerate(modules) for each in _inputs(module, f"{name}[{index}]", is_lazy)]
    raise TypeError(f"{name} is {type(modules).__name__}; give IR as str or bytes, a pathlib.Path, or a list of them")


def _diagnostic(fields: dict[str, Any]) -> Diagnostic:
    file, line, column = fields["place"] or (None, 0, 0)
    return Diagnostic(fields["kind"], fields["message"], file, line or None, column or None, fields["text"])
