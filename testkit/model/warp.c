// Instructions that involve several threads. A form with no mask waits for all the lanes that have not ended.

#include "model.h"

static const uint32_t ALL = -1;

#define FOR_EACH_LANE(lanes) for (uint32_t lane = 0; lane < WARP_SIZE; lane++) if ((lanes) >> lane & 1)

// The lanes that hold the same value as `wanted`.
static uint32_t holders(uint32_t mask, uint64_t value, uint64_t wanted, uint32_t *present) {
    uint64_t values[WARP_SIZE];
    uint32_t found = 0;
    *present = exchange_in_warp(mask, value, values);
    FOR_EACH_LANE(*present) found |= (uint32_t)(values[lane] == wanted) << lane;
    return found;
}

#define VOTE(name, result)                                                                                             \
    uint32_t nvvm_vote_##name##_sync(uint32_t mask, int predicate) {                                                   \
        uint32_t present, yes = holders(mask, predicate & 1, 1, &present);                                             \
        return result;                                                                                                 \
    }                                                                                                                  \
    uint32_t nvvm_vote_##name(int predicate) { return nvvm_vote_##name##_sync(ALL, predicate); }
VOTE(ballot, yes)
VOTE(any, yes != 0)
VOTE(all, yes == present)
VOTE(uni, yes == 0 || yes == present)

uint32_t asm_vote_ballot_b32(int predicate) { return nvvm_vote_ballot(predicate); }
uint32_t nvvm_activemask(void) { return nvvm_vote_ballot(true); }
void nvvm_bar_warp_sync(uint32_t mask) { nvvm_vote_ballot_sync(mask, true); }

#define MATCH(name, type)                                                                                              \
    uint32_t nvvm_match_any_sync_##name(uint32_t mask, type value) { return holders(mask, value, value, &mask); }      \
    Pair nvvm_match_all_sync_##name##p(uint32_t mask, type value) {                                                    \
        uint32_t present, peers = holders(mask, value, value, &present);                                               \
        return (Pair){peers == present ? peers : 0, peers == present};                                                 \
    }
MATCH(i32, uint32_t)
MATCH(i64, uint64_t)

#define REDUCE(name, type, combined)                                                                                   \
    type nvvm_redux_sync_##name(type a, uint32_t mask) {                                                               \
        uint64_t values[WARP_SIZE];                                                                                    \
        uint32_t others = exchange_in_warp(mask, a, values) & ~(1u << lane_id());                                      \
        FOR_EACH_LANE(others) {                                                                                        \
            type b = values[lane];                                                                                     \
            a = combined;                                                                                              \
        }                                                                                                              \
        return a;                                                                                                      \
    }
REDUCE(add, uint32_t, a + b)
REDUCE(and, uint32_t, a & b)
REDUCE(or, uint32_t, a | b)
REDUCE(xor, uint32_t, a ^ b)
REDUCE(min, int32_t, a < b ? a : b)
REDUCE(max, int32_t, a > b ? a : b)
REDUCE(umin, uint32_t, a < b ? a : b)
REDUCE(umax, uint32_t, a > b ? a : b)

// `control` holds the mask of the lane bits that name a segment, and a limit within the segment.
#define SHUFFLE(name, source, in_range)                                                                                \
    Pair nvvm_shfl_sync_##name##_i32p(uint32_t mask, uint32_t value, int b, int control) {                             \
        uint64_t values[WARP_SIZE];                                                                                    \
        exchange_in_warp(mask, value, values);                                                                         \
        b &= 31;                                                                                                       \
        int lane = lane_id(), segment = control >> 8 & 31, from = source;                                              \
        int limit = (lane & segment) | (control & 31 & ~segment);                                                      \
        return (Pair){in_range ? values[from] : value, in_range};                                                      \
    }                                                                                                                  \
    uint32_t nvvm_shfl_sync_##name##_i32(uint32_t mask, uint32_t value, int b, int control) {                          \
        return nvvm_shfl_sync_##name##_i32p(mask, value, b, control).first;                                            \
    }                                                                                                                  \
    float nvvm_shfl_sync_##name##_f32(uint32_t mask, float value, int b, int control) {                                \
        return BIT_CAST(float, nvvm_shfl_sync_##name##_i32(mask, BIT_CAST(uint32_t, value), b, control));              \
    }                                                                                                                  \
    uint32_t nvvm_shfl_##name##_i32(uint32_t value, int b, int control) {                                              \
        return nvvm_shfl_sync_##name##_i32(ALL, value, b, control);                                                    \
    }
SHUFFLE(up, lane - b, from >= limit)
SHUFFLE(down, lane + b, from <= limit)
SHUFFLE(bfly, lane ^ b, from <= limit)
SHUFFLE(idx, (lane & segment) | (b & ~segment), from <= limit)

uint32_t nvvm_barrier_cta_red_popc_aligned_all(uint32_t, int predicate) { return sync_block(predicate & 1); }
int nvvm_barrier_cta_red_or_aligned_all(uint32_t, int predicate) { return sync_block(predicate & 1) != 0; }
int nvvm_barrier_cta_red_and_aligned_all(uint32_t, int predicate) { return sync_block(~predicate & 1) == 0; }

// One thread runs at a time, so these have nothing to do.
void nvvm_membar_cta(void) {}
void nvvm_membar_gl(void) {}
void nvvm_membar_sys(void) {}
void nvvm_nanosleep(uint32_t) {}
