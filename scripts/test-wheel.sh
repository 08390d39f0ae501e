#!/usr/bin/env bash
# Builds the wheel, installs it into a fresh virtual environment, and tests it there with no LLVM and no Rust in sight.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

scripts/wheel.sh --out "$scratch"
wheel=$(echo "$scratch"/*.whl)
if (($(stat -c %s "$wheel") > 60000000)); then
    echo "error: the wheel is over 60 MB" >&2
    exit 1
fi

python=$scratch/"virtual environment"/bin/python
install() { python3 -m pip --python "$python" install --quiet --disable-pip-version-check "$@"; }
run_tests() {
    env -i HOME="$scratch" PATH=/nowhere LD_LIBRARY_PATH="${LD_LIBRARY_PATH:-}" ${NUMBA_SEEDS:+"NUMBA_SEEDS=$NUMBA_SEEDS"} \
        "$python" -B -m pytest -q -p no:cacheprovider "$@"
}

python3 -m venv --without-pip "${python%/bin/python}"
install "$wheel" pytest
run_tests driver/tests/python/test_package.py
# numba-cuda 0.30 names functions that NumPy 2.5 has dropped.
install 'numba-cuda[cu12]==0.30.4' 'numpy<2.5'
cargo build -p ptx-interpreter
run_tests driver/tests/python/test_{numba,random_kernels}.py
