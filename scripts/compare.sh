#!/usr/bin/env bash
# Compares CUDA programs under nvcc, stock clang and clang with the plugin. `scripts/compare.sh --help` lists the options.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh" compare >&2
# shellcheck source=scripts/env.sh
source "$root/scripts/env.sh"

(cd "$root" && cargo build --release -p nvptx-passes-plugin -p compare -p kernel-timer)
# The folder holds a header that clang includes and CUDA 13 has dropped.
exec "$root/target/release/compare" --nvcc "$root/.tools/cuda13/nvidia/cu13/bin/nvcc" \
    --cupti "$root/.tools/cupti/nvidia/cu13/lib/libcupti.so.13" \
    --clang-flags "--no-offload-new-driver -idirafter $(printf %q "$root/tests/kit/include")" "${@:---help}"
