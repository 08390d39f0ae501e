#!/usr/bin/env bash
# Runs the value tests' area `memory` on the GPU under compute-sanitizer's memcheck and racecheck.
# usage: scripts/sanitize.sh [TEST_BINARY]     (without one, it builds the plugin and the value tests)
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/env.sh

binary=${1:-}
if [[ -z $binary ]]; then
    cargo build -p nvptx-passes-plugin
    binary=$(cargo test -p value-tests --no-run --message-format=json | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')
fi
for tool in memcheck racecheck; do
    # The test launches every kernel itself. Its child processes are compilers.
    "${COMPUTE_SANITIZER:-compute-sanitizer}" --tool "$tool" --target-processes application-only --error-exitcode 1 \
        "$binary" --ignored memory::random
done
