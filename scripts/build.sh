#!/usr/bin/env bash
# Builds the libraries for one LLVM into a folder of their own, and prints its path.
# usage: scripts/build.sh VERSION debug|release
set -euo pipefail
cd "$(dirname "$0")/.."
llvm=${1:?name an LLVM version} profile=${2:?name debug or release}
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")

# All versions share the intermediate files of what does not depend on LLVM.
CARGO_BUILD_BUILD_DIR=${CARGO_BUILD_BUILD_DIR:-$target} cargo build --target-dir "$target/llvm$llvm" \
    --profile "${profile/debug/dev}" -p nvptx-passes-plugin -p nvptx-passes-capi \
    --no-default-features --features "llvm$llvm"
echo "$target/llvm$llvm/$profile"
