"""Stands in for `numba.cuda` with no GPU: Numba compiles the kernels, and the PTX interpreter runs them."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np
from numba import cuda

HOST_RUN = Path(__file__).parents[3] / "target/debug/host-run"


@dataclass
class DeviceArray:
    view: np.ndarray
    whole: np.ndarray

    def __getitem__(self, key):
        return DeviceArray(self.view[key], self.whole)

    def copy_to_host(self):
        return self.view.copy()


class Kernel:
    """It is compiled once, for the types of its first launch."""

    def __init__(self, function):
        self.function, self.ptx = function, None

    def __getitem__(self, launch):
        return lambda *arguments: self.run(launch, arguments)

    def run(self, launch, arguments):
        if not self.ptx:
            types = tuple(numba.typeof(it.view if isinstance(it, DeviceArray) else it) for it in arguments)
            self.ptx, _ = cuda.compile_ptx(self.function, types, cc=(9, 0))
        name = re.search(r"\.entry (\w+)", self.ptx)[1]
        sizes = [str(size) for shape in launch for size in (*shape, 1, 1)[:3]]
        with tempfile.TemporaryDirectory() as folder:
            words, buffers = spell(arguments, Path(folder))
            subprocess.run([HOST_RUN, name, *sizes, *words], input=self.ptx, text=True, check=True)
            for path, whole in buffers.items():
                whole.flat = np.fromfile(path, whole.dtype)


def spell(arguments, folder):
    """host-run's words, and the array that each file holds."""
    words, buffers, places = [], {}, {}
    for argument in arguments:
        if not isinstance(argument, DeviceArray):
            words.append(scalar(argument))
            continue
        view, whole = argument.view, argument.whole
        # An array's first two fields are pointers that a kernel never reads, so the first can own its memory.
        owner = places.setdefault(id(whole), len(words))
        path = folder / str(owner)
        whole.tofile(path)
        buffers[path] = whole
        words += [f"@{path}" if owner == len(words) else scalar(0), *map(scalar, (0, view.size, view.itemsize))]
        words += [f"{owner}+{view.ctypes.data - whole.ctypes.data}", *map(scalar, view.shape + view.strides)]
    return words, buffers


def scalar(number):
    return f"hex:{np.array(number).tobytes().hex()}"


def to_device(array):
    copy = array.copy()
    return DeviceArray(copy, copy)


def jit(function, lto=False):
    return Kernel(function)
