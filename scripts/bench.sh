#!/usr/bin/env bash
# Builds the plugin and runs the benchmark. `scripts/bench.sh --help` lists the options.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh test
source scripts/env.sh

cargo build --release --workspace
target/release/bench "$@"
