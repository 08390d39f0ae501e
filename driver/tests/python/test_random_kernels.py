"""Seeded Numba kernels give the same bytes through the package as through libNVVM. NUMBA_SEEDS=100..500 tries other seeds."""

import os
import random

import host
import numpy as np
import nvptx_passes
import pytest
from numba import cuda
from random_kernels import COLUMNS, ROWS, SIZE, source

SEEDS = range(*map(int, os.environ.get("NUMBA_SEEDS", "0..48").split("..")))
BLOCKS = [(16, 16), (32, 4), (7, 5), (1, 33), (64, 1), (3, 11), (32, 32)]
VIEWS = [np.s_[:SIZE], np.s_[:SIZE], np.s_[1 : SIZE + 1], np.s_[::2], np.s_[:SIZE, 3:]]

needs_gpu = pytest.mark.skipif(not cuda.is_available(), reason="needs a GPU")


@pytest.mark.filterwarnings("ignore:.*Grid size")
@pytest.mark.parametrize("device", [host, pytest.param(cuda, marks=needs_gpu)], ids=["host", "gpu"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_bytes(seed, device):
    chance = random.Random(seed)
    text, dtype = source(chance.choice), chance.choice([np.float32, np.float64, np.int16, np.int32, np.int64])
    data = np.random.default_rng(seed).integers(0, 9, (2 * SIZE, SIZE + chance.choice([3, 4]))).astype(dtype)
    a, b = device.to_device(data)[chance.choice(VIEWS)], device.to_device(data[0])[chance.choice([0, 1]) :]
    names = {"cuda": cuda, "DTYPE": dtype, "TABLE": data[1, :SIZE].copy()}
    exec(text, names)
    libnvvms, ours = device.jit(names["kernel"], lto=False), device.jit(names["kernel"])
    integer, shift = chance.choice([np.int64, np.int64, np.int32]), chance.choice([0, 0, 1, 3])

    def run(kernel, launch, numbers, overlaps):
        out, other = (device.to_device(np.ones((ROWS, COLUMNS, SIZE + 4), dtype)) for _ in range(2))
        totals, counts = device.to_device(np.ones((ROWS, COLUMNS), dtype)), device.to_device(np.zeros(SIZE, np.int32))
        same = out if overlaps else other
        kernel[launch](a, b, out, same[:, :, shift:] if shift else same, totals, counts, *map(integer, numbers))
        return [result.copy_to_host().tobytes() for result in (out, totals, counts)]

    for _ in range(10):
        block = chance.choice(BLOCKS)
        if device is cuda and not fits(libnvvms, block):
            continue
        launch = chance.choice([(2, 1), *[tuple(-(-ROWS // size) for size in block)] * 3]), block
        n, step = chance.choice([0, 1, 5, 33, 64, 97]), chance.choice([-3, -1, 1, 1, 2, 7])
        p, q = (chance.choice([0, *(chance.randint(-40, 40) for _ in range(5))]) for _ in range(2))
        case = launch, (n, p, q, step), chance.choice([False, True])
        expected = run(libnvvms, *case)
        nvptx_passes.numba.enable()
        try:
            is_same = run(ours, *case) == expected
        finally:
            nvptx_passes.numba.disable()
        assert is_same, f"{text}with {case}"


def fits(kernel, block):
    """A kernel that is not compiled yet may take any number of registers."""
    return max(kernel.get_regs_per_thread().values(), default=255) * block[0] * block[1] <= 65536
