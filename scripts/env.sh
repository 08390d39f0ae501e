# shellcheck shell=bash
# Source this file to put the tools that scripts/setup.sh installs on PATH.

NVPTX_PASSES_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PATH="/usr/lib/llvm-22/bin:$NVPTX_PASSES_ROOT/.tools/cuda12/nvidia/cuda_nvcc/bin:$PATH"
export NVPTX_PASSES_LIBDEVICE="$NVPTX_PASSES_ROOT/.tools/cuda12/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc"
