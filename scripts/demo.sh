#!/usr/bin/env bash
# Builds the plugin, compiles examples/hello.c to PTX and a cubin, and runs it if there is a GPU.
# usage: scripts/demo.sh [sm_NN]
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh build
source scripts/env.sh

sm=${1:-sm_75}
out=target/demo
mkdir -p "$out"

show() {
    echo "+ $*"
    "$@"
}

show cargo build --release
show clang --target=nvptx64-nvidia-cuda -march="$sm" -O2 -fpass-plugin=target/release/libnvptxpasses.so \
    -S examples/hello.c -o "$out/hello.ptx"
show ptxas -arch="$sm" "$out/hello.ptx" -o "$out/hello.cubin"

if target/release/gpu-run --probe; then
    # The driver compiles PTX for whichever card it has; a cubin fits one generation only.
    show target/release/gpu-run "$out/hello.ptx" hello --threads 4 'f64[4]'
else
    echo "Compiled $out/hello.ptx and $out/hello.cubin; running them needs a GPU."
fi
