# shellcheck shell=bash
# Source this file to put the tools that scripts/setup.sh installs on PATH.
# NVPTX_PASSES_LLVM chooses another LLVM than 22; lit and FileCheck may still be 22's.

NVPTX_PASSES_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PATH="/usr/lib/llvm-22/bin:$NVPTX_PASSES_ROOT/.tools/cuda12/nvidia/cuda_nvcc/bin:$PATH"
PATH="$NVPTX_PASSES_ROOT/.tools/cmake/cmake/data/bin:$NVPTX_PASSES_ROOT/.tools/zig/ziglang:$PATH"
if [[ ${NVPTX_PASSES_LLVM:-22} != 22 ]]; then
    PATH="$NVPTX_PASSES_ROOT/.tools/llvm$NVPTX_PASSES_LLVM/bin:/usr/lib/llvm-$NVPTX_PASSES_LLVM/bin:$PATH"
fi
export NVPTX_PASSES_LIBDEVICE="$NVPTX_PASSES_ROOT/.tools/cuda12/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc"
