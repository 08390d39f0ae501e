"""Compares Numba's kernels through libNVVM and through the passes: their values, their speed and the wait for them.

python tools/numba-bench/bench.py [KERNEL ...]
"""

import argparse
import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import nvptx_passes.numba
from cases import CASES, Case, Launch
from kernels import Array
from numba import cuda

KERNEL_ROUNDS = 9
LAUNCHES_IN_A_ROUND = 4
COMPILE_ROUNDS = 5
# Longer than Python takes to queue a round.
PAUSE_MS = 5
# The largest difference that is accepted, as a part of the largest value. Each compiler has its own math functions, and
# fuses its own choice of products and sums.
TOLERANCES = {"float32": 1e-6, "float64": 1e-12}
# Where Numba keeps each stage between the IR and the loaded kernel.
CACHES = ("_ptx_cache", "_ltoir_cache", "_cubin_cache", "_cufunc_cache")


@dataclass(frozen=True)
class Compiler:
    name: str
    options: dict[str, bool]
    is_ours: bool = False

    @contextmanager
    def in_use(self) -> Iterator[None]:
        if self.is_ours:
            nvptx_passes.numba.enable()
        try:
            yield
        finally:
            if self.is_ours:
                nvptx_passes.numba.disable()


RIVALS = (Compiler("libNVVM", {"lto": False}), Compiler("libNVVM with LTO", {"lto": True}))
OURS = Compiler("nvptx-passes", {}, is_ours=True)


class Build:
    """One kernel from one compiler, and what its first launch gave."""

    def __init__(self, compiler: Compiler, case: Case, launch: Launch, inputs: Sequence[Any]) -> None:
        self.compiler = compiler
        self.arguments = (*inputs, cuda.to_device(launch.output))
        with compiler.in_use():
            # numba-cuda 0.30 drops `lto` from `jit(lto=False)(kernel)`.
            self.dispatcher = cuda.jit(case.kernel, **compiler.options)
            self.launcher = self.dispatcher[launch.grid, launch.block]
            self.launcher(*self.arguments)
        self.values = self.arguments[-1].copy_to_host()

    def time_kernel(self) -> float:
        """In microseconds. The launches wait behind a pause, so that the GPU never waits for Python."""
        start, end = cuda.event(), cuda.event()
        pause[1, 1]()
        self.launcher(*self.arguments)
        start.record()
        for _ in range(LAUNCHES_IN_A_ROUND):
            self.launcher(*self.arguments)
        if start.query():
            sys.exit("the pause ended before its launches were queued; raise PAUSE_MS")
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) * 1e3 / LAUNCHES_IN_A_ROUND

    def time_compiler(self) -> float:
        """In milliseconds: the steps that Numba takes from a new kernel's IR until it is loaded."""
        (kernel,) = self.dispatcher.overloads.values()
        for cache in CACHES:
            getattr(kernel.library, cache).clear()
        with self.compiler.in_use():
            start = time.perf_counter()
            # Numba reads the PTX of every kernel, even of one that it goes on to link from LTO-IR.
            kernel.library.get_asm_str()
            kernel.bind()
            return (time.perf_counter() - start) * 1e3


@cuda.jit  # type: ignore[misc]
def pause() -> None:
    for _ in range(PAUSE_MS * 10):
        cuda.nanosleep(100_000)


@dataclass(frozen=True)
class Result:
    """The times are the rivals', and then ours."""

    case: Case
    kernel_us: list[float]
    compile_ms: list[float]
    difference: float
    tolerance: float

    def speedups(self) -> list[float]:
        return [rival / self.kernel_us[-1] for rival in self.kernel_us[:-1]]

    def waits(self) -> list[float]:
        return [self.compile_ms[-1] / rival for rival in self.compile_ms[:-1]]


def medians(builds: Sequence[Build], rounds: int, timer: Callable[[Build], float]) -> list[float]:
    """The builds take turns, so that a drift of the clocks falls on all alike."""
    times = [[timer(build) for build in builds] for _ in range(rounds)]
    return [statistics.median(of_build) for of_build in zip(*times, strict=True)]


def difference(values: Array, expected: Array) -> float:
    """As a part of the largest expected value. It is NaN if either has a NaN that the other lacks."""
    if values.tobytes() == expected.tobytes():
        return 0.0
    return float(np.abs(values.astype(np.float64) - expected).max() / np.abs(expected).max())


def measure(case: Case) -> Result:
    launch = case.launch()
    inputs = [cuda.to_device(value) if isinstance(value, np.ndarray) else value for value in launch.inputs]
    builds = [Build(compiler, case, launch, inputs) for compiler in (*RIVALS, OURS)]
    return Result(
        case,
        kernel_us=medians(builds, KERNEL_ROUNDS, Build.time_kernel),
        compile_ms=medians(builds, COMPILE_ROUNDS, Build.time_compiler),
        difference=float(np.max([difference(builds[-1].values, rival.values) for rival in builds[:-1]])),
        tolerance=TOLERANCES.get(launch.output.dtype.name, 0.0),
    )


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def table(results: Sequence[Result], unit: str, cells: Callable[[Result], tuple[list[float], list[float]]]) -> str:
    """`cells` gives a result's times, and its ratio against each rival."""
    names = [compiler.name for compiler in (*RIVALS, OURS)]
    heads = ["kernel", *(f"{name}, {unit}" for name in names), *(f"against {name}" for name in names[:-1])]
    lines = [row(*heads), row("---", *["--:"] * len(heads[1:]))]
    for result in results:
        times, ratios = cells(result)
        figures = [*(f"{it:.0f}" for it in times), *(f"{it:.2f}x" for it in ratios)]
        lines.append(row(result.case.kernel.__name__, *figures))
    means = map(statistics.geometric_mean, zip(*(cells(result)[1] for result in results), strict=True))
    lines.append(row("**geometric mean**", *[""] * len(names), *(f"**{it:.2f}x**" for it in means)))
    return "\n".join(lines)


def report(results: Sequence[Result]) -> None:
    print("Kernel time; a higher ratio is better.\n")
    print(table(results, "µs", lambda result: (result.kernel_us, result.speedups())))
    print("\nTime from IR to a loaded kernel; a lower ratio is better.\n")
    print(table(results, "ms", lambda result: (result.compile_ms, result.waits())))
    print("\nValues, against both.\n")
    print(row("kernel", "data", "largest difference, as a part of the largest value"), row(*["---"] * 3), sep="\n")
    for result in results:
        verdict = "none" if result.difference == 0 else f"{result.difference:.1e}"
        print(row(result.case.kernel.__name__, result.case.data, verdict))


def main() -> None:
    cases = {case.kernel.__name__: case for case in CASES}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help=f"any of {', '.join(cases)}; by default all")
    chosen = parser.parse_args().kernels or list(cases)
    if unknown := [name for name in chosen if name not in cases]:
        parser.error(f"no kernel is named {', '.join(unknown)}")
    # The driver reads these as it starts. They turn off nvJitLink's cache too, and load a kernel with its module.
    os.environ.update(CUDA_CACHE_DISABLE="1", CUDA_MODULE_LOADING="EAGER")
    warnings.filterwarnings("ignore", message=".*Grid size.*")

    results = [measure(cases[name]) for name in chosen]
    report(results)
    if wrong := [result.case.kernel.__name__ for result in results if not result.difference <= result.tolerance]:
        sys.exit(f"the values differ by more than their tolerance: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
