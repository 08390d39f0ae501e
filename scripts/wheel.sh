#!/usr/bin/env bash
# Builds the Python package into target/wheels/. The arguments go to `maturin build`, in place of --release.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh wheel
PYTHONPATH=$PWD/.tools/maturin .tools/maturin/bin/maturin build "${@:---release}"
