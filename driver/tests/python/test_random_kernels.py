"""Seeded Numba kernels give the same bytes through the package as through libNVVM.

Their indices turn negative, their ranges run both ways or not at all, and their blocks have odd shapes. All values are small
whole numbers, so that no rounding differs. NUMBA_SEEDS=100..500 tries other seeds.
"""

import os
import random

import numpy as np
import nvptx_passes
import pytest
from numba import cuda

SEEDS = range(*map(int, os.environ.get("NUMBA_SEEDS", "0..16").split("..")))
# No index below reaches SIZE, or goes under -SIZE.
SIZE, ROWS, COLUMNS = 256, 37, 21

RANGES = [
    "n",
    "p, n",
    "i - n, q",
    "n, p, -1",
    "p, n, step",
    "j, n, abs(step) + 1",
    "-n, n",
    "1, n",
    "n - 1, -1, -1",
    "i, n",
    "i + j, n, cuda.blockDim.x",
    "j - n, n, cuda.gridDim.x",
]
INDICES = ["k", "k", "k + i", "i - k", "k - p", "-k - 1", "2 * k", "k + j + q", "k // step", "(k + i) % step", "k - 1"]


def source(choose):
    def load():
        index = choose(INDICES)
        return choose(
            [f"a[i, {index}]", f"a[{index}, j]", f"a[{index}, i]", f"a[j, {index}]", f"b[{index}]", "a[i, j]"]
        )

    def statement():
        own = f"out[i, j, {choose(INDICES)}]"
        return choose(
            [
                f"total += {load()}",
                f"total += {load()} * {load()}",
                f"total = max(total, {load()} + k)",
                f"if {load()} > 4: total -= {load()}",
                f"{own} = {load()} + k",
                f"{own} += {load()}",
                f"out[i, j, k] = out[i, j, k - 1] + {load()}",
                "if total > 900: break",
            ]
        )

    lines = choose([["i, j = cuda.grid(2)"], ["j, i = cuda.grid(2)"]])
    lines += [f"if i >= {ROWS} or j >= {COLUMNS}: return", "total = a[i, j] + a[i - 1, j - 1]"]
    lines += choose([[], ["total += (i * q + j) // step + (i - j) % step + j // (n + 1)"]])
    for _ in range(choose([0, 1, 1, 1, 2, 3])):
        lines += [f"for k in range({choose(RANGES)}):", *(f"    {statement()}" for _ in range(choose([1, 1, 2])))]
    lines += ["totals[i, j] += total"]
    return "def kernel(a, b, out, totals, n, p, q, step):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.skipif(not cuda.is_available(), reason="needs a GPU")
@pytest.mark.filterwarnings("ignore:.*Grid size")
@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_bytes(seed):
    chance, names = random.Random(seed), {"cuda": cuda}
    text = source(chance.choice)
    exec(text, names)
    dtype = chance.choice([np.float32, np.float64, np.int16, np.int32, np.int64])
    view = chance.choice([np.s_[:SIZE], np.s_[:SIZE], np.s_[1 : SIZE + 1], np.s_[::2], np.s_[:SIZE, 3:]])
    data = np.random.default_rng(seed).integers(0, 9, (2 * SIZE, SIZE + chance.choice([3, 4]))).astype(dtype)
    a, b = cuda.to_device(data)[view], cuda.to_device(data[0])[chance.choice([0, 1]) :]
    libnvvms, ours = cuda.jit(names["kernel"], lto=False), cuda.jit(names["kernel"])

    for _ in range(12):
        block = chance.choice([(16, 16), (32, 4), (7, 5), (1, 33), (64, 1), (3, 11), (32, 32)])
        grid = tuple(-(-ROWS // size) for size in block)
        numbers = chance.choice([0, 1, 5, 33, 64, 97]), chance.randint(-40, 40), chance.randint(-40, 40)
        step = chance.choice([-3, -1, 1, 1, 2, 7])

        def run(kernel, launch=(grid, block), numbers=(*numbers, step)):
            results = [cuda.to_device(np.ones(shape, dtype)) for shape in [(ROWS, COLUMNS, SIZE), (ROWS, COLUMNS)]]
            kernel[launch](a, b, *results, *numbers)
            return [result.copy_to_host().tobytes() for result in results]

        expected = run(libnvvms) if block != (32, 32) or fits_any_block(libnvvms) else None
        if expected:
            nvptx_passes.numba.enable()
            try:
                is_same = run(ours) == expected
            finally:
                nvptx_passes.numba.disable()
            assert is_same, f"{text}with {block}, {numbers} and step {step}"


def fits_any_block(kernel):
    return all(registers <= 64 for registers in kernel.get_regs_per_thread().values()) and bool(kernel.overloads)
