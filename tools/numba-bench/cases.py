"""The data and the grid of each kernel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import kernels
import numpy as np
from kernels import BLOCK, Array

TILE = (16, 16)


@dataclass(frozen=True)
class Launch:
    """The kernel's arguments are its inputs, and then its one output."""

    grid: tuple[int, ...]
    block: tuple[int, ...]
    inputs: tuple[Any, ...]
    output: Array


@dataclass(frozen=True)
class Case:
    kernel: Callable[..., None]
    data: str
    launch: Callable[[], Launch]


def uniform(shape: int | tuple[int, ...], dtype: Any, low: float = -1.0, high: float = 1.0, seed: int = 0) -> Array:
    return low + (high - low) * np.random.default_rng(seed).random(shape, dtype)


def over(threads: tuple[int, ...], block: tuple[int, ...], inputs: tuple[Any, ...], output: Array) -> Launch:
    return Launch(tuple(-(-count // size) for count, size in zip(threads, block, strict=True)), block, inputs, output)


def by_element(inputs: tuple[Any, ...], output: Array) -> Launch:
    return over(output.shape, (BLOCK,) if output.ndim == 1 else TILE, inputs, output)


def by_row(inputs: tuple[Any, ...], output: Array) -> Launch:
    return over(output.shape[:1], (128,), inputs, output)


def dot() -> Launch:
    vectors = tuple(uniform(20_000_000, np.float32, seed=seed) for seed in range(2))
    return Launch((1024,), (BLOCK,), vectors, np.zeros(1024, np.float32))


def column_means() -> Launch:
    return by_element((uniform((10_000, 4096), np.float32),), np.zeros(4096, np.float32))


def jacobi() -> Launch:
    return by_element((uniform((4096, 4096), np.float64),), np.zeros((4096, 4096), np.float64))


def fir() -> Launch:
    signal, taps = uniform(10_000_000, np.float32), uniform(63, np.float32, seed=1)
    return by_element((signal, taps), np.zeros(signal.size - taps.size + 1, np.float32))


def pairwise_distances() -> Launch:
    points = tuple(uniform((4000, 64), np.float32, seed=seed) for seed in range(2))
    return by_element(points, np.zeros((4000, 4000), np.float32))


def nearest_centroid() -> Launch:
    points, centroids = uniform((1_000_000, 32), np.float32), uniform((20, 32), np.float32, seed=1)
    return by_element((points, centroids), np.zeros(1_000_000, np.int32))


def softmax() -> Launch:
    return by_row((uniform((50_000, 1000), np.float32, -8.0, 8.0),), np.zeros((50_000, 1000), np.float32))


def standardise() -> Launch:
    return by_row((uniform((100_000, 200), np.float64),), np.zeros((100_000, 200), np.float64))


def matvec() -> Launch:
    matrix, vector = uniform((20_000, 2000), np.float32), uniform(2000, np.float32, seed=1)
    return by_row((matrix, vector), np.zeros(20_000, np.float32))


def saxpy() -> Launch:
    x, y = (uniform(20_000_000, np.float32, seed=seed) for seed in range(2))
    return by_element((2.5, x, y), np.zeros_like(x))


def haversine() -> Launch:
    limits = enumerate([90.0, 180.0, 90.0, 180.0])
    degrees = tuple(uniform(10_000_000, np.float64, -limit, limit, seed) for seed, limit in limits)
    return by_element(degrees, np.zeros(10_000_000, np.float64))


def gelu() -> Launch:
    x = uniform(20_000_000, np.float32, -4.0, 4.0)
    return by_element((x,), np.zeros_like(x))


CASES = [
    Case(kernels.dot, "20M float32", dot),
    Case(kernels.column_means, "10,000 x 4,096 float32", column_means),
    Case(kernels.jacobi, "4,096 x 4,096 float64", jacobi),
    Case(kernels.fir, "10M float32, 63 taps", fir),
    Case(kernels.pairwise_distances, "4,000 x 4,000 x 64 float32", pairwise_distances),
    Case(kernels.nearest_centroid, "1M x 20 x 32 float32", nearest_centroid),
    Case(kernels.softmax, "50,000 x 1,000 float32", softmax),
    Case(kernels.standardise, "100,000 x 200 float64", standardise),
    Case(kernels.matvec, "20,000 x 2,000 float32", matvec),
    Case(kernels.saxpy, "20M float32", saxpy),
    Case(kernels.haversine, "10M float64", haversine),
    Case(kernels.gelu, "20M float32", gelu),
]
