"""Writes a module that uses every function that the passes supply, most of them with a wrong signature.

Usage: wrong_signatures.py SEED SHARE, where SHARE of the types are wrong. The names come from the header and tables.
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Names, each with the types of its result and parameters.
Functions = Iterator[tuple[str, list[str]]]

ROOT = Path(__file__).parents[3]
ODD_TYPES = [
    *["i1", "i8", "i16", "i24", "i32", "i64", "i128", "i200", "half", "bfloat", "float", "double", "fp128", "x86_fp80"],
    *["ptr", "ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(4)", "ptr addrspace(5)", "ptr addrspace(101)"],
    *["<1 x float>", "<2 x half>", "<2 x bfloat>", "<3 x float>", "<2 x double>", "<4 x i8>", "<2 x i32>", "<16 x i1>"],
    *["<2 x ptr>", "<vscale x 2 x float>", "{}", "{ i16 }", "{ half, half }", "{ float, float }", "{ double, i32 }"],
    *["{ double, double }", "{ [2 x i16] }", "[0 x i32]", "[2 x i16]", "[2 x float]"],
]

# A C type in IR and in a mangled name.
SCALARS = {
    "void": ("void", "v"),
    "__NVPTX_BOOL": ("i1", "b"),
    "char": ("i8", "c"),
    "signed char": ("i8", "a"),
    "unsigned char": ("i8", "h"),
    "short": ("i16", "s"),
    "unsigned short": ("i16", "t"),
    "int": ("i32", "i"),
    "unsigned": ("i32", "j"),
    "long": ("i64", "l"),
    "unsigned long": ("i64", "m"),
    "long long": ("i64", "x"),
    "unsigned long long": ("i64", "y"),
    "float": ("float", "f"),
    "double": ("double", "d"),
    "_Float16": ("half", "DF16_"),
    "__bf16": ("bfloat", "DF16b"),
    "__half": ("half", "6__half"),
    "__nv_bfloat16": ("bfloat", "13__nv_bfloat16"),
    "memory_scope": ("i32", "12memory_scope"),
}
SLOTS = {"Void": "void", "Int": "i32", "Flag": "i32", "Long": "i64", "Int128": "i128", "Float": "float"}
SLOTS |= {"Double": "double", "Wide": "double", "Pointer": "ptr", "RealOut": "ptr", "IntOut": "ptr"}


def read(path: str) -> str:
    return (ROOT / path).read_text()


def rows(pattern: str, text: str, fewest: int) -> list[tuple[str, ...]]:
    found = re.findall(pattern, text, re.MULTILINE)
    assert len(found) >= fewest, f"{pattern} finds only {len(found)} rows"
    return found


def c_type(name: str) -> tuple[str, str]:
    if name.endswith("*"):
        return "ptr", "P" + c_type(name[:-1].removeprefix("const "))[1]
    if name in SCALARS:
        return SCALARS[name]
    element = name[:-1].removeprefix("u").replace("longlong", "long long")
    return f"<{name[-1]} x {SCALARS[element][0]}>", f"{len(name)}{name}"


def mangled(name: str, parameters: str) -> str:
    return f"_Z{len(name)}{name}{parameters or 'v'}"


def opencl_builtins() -> Iterator[tuple[str, str, list[str]]]:
    """The header leaves these out."""
    sizes = "local_id group_id global_id local_size enqueued_local_size num_groups global_size global_offset"
    yield "unsigned long", "unsigned", [f"get_{name}" for name in sizes.split()]
    yield "unsigned long", "void", ["get_local_linear_id", "get_global_linear_id"]
    yield "unsigned", "void", ["get_work_dim"]
    yield "void", "unsigned", ["barrier", "work_group_barrier", "mem_fence", "read_mem_fence", "write_mem_fence"]
    yield "void", "unsigned, memory_scope", ["work_group_barrier"]
    for names, operands in [("inc dec", 0), ("add sub min max and or xor xchg", 1), ("cmpxchg", 2)]:
        for ty in ["int", "unsigned", "long", "unsigned long"]:
            both = [prefix + name for prefix in ["atomic_", "atom_"] for name in names.split()]
            yield ty, ", ".join([f"{ty}*", *[ty] * operands]), both


def builtins() -> Functions:
    header = read("include/nvptx_builtins.h").split("// Integers")[1].replace(" __attribute__((nothrow))", "")
    declared = rows(r"^__NVPTX_(?:FUNCTION|OVERLOAD)\(([^(]+)\(([^)]*)\)\)([^;]+);", header, 300)
    cuda = [(result, parameters, re.findall(r"\w+", names)) for result, parameters, names in declared]
    for result, parameters, names in [*cuda, *opencl_builtins()]:
        types = [c_type(parameter) for parameter in parameters.split(", ") if parameter != "void"]
        signature = [c_type(result)[0], *[ir for ir, _ in types]]
        for name in names:
            yield name, signature
            yield mangled(name, "".join(code for _, code in types)), signature


def c_library() -> Functions:
    tables = "".join(file.read_text() for file in sorted(ROOT.glob("passes/src/emit/c_library/**/*.rs")))
    for name, slots in rows(r'row\("(\w+)", &\[([^]]*)\]', tables, 90):
        # The test's card is too old for this one, whatever its type.
        if name != "__cxa_guard_acquire":
            yield name, [SLOTS[slot] for slot in slots.split(", ")]
    for name, parameters in rows(r'row\("(\w+)", Action::\w+, &\[([^]]*)\]', read("passes/src/tables/stdio.rs"), 20):
        yield name, ["i32", *["i32" if it in ["INTEGER", "FORTIFY_LEVEL"] else "ptr" for it in parameters.split(", ")]]
    yield "malloc", ["ptr", "i64"]
    yield "free", ["void", "ptr"]


def math() -> Functions:
    table = read("passes/src/tables/math/rows.rs")
    signatures = {row[0]: row[1] for row in rows(r"^const (\w+): Signature = (.*);", table, 10)}
    functions = rows(r'^    (\w+)\.\w+\("(\w+)", (\w+|&\[[^]]*\])', table, 150)
    by_id = {row: signature for row, _, signature in functions}
    aliases = [(row, alias, by_id[row]) for alias, row in rows(r'\("(\w+)", Math::(\w+)\)', table, 10)]
    for _, name, signature in functions + aliases:
        result, *parameters = re.findall(r"\w+", signatures.get(signature, signature))
        stem, reentrant = name.removesuffix("_r"), "_r" if name.endswith("_r") else ""
        forms = {
            f"{stem}{suffix}{reentrant}": real for suffix, real in [("", "double"), ("l", "double"), ("f", "float")]
        }
        forms |= {f"{stem}f16{reentrant}": "half", f"__nv_{name}": "double", f"__nv_{name}f": "float"}
        forms |= {f"__{name}_finite": "double", mangled(name, "f"): "float", mangled(f"native_{name}", "f"): "float"}
        forms |= {mangled(name, "Dv2_Dh"): "<2 x half>", mangled(name, "DF16b"): "bfloat"}
        if name in ["mul", "div"]:
            forms = {f"__{name}hc3": "half", f"__{name}sc3": "float", f"__{name}dc3": "double"}
        for symbol, real in forms.items():
            slots = SLOTS | {"Real": real, "Complex": f"{{ {real}, {real} }}"}
            if real.startswith("<"):
                slots |= dict.fromkeys(["Int", "Flag", "Long"], "<2 x i32>")
            yield symbol, [slots[result], *["ptr" if it == "Complex" else slots[it] for it in parameters]]


def overloaded_intrinsics() -> Functions:
    """The verifier holds the others to their one type."""
    reals = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double", "f128": "fp128", "f80": "x86_fp80"}
    shapes = {"": "{}", "v1": "<1 x {}>", "v3": "<3 x {}>", "nxv2": "<vscale x 2 x {}>"}
    operands = {"nvvm.fabs": 1, "nvvm.fabs.ftz": 1, "nvvm.ex2.approx": 1, "fma": 3, "sin": 1, "pow": 2}
    for name, count in operands.items():
        for suffix, real in reals.items():
            for prefix, shape in shapes.items():
                yield f"llvm.{name}.{prefix}{suffix}", [shape.format(real)] * (count + 1)


def distorted(signature: list[str], share: float) -> list[str]:
    if random.random() < share:
        old, new = random.choice(signature), random.choice(ODD_TYPES)
        signature = [new if ty == old else ty for ty in signature]
    result, *parameters = [random.choice(ODD_TYPES) if random.random() < share else ty for ty in signature]
    if random.random() < share / 2:
        parameters = random.choice([parameters[:-1], [*parameters, random.choice(ODD_TYPES)]])
    return ["void" if random.random() < share / 2 else result, *parameters]


def use(number: int, name: str, signature: list[str], share: float) -> str:
    """A symbol, mostly a declaration, and a function that calls it or takes its address."""

    def sometimes(*types: str) -> bool:
        return random.random() < share / 2 and not any("vscale" in ty or ty == "void" for ty in types)

    result, *parameters = signature
    passed = [f"ptr byval({ty})" if sometimes(ty) else ty for ty in parameters]
    if sometimes(result):
        result, passed = "void", [f"ptr sret({result})", *passed]
    types = [re.sub(r" (byval|sret)\(.*", "", ty) for ty in passed]
    declared, called = passed, types
    if sometimes():
        fixed = random.choice([0, len(passed)]) if "sret" not in "".join(passed) else len(passed)
        declared, called = [*passed[:fixed], "..."], random.choice([types, [*types[:fixed], "..."]])
    elif sometimes():
        declared = distorted(signature, share)[1:]

    constants = ["zeroinitializer", "poison"] if sometimes() else []
    arguments = ", ".join(f"{ty} {random.choice([f'%a{at}', *constants * 2])}" for at, ty in enumerate(passed))
    call = f"call {result} ({', '.join(called)}) @{name}({arguments})"
    body = [call] if result == "void" else [f"%result = {call}", f"store {result} %result, ptr %out"]
    if sometimes():
        body = [*random.choice([[], body]), f"store ptr @{name}, ptr %out"]
    own = ["ptr %out", *[f"{ty} %a{at}" for at, ty in enumerate(types)]]
    lines = "".join(f"  {line}\n" for line in [*body, "ret void"])

    head = f"{result} @{name}({', '.join(declared)})"
    others = [f"@{name} = global i32 0", f"define {head} {{ unreachable }}"]
    others.append(f"define internal {head} alwaysinline {{ unreachable }}")
    symbol = random.choice(others) if sometimes() else f"declare {head}"
    return f"{symbol}\ndefine void @use{number}({', '.join(own)}) {{\n{lines}}}"


def main(seed: int, share: float) -> None:
    random.seed(seed)
    functions = [*builtins(), *c_library(), *math()]
    random.shuffle(functions)
    print('target triple = "nvptx64-nvidia-cuda"\n!opencl.ocl.version = !{!0}\n!0 = !{i32 2, i32 0}')
    for number, (name, signature) in enumerate(dict(functions).items()):
        print(use(number, name, distorted(signature, share), share))
    for number, (name, signature) in enumerate(overloaded_intrinsics(), len(functions)):
        print(use(number, name, signature, 0))


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]))
