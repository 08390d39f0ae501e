#!/usr/bin/env bash
# Measures the capability tables again. Results are cached in target/, so a second run measures only what changed.
# usage: scripts/capabilities.sh [LLVM_CONFIG] [TABLE]...     (LLVM 22 and all three tables by default)
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh test
source scripts/env.sh

llvm_config=${1:-llvm-config}
tables=("${@:2}")
((${#tables[@]})) || tables=(intrinsics constructs instructions)

cargo build --release -p probe
for table in "${tables[@]}"; do
    target/release/probe "$table" --llvm-config "$llvm_config" --ptxas "$(command -v ptxas)" \
        --ptxas .tools/cuda13/nvidia/cu13/bin/ptxas --cache target/probe-cache --out passes/src/tables/capabilities
done
NVPTX_PASSES_UPDATE=1 cargo test -p nvptx-passes --lib page
