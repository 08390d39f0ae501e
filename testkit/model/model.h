// A model of the GPU for the host. Every .c file in this folder is part of it; docs/testing.md gives the names that
// intrinsics and inline assembly get.
#pragma once

#include <fenv.h>
#include <math.h>
#include <stdint.h>

#define BIT_CAST(type, value) __builtin_bit_cast(type, value)

// Two results, which IR returns in two registers whatever their width.
typedef struct {
    uint64_t first, second;
} Pair;

typedef struct {
    uint32_t x, y, z;
} Dim3;

enum { WARP_SIZE = 32 };

// threads.c
extern Dim3 grid_size, block_size;
void run_grid(void (*entry)(void **), void **arguments);
uint32_t lane_id(void);
// Waits for the block's other threads, and returns how many of them passed true.
uint32_t sync_block(bool predicate);
// Waits for the lanes in the mask, and gives each of them the values of all. Returns the lanes that took part.
uint32_t exchange_in_warp(uint32_t mask, uint64_t value, uint64_t values[WARP_SIZE]);

// launcher.c: ends the run because of the test or the model, as opposed to a fault in the kernel.
[[noreturn]] void give_up(const char *format, ...);

// What `.ftz` does to inputs and results.
static inline float flush(float x) { return fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x; }

// Evaluates an expression in a rounding mode.
#define ROUNDED(mode, expression)                                                                                      \
    ({                                                                                                                 \
        if (mode != FE_TONEAREST) fesetround(mode);                                                                    \
        volatile __auto_type rounded = (expression);                                                                   \
        if (mode != FE_TONEAREST) fesetround(FE_TONEAREST);                                                            \
        rounded;                                                                                                       \
    })

#define FOR_EACH_ROUNDING(define)                                                                                      \
    define(rn, FE_TONEAREST) define(rz, FE_TOWARDZERO) define(rm, FE_DOWNWARD) define(rp, FE_UPWARD)
