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

# The probe has the back end inside, so it is built for the LLVM that it measures.
llvm=$("$llvm_config" --version | cut -d. -f1)
env "LLVM_SYS_${llvm}1_PREFIX=$("$llvm_config" --prefix)" \
    cargo build --release -p probe --no-default-features --features "llvm$llvm"
for table in "${tables[@]}"; do
    LD_LIBRARY_PATH=$("$llvm_config" --libdir) \
        target/release/probe "$table" --llvm-config "$llvm_config" --ptxas "$(command -v ptxas)" \
        --ptxas .tools/cuda13/nvidia/cu13/bin/ptxas --cache target/probe-cache --out passes/src/tables/capabilities
done
NVPTX_PASSES_UPDATE=1 cargo test -p nvptx-passes --lib page
