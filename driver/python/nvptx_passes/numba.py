"""Makes Numba-CUDA compile through nvptx-passes. Numba is imported only when `enable` is called."""

import contextlib
import functools
import threading
import warnings
from collections.abc import Callable, Mapping
from importlib import metadata
from typing import Any

from . import _library

_patches = contextlib.ExitStack()
_lock = threading.Lock()
_is_enabled = False


def enable() -> None:
    """From now on, Numba's kernels are compiled by nvptx-passes in place of libNVVM.

    A kernel that Numba links with other code by LTO stays with libNVVM, which alone can inline that code.
    """
    global _is_enabled
    try:
        metadata.version("numba-cuda")
    except metadata.PackageNotFoundError:
        raise ImportError(
            "this needs Numba-CUDA: run `pip install 'numba-cuda[cu12]'`, or the same with cu13"
        ) from None
    from numba.cuda import codegen
    from numba.cuda.cudadrv import nvvm

    with _lock:
        if not _is_enabled:
            _wrap(nvvm, "CompilationUnit", _make_unit)
            _wrap(codegen.CUDACodeLibrary, "_link_all", _link_without_lto)
            _wrap(codegen.CUDACodeLibrary, "get_asm_strs", _pass_register_limit)
            _wrap(codegen.JITCUDACodegen, "magic_tuple", _name_compiler_in_cache)
            _is_enabled = True


def disable() -> None:
    """From now on, Numba uses libNVVM again. The kernels that it has compiled stay as they are."""
    global _is_enabled
    with _lock:
        _patches.close()
        _is_enabled = False


def is_enabled() -> bool:
    return _is_enabled


def _wrap(owner: object, name: str, wrapper: Callable[..., object]) -> None:
    """`wrapper` gets what it replaces as its first argument."""
    original = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **keywords: wrapper(original, *arguments, **keywords))
    _patches.callback(setattr, owner, name, original)


def _make_unit(nvidias: Callable[..., object], options: Mapping[str, object]) -> object:
    return nvidias(options) if "gen-lto" in options or "gen_lto" in options else _Unit(options)


def _link_without_lto(
    link: Callable[..., None], library: Any, linker: Any, cc: object, ignore_nonlto: bool = False
) -> None:
    # Numba asks for LTO by default, even with nothing to link. `ignore_nonlto` means that the user wants to see its PTX.
    if not library._linking_files and not ignore_nonlto:
        linker.lto = False
    link(library, linker, cc, ignore_nonlto)


def _pass_register_limit(compile: Callable[..., object], library: Any, cc: object = None) -> object:
    # Numba tells `max_registers` only to the linker, where a limit that the passes write would override it.
    options = library._nvvm_options
    library._nvvm_options = {**options, "maxreg": library._max_registers or 0}
    try:
        return compile(library, cc)
    finally:
        library._nvvm_options = options


def _name_compiler_in_cache(describe: Callable[..., tuple[object, ...]], codegen: object) -> tuple[object, ...]:
    return (*describe(codegen), f"nvptx-passes {metadata.version('nvptx-passes')}")


class _Unit:
    """Stands in for Numba's `CompilationUnit`."""

    def __init__(self, options: Mapping[str, object]) -> None:
        self._options = [_spell(name.replace("_", "-"), value) for name, value in options.items()]
        self._inputs: list[_library.Input] = []
        self.log = ""

    def add_module(self, buffer: bytes) -> None:
        self._inputs.append(_library.Input(f"<module {len(self._inputs)}>", buffer, is_lazy=False))

    def lazy_add_module(self, buffer: bytes) -> None:
        self._inputs.append(_library.Input(f"<module {len(self._inputs)}>", buffer, is_lazy=True))

    def verify(self) -> None:
        """`compile` verifies the modules, so they are not read twice."""

    def compile(self) -> bytes:
        from numba.cuda.cudadrv.error import NvvmWarning

        code, ptx, self.log = _library.run("nvvmCompileProgram", self._inputs, self._options)
        if code:
            raise _error_type()(code, self.log)
        if self.log:
            warnings.warn(self.log, NvvmWarning, stacklevel=2)
        return ptx + b"\0"

    def get_log(self) -> str:
        return self.log


def _spell(name: str, value: object) -> str:
    return f"-{name}" if value is None else f"-{name}={int(value) if isinstance(value, bool) else value}"


@functools.cache
def _error_type() -> Callable[[int, str], Exception]:
    """What libNVVM's errors are caught as, with the log for its message."""
    from numba.cuda.cudadrv.nvvm import nvvmError

    class NvptxPassesError(nvvmError):  # type: ignore[misc]
        def __init__(self, status: int, log: str) -> None:
            super().__init__(status)
            self.log = log

        def __str__(self) -> str:
            return f"{super().__str__()}\n{self.log}"

    NvptxPassesError.__qualname__ = NvptxPassesError.__name__
    return NvptxPassesError
