#!/usr/bin/env bash
# Builds the plugin and prints its compile time and memory beside libNVVM's and stock LLVM's. Needs no GPU.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh test
source scripts/env.sh

cargo build --release --workspace
target/release/compile-time "$@"
