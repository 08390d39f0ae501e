"""Twelve kernels, written as Numba's users write them. The harness applies `cuda.jit`, once for each compiler."""

import math
from typing import Any

from numba import cuda, float32

Array = Any

BLOCK = 256
EARTH_RADIUS_KM = 6371.0


def dot(a: Array, b: Array, partial: Array) -> None:
    total = 0.0
    for i in range(cuda.grid(1), a.size, cuda.gridsize(1)):
        total += a[i] * b[i]

    sums = cuda.shared.array(BLOCK, float32)
    tid = cuda.threadIdx.x
    sums[tid] = total
    cuda.syncthreads()
    step = cuda.blockDim.x // 2
    while step > 0:
        if tid < step:
            sums[tid] += sums[tid + step]
        cuda.syncthreads()
        step //= 2
    if tid == 0:
        partial[cuda.blockIdx.x] = sums[0]


def column_means(a: Array, means: Array) -> None:
    j = cuda.grid(1)
    if j < a.shape[1]:
        total = 0.0
        for i in range(a.shape[0]):
            total += a[i, j]
        means[j] = total / a.shape[0]


def jacobi(old: Array, new: Array) -> None:
    i, j = cuda.grid(2)
    if 0 < i < old.shape[0] - 1 and 0 < j < old.shape[1] - 1:
        new[i, j] = 0.25 * (old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1])


def fir(signal: Array, taps: Array, out: Array) -> None:
    i = cuda.grid(1)
    if i < out.size:
        total = 0.0
        for k in range(taps.size):
            total += taps[k] * signal[i + k]
        out[i] = total


def pairwise_distances(a: Array, b: Array, out: Array) -> None:
    i, j = cuda.grid(2)
    if i < a.shape[0] and j < b.shape[0]:
        total = 0.0
        for k in range(a.shape[1]):
            total += (a[i, k] - b[j, k]) ** 2
        out[i, j] = math.sqrt(total)


def nearest_centroid(points: Array, centroids: Array, labels: Array) -> None:
    i = cuda.grid(1)
    if i >= points.shape[0]:
        return
    best, best_distance = 0, math.inf
    for c in range(centroids.shape[0]):
        distance = 0.0
        for k in range(points.shape[1]):
            difference = points[i, k] - centroids[c, k]
            distance += difference * difference
        if distance < best_distance:
            best, best_distance = c, distance
    labels[i] = best


def softmax(x: Array, out: Array) -> None:
    i = cuda.grid(1)
    if i < x.shape[0]:
        largest = x[i, 0]
        for j in range(1, x.shape[1]):
            largest = max(largest, x[i, j])
        total = 0.0
        for j in range(x.shape[1]):
            out[i, j] = math.exp(x[i, j] - largest)
            total += out[i, j]
        for j in range(x.shape[1]):
            out[i, j] /= total


def standardise(x: Array, out: Array) -> None:
    i = cuda.grid(1)
    if i < x.shape[0]:
        n = x.shape[1]
        mean = 0.0
        for j in range(n):
            mean += x[i, j]
        mean /= n
        variance = 0.0
        for j in range(n):
            variance += (x[i, j] - mean) ** 2
        deviation = math.sqrt(variance / n + 1e-5)
        for j in range(n):
            out[i, j] = (x[i, j] - mean) / deviation


def matvec(a: Array, x: Array, y: Array) -> None:
    i = cuda.grid(1)
    if i < a.shape[0]:
        total = 0.0
        for j in range(a.shape[1]):
            total += a[i, j] * x[j]
        y[i] = total


def saxpy(alpha: float, x: Array, y: Array, out: Array) -> None:
    i = cuda.grid(1)
    if i < out.size:
        out[i] = alpha * x[i] + y[i]


def haversine(lat1: Array, lon1: Array, lat2: Array, lon2: Array, out: Array) -> None:
    i = cuda.grid(1)
    if i < out.size:
        phi1, phi2 = math.radians(lat1[i]), math.radians(lat2[i])
        across = math.radians(lon2[i] - lon1[i])
        a = math.sin((phi2 - phi1) / 2) ** 2 + math.cos(phi1) * math.cos(phi2) * math.sin(across / 2) ** 2
        out[i] = 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(a))


def gelu(x: Array, out: Array) -> None:
    i = cuda.grid(1)
    if i < x.size:
        v = x[i]
        out[i] = 0.5 * v * (1.0 + math.tanh(math.sqrt(2.0 / math.pi) * (v + 0.044715 * v**3)))
