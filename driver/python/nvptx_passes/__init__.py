"""Compiles LLVM IR for NVIDIA GPUs. `nvptx_passes.numba.enable()` makes Numba-CUDA compile with it."""

from importlib import metadata

from . import numba
from ._api import KernelRequirements, Module, compile, compile_cubin, requirements
from ._diagnostics import CompileError, CompileWarning, Diagnostic
from ._library import library_path

__version__ = metadata.version("nvptx-passes")

__all__ = [
    "CompileError",
    "CompileWarning",
    "Diagnostic",
    "KernelRequirements",
    "Module",
    "compile",
    "compile_cubin",
    "library_path",
    "numba",
    "requirements",
]
