"""Writes Numba kernels whose indices turn negative, whose ranges run both ways or not at all, and whose divisors may be zero.

All values are small whole numbers, so that no rounding differs. A thread writes only the elements of its own `i` and `j`, or
else adds atomically.
"""

# No index below reaches SIZE, or goes under -SIZE.
SIZE, ROWS, COLUMNS = 256, 37, 21

RANGES = [
    "n",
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
    "5",
    "-3, 21",
]
LOOPS = [
    *([f"for k in range({bounds}):"] for bounds in RANGES),
    ["for k, value in enumerate(a[i, p:n]):", "    total += value"],
    ["k = p", "while k < n:", "    k += abs(step)"],
]
INDICES = [
    *["k"] * 4,
    *["k + i", "i - k", "k - p", "-k - 1", "2 * k", "k + j + q", "k - 1", "k + 1", "k + m"],
    *["k // step", "(k + i) % step", "(k + j) // p", "k % q", "min(max(k, p), n)"],
]
DIVISIONS = [
    "(i * q + j) // step + (i - j) % step + j // (n + 1)",
    f"(i * {COLUMNS} + j) // p % q + (i * {COLUMNS} + j) % p",
    "i // n + j % n + q // (i - j)",
]
# Each ends in the line that the body is indented under.
PLACES = [
    ["i, j = cuda.grid(2)", f"if i < {ROWS} and j < {COLUMNS}:"],
    ["j, i = cuda.grid(2)", f"if i < {ROWS} and j < {COLUMNS}:"],
    [
        "(x, y), (width, height) = cuda.grid(2), cuda.gridsize(2)",
        f"for i in range(x, {ROWS}, width):",
        f"    for j in range(y, {COLUMNS}, height):",
    ],
    [
        "(x, y), (width, height) = cuda.grid(2), cuda.gridsize(2)",
        "for at in range(y * width + x, totals.size, width * height):",
        "    i, j = divmod(at, totals.shape[1])",
        "    if totals[i, j] > 0:",
    ],
]
TILE = [
    "tile, threads = cuda.shared.array(1024, DTYPE), cuda.blockDim.x * cuda.blockDim.y",
    "thread = cuda.threadIdx.y * cuda.blockDim.x + cuda.threadIdx.x",
    "tile[thread] = a[cuda.threadIdx.x, cuda.threadIdx.y]",
    "cuda.syncthreads()",
]


def indented(lines, depth=1):
    return ["    " * depth + line for line in lines]


def source(choose):
    """The kernel needs the globals `cuda`, `DTYPE` and `TABLE`, which has SIZE elements. `same` may overlap `out`."""
    has_tile = choose([False, False, False, True])

    def load():
        index = choose(INDICES)
        in_rows = [f"a[i, {index}]", f"a[j, {index}]", f"b[{index}]", f"same[i, j, {index}]"]
        others = [f"a[{index}, j]", f"a[{index}, i]", "a[i, j]", f"TABLE[{index}]", f"a[i, int(b[{index}])]"]
        return choose(in_rows[:3] * 2 + others + [f"{in_rows[3]} % 8"] + [f"tile[({index}) % threads]"] * 4 * has_tile)

    def statement():
        own = f"out[i, j, {choose(INDICES)}]"
        return choose(
            [
                *[f"total += {load()}", f"total += {load()} * {load()}"] * 2,
                f"total = max(total, {load()} + k)",
                f"if {load()} > 4: total -= {load()}",
                f"{own} = {load()} + k",
                f"{own} += {load()}",
                f"{own} = same[i, j, {choose(INDICES)}] + 1",
                f"out[i, j, k] = out[i, j, k - 1] + {load()}",
                f"totals[i, j] += {load()}",
                f"cuda.atomic.add(counts, {choose([choose(INDICES), 'j', '0'])}, int({load()}))",
                "if total > 900: break",
                "if k == q: continue",
            ]
        )

    def loop():
        lines = [*choose(LOOPS), *indented(statement() for _ in range(choose([1, 1, 2, 3])))]
        if choose([False, False, False, True]):
            return ["for m in range(-1, step):", *indented([*lines, "out[i, j, m] += total"])]
        return lines

    first = ["a[i, j] + a[i - 1, j - 1]", "a[i, j] + cuda.laneid", "DTYPE(0)", "0.0"]
    body = [f"m, total = 2, {choose(first)}", *choose([[], [f"total += {choose(DIVISIONS)}"]])]
    for _ in range(choose([0, 1, 1, 1, 2, 3])):
        body += loop()
    place = choose(PLACES)
    depth = 1 + place[-1].startswith(" ")
    lines = [*TILE * has_tile, *place, *indented([*body, "totals[i, j] += total"], depth)]
    return "\n".join(["def kernel(a, b, out, same, totals, counts, n, p, q, step):", *indented(lines), ""])
