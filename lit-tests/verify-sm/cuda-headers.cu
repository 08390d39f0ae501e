// What NVIDIA's own headers emit for a target is accepted for it.
// RUN: %cuda --no-offload-new-driver --cuda-feature=+ptx80 -Werror=backend-plugin -O1 -S %s \
// RUN:   -isystem %S/../../.tools/cuda13/nvidia/cu13/include/cccl -o %t.ptx
// RUN: ptxas -O0 -arch=sm_90 %t.ptx -o %t.cubin

#include <cassert>
#include <cooperative_groups.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

__global__ void run(__half2 *pairs, int *counts) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  pairs[0] = __hfma2(pairs[1], h2exp(pairs[2]), __hmax2(pairs[3], pairs[4]));
  atomicAdd(pairs, pairs[5]);
  counts[0] = warp.shfl_down(counts[1], 1) + cg::coalesced_threads().size();
  cg::this_grid().sync();
  assert(counts[2]);
}
