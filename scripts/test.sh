#!/usr/bin/env bash
# Runs every test. Those that need a GPU run when there is one, and are reported as ignored otherwise.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh test
source scripts/env.sh

cargo build --workspace
export NVPTX_PASSES_PLUGIN="$PWD/target/debug/libnvptxpasses.so"
lit --succinct --verbose lit-tests
cargo test --workspace --no-fail-fast
scripts/test-wheel.sh
if target/debug/gpu-run --probe; then
    scripts/setup.sh compare
    # An ignored test needs a GPU, unless it is the `skipped` form of one that lacks something else.
    cargo test --workspace --no-fail-fast --tests -- --ignored --skip ::skipped
fi
