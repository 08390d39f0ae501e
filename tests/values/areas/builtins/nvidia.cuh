// NVIDIA's headers, and in their terms the few names that only nvptx_builtins.h has.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define __shfl(...) __shfl_sync(~0u, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(~0u, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(~0u, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(~0u, __VA_ARGS__)
#define __all(predicate) __all_sync(~0u, predicate)
#define __any(predicate) __any_sync(~0u, predicate)
#define __ballot(predicate) __ballot_sync(~0u, predicate)

#define __iAtomicMin atomicMin
#define __uAtomicMin atomicMin
#define __illAtomicMin atomicMin
#define __ullAtomicMin atomicMin
#define __iAtomicMax atomicMax
#define __uAtomicMax atomicMax
#define __illAtomicMax atomicMax
#define __ullAtomicMax atomicMax
#define __iAtomicMin_block atomicMin_block
#define __uAtomicMin_block atomicMin_block
#define __illAtomicMin_block atomicMin_block
#define __ullAtomicMin_block atomicMin_block
#define __iAtomicMax_block atomicMax_block
#define __uAtomicMax_block atomicMax_block
#define __illAtomicMax_block atomicMax_block
#define __ullAtomicMax_block atomicMax_block
#define __iAtomicMin_system atomicMin_system
#define __uAtomicMin_system atomicMin_system
#define __illAtomicMin_system atomicMin_system
#define __ullAtomicMin_system atomicMin_system
#define __iAtomicMax_system atomicMax_system
#define __uAtomicMax_system atomicMax_system
#define __illAtomicMax_system atomicMax_system
#define __ullAtomicMax_system atomicMax_system
#define __reduce_min_sync_s __reduce_min_sync
#define __reduce_min_sync_u __reduce_min_sync
#define __reduce_max_sync_s __reduce_max_sync
#define __reduce_max_sync_u __reduce_max_sync

typedef unsigned long long word;
#define WIDE_ATOMICS(scope)                                                                                            \
    __device__ word atomicAdd##scope(long long *at, long long a) { return atomicAdd##scope((word *)at, (word)a); }     \
    __device__ word atomicExch##scope(long long *at, long long a) { return atomicExch##scope((word *)at, (word)a); }   \
    __device__ word atomicSub##scope(long long *at, long long a) { return atomicAdd##scope((word *)at, -(word)a); }    \
    __device__ word atomicSub##scope(word *at, word a) { return atomicAdd##scope(at, -a); }                            \
    __device__ word atomicCAS##scope(long long *at, long long a, long long b) {                                        \
        return atomicCAS##scope((word *)at, (word)a, (word)b);                                                         \
    }
WIDE_ATOMICS()
WIDE_ATOMICS(_block)
WIDE_ATOMICS(_system)

#define DOT(name, instruction, A, B)                                                                                   \
    __device__ int name(A a, B b, int sum) {                                                                           \
        asm(instruction " %0, %1, %2, %0;" : "+r"(sum) : "r"(*(int *)&a), "r"(*(int *)&b));                            \
        return sum;                                                                                                    \
    }
#define DOTS(name, instruction, First)                                                                                 \
    DOT(name##_ss, instruction ".s32.s32", int, int) DOT(name##_uu, instruction ".u32.u32", int, int)                  \
    DOT(name##_su, instruction ".s32.u32", int, int) DOT(name##_us, instruction ".u32.s32", int, int)                  \
    DOT(name, instruction ".s32.u32", int, unsigned) DOT(name, instruction ".u32.s32", unsigned, int)                  \
    DOT(name, instruction ".s32.u32", First, uchar4) DOT(name, instruction ".u32.s32", u##First, char4)
DOTS(__dp4a, "dp4a", char4)
DOTS(__dp2a_lo, "dp2a.lo", short2)
DOTS(__dp2a_hi, "dp2a.hi", short2)
